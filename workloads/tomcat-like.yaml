# After tomcat of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
# DaCapo counts 16.6 GiB in an iteration, but its pauses leave room for only 6.14 GiB.
# Its time on one CPU does not tell its work, so its CPU time on all of them stands in.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 42 MiB: 580 pauses and 6.14 GiB allocated in 3.64 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 42MiB:
#   Figure                     Program     Workload     Error
#   Allocation rate            1.69 GiB/s  1.68 GiB/s   +0%
#   Process CPU per GB         2.89 s      2.88 s       +0%
#   Heap after a pause, low    18.5 MiB    18.2 MiB     -1%
#   Heap after a pause, usual  18.5 MiB    18.6 MiB     +1%
#   Pauses per GB              88          95.6         +9%
#   Pause time per GB          44 ms       45.5 ms      +3%
#   Young pause time per GB    24.7 ms     26.8 ms      +9%
#   A usual young pause        563 µs      560 µs       -1%
#   A remark pause             751 µs      751 µs       +0%
#   Markings per young pause   0.488       0.5          +2%
#   Full pauses per young one  0.00341     0            -100%
#   A full collection          11.7 ms     unavailable
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 192 MiB, as the program does in 111 ms.
name: "tomcat-like"
description: "A servlet container, fitted to the statistics of DaCapo's tomcat"
# guessed (requests, 3070 of 64 KiB): enough for several collections; not the program's requests
requests: 3070
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 36.8%): to allocation rate
serial: 0.368
minheap: 21MiB
# fitted (compiled code, 1,510 methods): to a remark pause
compiled_methods: 1510
# fitted (compute, 74900 rounds): to process CPU per GB
compute: 74900
# read (new objects, 75.5 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 48
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 810
    size: {24: 0.384, 32: 0.272, 48: 0.121, 64: 0.106, 80: 0.0644, 96: 0.0372, 112: 0.00535, 128: 0.00347, 160: 0.00558, 208: 0.00061, 256: 0.000759}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 4.09
    size: {512: 0.189, 1024: 0.206, 2048: 0.139, 4096: 0.143, 8192: 0.153, 16384: 0.169}
    temporary: 1
  - name: large
    count: 0.094
    size: {32768: 0.197, 65536: 0.173, 131072: 0.628, 262144: 0.00187}
    temporary: 1
  # read (threads' own data, 3.02 MiB): what has settled beyond the least heap on one thread
  - name: own
    count: 0.868
    size: {24: 0.376, 32: 0.266, 48: 0.118, 64: 0.104, 80: 0.063, 96: 0.0364, 1024: 0.0362}
    shape: tree
    lifetime: {1510 requests: 1}
  - name: lasting
    # fitted (lasting data, 43.8 KiB): to all the figures together
    count: 0.416
    # fitted (its objects, 49.7 B mean): to a usual young pause
    size: {24: 0.386, 32: 0.273, 48: 0.121, 64: 0.107, 80: 0.0647, 96: 0.0374, 1024: 0.00999}
    shape: tree
    # fitted (its lifetime, 136 MiB): to all the figures together
    lifetime: {34 requests: 1, 68 requests: 1, 102 requests: 1}
pools:
  - name: settled
    # fitted (live size, 16.1 MiB): to heap after a pause, low
    size: 13300KiB
    # guessed (settled objects, 75.5 B mean): as large as new objects; this sets the density of pointers
    entry: {count: 54, size: {24: 0.376, 32: 0.266, 48: 0.118, 64: 0.104, 80: 0.063, 96: 0.0364, 1024: 0.0362}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00322
    evict: random
    loads: 16
    # guessed (stores, 0 a request): a JVM's log shows none
    stores: {young: 0}
