# After biojava of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
# The benchmark has one thread, but on one CPU it shares that with the compiler and
# the collector. The threads here are as many as give it both of its paces.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 186 MiB: 218 pauses and 9.27 GiB allocated in 5.02 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 186MiB:
#   Figure                     Program     Workload     Error
#   Allocation rate            1.85 GiB/s  1.85 GiB/s   +0%
#   Heap after a pause, low    92.5 MiB    92.5 MiB     +0%
#   Heap after a pause, usual  92.5 MiB    92.7 MiB     +0%
#   Pauses per GB              21.9        23.8         +9%
#   Pause time per GB          9.7 ms      8.74 ms      -10%
#   Young pause time per GB    5.3 ms      4.38 ms      -17%
#   A usual young pause        302 µs      367 µs       +21%
#   A remark pause             704 µs      705 µs       +0%
#   Markings per young pause   0.468       0.5          +7%
#   Full pauses per young one  0.027       0            -100%
#   A full collection          2.33 ms     unavailable
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 186MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  824 ms   1.22 s    +47%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 558 MiB, as the program does in 295 ms.
name: "biojava-like"
description: "Analysis of protein sequences, fitted to the statistics of DaCapo's biojava"
# guessed (requests, 8930 of 64 KiB): enough for several collections; not the program's requests
requests: 8930
# read (threads, 2): enough for the busy cores, by the evidence
threads: 2
# fitted (serial share, 100%): to allocation rate
serial: 1
minheap: 93MiB
# fitted (compiled code, 1,540 methods): to a remark pause
compiled_methods: 1540
# fitted (compute, 28000 rounds): to process CPU per GB
compute: 28000
# read (new objects, 29 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 8.99
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 2234
    size: {24: 0.979, 32: 0.0124, 48: 0.00556, 64: 0.00129, 80: 0.000619, 128: 0.000251, 160: 0.00024, 256: 0.000298}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 1.01
    size: {512: 0.0951, 1024: 0.0429, 2048: 0.0449, 4096: 0.0992, 8192: 0.516, 16384: 0.202}
    temporary: 1
  - name: large
    count: 0.0309
    size: {32768: 0.991, 65536: 0.00861, 131072: 0.000637}
    temporary: 1
  - name: lasting
    # fitted (lasting data, 415 KiB): to young pause time per GB
    count: 15
    # fitted (its objects, 93.9 B mean): to a usual young pause
    size: {24: 0.919, 32: 0.0116, 1024: 0.0698}
    shape: tree
    # fitted (its lifetime, 18.5 MiB): to all the figures together
    lifetime: {9450KiB: 1, 18900KiB: 1, 28400KiB: 1}
pools:
  - name: settled
    # fitted (live size, 91 MiB): to heap after a pause, low
    size: 92800KiB
    # fitted (settled objects, 58 B mean): to all the figures together
    entry: {count: 71, size: {24: 0.954, 32: 0.0121, 1024: 0.0339}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00318
    evict: random
    loads: 16
    # guessed (stores, 0 a request): a JVM's log shows none
    stores: {young: 0}
