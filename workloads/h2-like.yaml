# After h2 of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 1.33 GiB: 39 pauses and 20.5 GiB allocated in 2.08 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 512MiB:
# (The heap and the live data were 37.6% of their size, and the figures are scaled back.)
#   Figure                     Program     Workload   Error
#   Allocation rate            9.82 GiB/s  9.8 GiB/s  +0%
#   Heap after a pause, low    474 MiB     507 MiB    +7%
#   Heap after a pause, usual  520 MiB     508 MiB    -2%
#   Pauses per GB              1.78        1.26       -29%
#   Pause time per GB          6.85 ms     6.65 ms    -3%
#   A usual pause              5.45 ms     5.46 ms    +0%
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 512MiB:
# (The heap and the live data were 37.6% of their size, and the figures are scaled back.)
#   Figure              Program  Workload  Error
#   Process CPU per GB  943 ms   949 ms    +1%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 3.99 GiB, as the program does in 406 ms.
name: "h2-like"
description: "An SQL database in memory, fitted to the statistics of DaCapo's h2"
# guessed (requests, 65400 of 64 KiB): enough for several collections; not the program's requests
requests: 65400
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 11.2%): to allocation rate
serial: 0.112
minheap: 681MiB
# fitted (compute, 44300 rounds): to process CPU per GB
compute: 44300
# read (new objects, 41.9 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 76
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 1467
    size: {24: 0.344, 32: 0.277, 48: 0.159, 64: 0.143, 80: 0.0156, 96: 0.00712, 112: 0.0247, 128: 0.0146, 160: 0.00758, 208: 0.00469, 256: 0.00182}
    shape: tree
    temporary: 0.97
  - name: lasting
    # fitted (lasting data, 1.09 MiB): to pause time per GB
    count: 6.31
    # fitted (its objects, 52.8 B mean): to all the figures together
    size: {24: 0.347, 32: 0.28, 48: 0.161, 64: 0.145, 80: 0.0157, 112: 0.0249, 128: 0.0148, 1024: 0.0123}
    shape: tree
    # fitted (its lifetime, 215 MiB): to all the figures together
    lifetime: {54 requests: 1, 107 requests: 1, 161 requests: 1}
pools:
  - name: settled
    # fitted (live size, 499 MiB): to all the figures together
    size: 510000KiB
    # guessed (settled objects, 41.9 B mean): as large as new objects; this sets the density of pointers
    entry: {count: 98, size: {24: 0.351, 32: 0.283, 48: 0.162, 64: 0.146, 80: 0.0159, 112: 0.0252, 128: 0.0149, 1024: 0.00126}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00315
    evict: random
    loads: 16
    # guessed (stores, 1 a request): a JVM's log shows none
    stores: {young: 1}
