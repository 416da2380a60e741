# After h2o of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
# Its time on one CPU does not tell its work, so its CPU time on all of them stands in.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 158 MiB: 588 pauses and 12.3 GiB allocated in 3.22 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 158MiB:
#   Figure                     Program     Workload    Error
#   Allocation rate            3.81 GiB/s  3.75 GiB/s  -2%
#   Process CPU per GB         2.09 s      2.2 s       +5%
#   Heap after a pause, low    66.5 MiB    67.7 MiB    +2%
#   Heap after a pause, usual  85.5 MiB    79.3 MiB    -7%
#   Pauses per GB              44.5        49.9        +12%
#   Pause time per GB          36.3 ms     36.9 ms     +1%
#   A usual pause              826 µs      928 µs      +12%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 474 MiB, as the program does in 121 ms.
name: "h2o-like"
description: "Machine learning, fitted to the statistics of DaCapo's h2o"
# guessed (requests, 7580 of 64 KiB): enough for several collections; not the program's requests
requests: 7580
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 15.5%): to allocation rate
serial: 0.155
minheap: 79MiB
# fitted (compute, 73600 rounds): to process CPU per GB
compute: 73600
# read (new objects, 142 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 184
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 222
    size: {24: 0.363, 32: 0.105, 48: 0.054, 64: 0.0321, 80: 0.0118, 96: 0.0278, 112: 0.00226, 128: 0.0866, 160: 0.286, 208: 0.0279, 256: 0.00377}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 2.52
    size: {512: 0.358, 1024: 0.054, 2048: 0.183, 4096: 0.228, 8192: 0.0876, 16384: 0.0895}
    temporary: 1
  - name: large
    count: 0.00576
    size: {32768: 0.874, 65536: 0.0676, 131072: 0.0576, 1048576: 0.000648}
    temporary: 1
  - name: lasting
    # fitted (lasting data, 27.8 MiB): to all the figures together
    count: 25
    # fitted (its objects, 1.28 KiB mean): to a usual pause
    size: {24: 0.253, 32: 0.073, 48: 0.0377, 64: 0.0224, 80: 0.00826, 96: 0.0194, 128: 0.0604, 160: 0.199, 208: 0.0194, 4096: 0.307}
    shape: tree
    # fitted (its lifetime, 55.7 MiB): to all the figures together
    lifetime: {14 requests: 1, 28 requests: 1, 42 requests: 1}
pools:
  - name: settled
    # fitted (live size, 40.2 MiB): to all the figures together
    size: 12700KiB
    # fitted (settled objects, 284 B mean): to all the figures together
    entry: {count: 14, size: {24: 0.287, 32: 0.0828, 48: 0.0428, 64: 0.0254, 80: 0.00937, 96: 0.022, 128: 0.0685, 160: 0.226, 208: 0.0221, 1024: 0.213}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00325
    evict: random
    loads: 16
    # guessed (stores, 1 a request): a JVM's log shows none
    stores: {young: 1}
