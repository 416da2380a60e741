# After h2o of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
# Its time on one CPU does not tell its work, so its CPU time on all of them stands in.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 158 MiB: 588 pauses and 12.3 GiB allocated in 3.22 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 158MiB:
#   Figure                     Program     Workload     Error
#   Allocation rate            3.81 GiB/s  3.81 GiB/s   +0%
#   Process CPU per GB         2.09 s      2.07 s       -1%
#   Heap after a pause, low    66.5 MiB    72.1 MiB     +8%
#   Heap after a pause, usual  85.5 MiB    83 MiB       -3%
#   Pauses per GB              44.5        46           +3%
#   Pause time per GB          36.3 ms     36.3 ms      +0%
#   Young pause time per GB    27.7 ms     29.5 ms      +6%
#   A usual young pause        873 µs      978 µs       +12%
#   A remark pause             862 µs      896 µs       +4%
#   Markings per young pause   0.244       0.235        -3%
#   Full pauses per young one  0.00508     0            -100%
#   A full collection          11.9 ms     unavailable
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 474 MiB, as the program does in 121 ms.
name: "h2o-like"
description: "Machine learning, fitted to the statistics of DaCapo's h2o"
# guessed (requests, 7580 of 64 KiB): enough for several collections; not the program's requests
requests: 7580
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 20.6%): to allocation rate
serial: 0.206
minheap: 79MiB
# fitted (compiled code, 1,590 methods): to a remark pause
compiled_methods: 1590
# fitted (compute, 55100 rounds): to process CPU per GB
compute: 55100
# read (new objects, 142 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 185
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 223
    size: {24: 0.363, 32: 0.105, 48: 0.054, 64: 0.0321, 80: 0.0118, 96: 0.0278, 112: 0.00226, 128: 0.0866, 160: 0.286, 208: 0.0279, 256: 0.00377}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 2.5
    size: {512: 0.358, 1024: 0.054, 2048: 0.183, 4096: 0.228, 8192: 0.0876, 16384: 0.0895}
    temporary: 1
  - name: large
    count: 0.00571
    size: {32768: 0.874, 65536: 0.0676, 131072: 0.0576, 1048576: 0.000648}
    temporary: 1
  - name: lasting
    # fitted (lasting data, 21.3 MiB): to young pause time per GB
    count: 24
    # fitted (its objects, 1.36 KiB mean): to a usual young pause
    size: {24: 0.246, 32: 0.071, 48: 0.0367, 64: 0.0218, 80: 0.00803, 96: 0.0188, 128: 0.0588, 160: 0.194, 208: 0.0189, 4096: 0.326}
    shape: tree
    # fitted (its lifetime, 42.6 MiB): to all the figures together
    lifetime: {11 requests: 1, 21 requests: 1, 32 requests: 1}
pools:
  - name: settled
    # fitted (live size, 38.6 MiB): to all the figures together
    size: 17700KiB
    # fitted (settled objects, 50.7 B mean): to all the figures together
    entry: {count: 81, size: {24: 0.715, 32: 0.0473, 48: 0.0244, 64: 0.0145, 80: 0.00536, 96: 0.0126, 128: 0.0392, 160: 0.129, 208: 0.0126}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00319
    evict: random
    loads: 16
    # guessed (stores, 0 a request): a JVM's log shows none
    stores: {young: 0}
