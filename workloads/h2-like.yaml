# After h2 of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
# DaCapo counts 20.5 GiB in an iteration, but its pauses leave room for only 20.4 GiB.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 1.33 GiB: 39 pauses and 20.4 GiB allocated in 2.08 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 512MiB:
# (The heap and the live data were 37.6% of their size, and the figures are scaled back.)
#   Figure                     Program     Workload    Error
#   Allocation rate            9.79 GiB/s  9.77 GiB/s  +0%
#   Heap after a pause, low    474 MiB     475 MiB     +0%
#   Heap after a pause, usual  520 MiB     477 MiB     -8%
#   Pauses per GB              1.78        1.74        -2%
#   Pause time per GB          6.86 ms     6.94 ms     +1%
#   Young pause time per GB    6.63 ms     6.39 ms     -4%
#   A usual young pause        5.71 ms     5.25 ms     -8%
#   A remark pause             670 µs      679 µs      +1%
#   Markings per young pause   0.222       0.25        +13%
#   Full pauses per young one  0           0
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 512MiB:
# (The heap and the live data were 37.6% of their size, and the figures are scaled back.)
#   Figure              Program  Workload  Error
#   Process CPU per GB  943 ms   943 ms    +0%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 3.99 GiB, as the program does in 408 ms.
name: "h2-like"
description: "An SQL database in memory, fitted to the statistics of DaCapo's h2"
# guessed (requests, 65400 of 64 KiB): enough for several collections; not the program's requests
requests: 65400
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 10.6%): to allocation rate
serial: 0.106
minheap: 681MiB
# fitted (compiled code, 905 methods): to a remark pause
compiled_methods: 905
# fitted (compute, 44700 rounds): to process CPU per GB
compute: 44700
# read (new objects, 41.9 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 76
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 1449
    size: {24: 0.344, 32: 0.277, 48: 0.159, 64: 0.143, 80: 0.0156, 96: 0.00712, 112: 0.0247, 128: 0.0146, 160: 0.00758, 208: 0.00469, 256: 0.00182}
    shape: tree
    temporary: 0.97
  - name: lasting
    # fitted (lasting data, 5.96 MiB): to young pause time per GB
    count: 26
    # fitted (its objects, 44.2 B mean): to all the figures together
    size: {24: 0.351, 32: 0.282, 48: 0.162, 64: 0.146, 80: 0.0159, 112: 0.0251, 128: 0.0149, 1024: 0.00353}
    shape: tree
    # fitted (its lifetime, 343 MiB): to all the figures together
    lifetime: {86 requests: 1, 171 requests: 1, 257 requests: 1}
pools:
  - name: settled
    # fitted (live size, 463 MiB): to heap after a pause, low
    size: 468000KiB
    # guessed (settled objects, 41.9 B mean): as large as new objects; this sets the density of pointers
    entry: {count: 98, size: {24: 0.351, 32: 0.283, 48: 0.162, 64: 0.146, 80: 0.0159, 112: 0.0252, 128: 0.0149, 1024: 0.00126}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00319
    evict: random
    loads: 16
    # guessed (stores, 0 a request): a JVM's log shows none
    stores: {young: 0}
