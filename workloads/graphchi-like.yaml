# After graphchi of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 350 MiB: 130 pauses and 6.65 GiB allocated in 2.66 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 350MiB:
#   Figure                     Program     Workload     Error
#   Allocation rate            2.51 GiB/s  2.52 GiB/s   +0%
#   Heap after a pause, low    178 MiB     177 MiB      +0%
#   Heap after a pause, usual  182 MiB     178 MiB      -3%
#   Pauses per GB              18.2        14.8         -19%
#   Pause time per GB          12.7 ms     10.8 ms      -15%
#   Young pause time per GB    10.4 ms     9.15 ms      -12%
#   A usual young pause        686 µs      937 µs       +37%
#   A remark pause             518 µs      575 µs       +11%
#   Markings per young pause   0.259       0.28         +8%
#   Full pauses per young one  0.0118      0            -100%
#   A full collection          3.19 ms     unavailable
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 350MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  1.13 s   1.15 s    +1%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 1.03 GiB, as the program does in 409 ms.
name: "graphchi-like"
description: "Graph computation, fitted to the statistics of DaCapo's graphchi"
# guessed (requests, 16800 of 64 KiB): enough for several collections; not the program's requests
requests: 16800
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 66.1%): to allocation rate
serial: 0.661
minheap: 175MiB
# fitted (compiled code, 602 methods): to a remark pause
compiled_methods: 602
# fitted (compute, 30500 rounds): to process CPU per GB
compute: 30500
# read (new objects, 110 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 69
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 504
    size: {24: 0.792, 32: 0.0402, 48: 0.0375, 64: 0.00735, 80: 0.00292, 96: 0.0256, 112: 0.00112, 128: 0.00102, 160: 0.0613, 208: 0.0307, 256: 0.00033}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 12
    size: {512: 0.00373, 1024: 0.00122, 2048: 0.428, 4096: 0.567, 8192: 0.000379, 16384: 0.000229}
    temporary: 1
  - name: large
    count: 0.00556
    size: {32768: 0.258, 65536: 0.139, 131072: 0.0894, 262144: 0.0658, 524288: 0.0474, 1048576: 0.4}
    temporary: 1
  - name: lasting
    # fitted (lasting data, 5.09 MiB): to young pause time per GB
    count: 3.47
    # fitted (its objects, 459 B mean): to all the figures together
    size: {24: 0.462, 32: 0.0234, 48: 0.0219, 96: 0.0149, 160: 0.0357, 208: 0.0179, 1024: 0.425}
    shape: tree
    # fitted (its lifetime, 210 MiB): to all the figures together
    lifetime: {52 requests: 1, 105 requests: 1, 157 requests: 1}
pools:
  - name: settled
    # fitted (live size, 173 MiB): to heap after a pause, low
    size: 172000KiB
    # guessed (settled objects, 110 B mean): as large as new objects; this sets the density of pointers
    entry: {count: 37, size: {24: 0.746, 32: 0.0378, 48: 0.0354, 96: 0.0241, 160: 0.0577, 208: 0.0289, 1024: 0.0699}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00322
    evict: random
    loads: 16
    # guessed (stores, 0 a request): a JVM's log shows none
    stores: {young: 0}
