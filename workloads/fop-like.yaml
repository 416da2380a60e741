# After fop of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
# DaCapo counts 978 MiB in an iteration, but its pauses leave room for only 534 MiB.
# The benchmark has one thread, but on one CPU it shares that with the compiler and
# the collector. The threads here are as many as give it both of its paces.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 26 MiB: 81 pauses and 534 MiB allocated in 536 ms.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 26MiB:
#   Figure                     Program    Workload     Error
#   Allocation rate            995 MiB/s  1.09 GiB/s   +13%
#   Heap after a pause, low    10.5 MiB   12.6 MiB     +20%
#   Heap after a pause, usual  13.5 MiB   12.8 MiB     -5%
#   Pauses per GB              145        157          +8%
#   Pause time per GB          295 ms     288 ms       -2%
#   Young pause time per GB    109 ms     91.2 ms      -16%
#   A usual young pause        899 µs     989 µs       +10%
#   A remark pause             6.03 ms    6.04 ms      +0%
#   Markings per young pause   0.3        0.351        +17%
#   Full pauses per young one  0.02       0            -100%
#   A full collection          17.9 ms    unavailable
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 26MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  1.53 s   1.92 s    +26%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 192 MiB, as the program does in 193 ms.
name: "fop-like"
description: "A print formatter, fitted to the statistics of DaCapo's fop"
# guessed (requests, 3070 of 64 KiB): enough for several collections; not the program's requests
requests: 3070
# read (threads, 2): enough for the busy cores, by the evidence
threads: 2
# fitted (serial share, 29.8%): to allocation rate
serial: 0.298
minheap: 13MiB
# fitted (compiled code, 17,800 methods): to a remark pause
compiled_methods: 17800
# fitted (compute, 56300 rounds): to process CPU per GB
compute: 56300
# read (new objects, 58.9 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 54
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 962
    size: {24: 0.384, 32: 0.26, 48: 0.2, 64: 0.0936, 80: 0.0287, 96: 0.0125, 112: 0.00428, 128: 0.00674, 160: 0.00442, 208: 0.00333, 256: 0.00254}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 8.81
    size: {512: 0.194, 1024: 0.235, 2048: 0.25, 4096: 0.267, 8192: 0.0367, 16384: 0.0167}
    temporary: 1
  - name: large
    count: 0.0356
    size: {32768: 0.769, 65536: 0.196, 131072: 0.0232, 262144: 0.0115, 524288: 0.000235}
    temporary: 1
  - name: lasting
    # fitted (lasting data, 1.55 MiB): to young pause time per GB
    count: 80
    # fitted (its objects, 24 B mean): to a usual young pause
    size: 24
    shape: tree
    # fitted (its lifetime, 52.7 MiB): to all the figures together
    lifetime: {26800KiB: 1, 53600KiB: 1, 80400KiB: 1}
pools:
  - name: settled
    # fitted (live size, 9.87 MiB): to all the figures together
    size: 8510KiB
    # guessed (settled objects, 58.9 B mean): as large as new objects; this sets the density of pointers
    entry: {count: 70, size: {24: 0.384, 32: 0.26, 48: 0.2, 64: 0.0936, 80: 0.0287, 96: 0.0125, 1024: 0.0218}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00318
    evict: random
    loads: 16
    # guessed (stores, 0 a request): a JVM's log shows none
    stores: {young: 0}
