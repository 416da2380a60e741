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
#   Figure                     Program     Workload    Error
#   Allocation rate            1.85 GiB/s  1.85 GiB/s  +0%
#   Heap after a pause, low    92.5 MiB    92.4 MiB    +0%
#   Heap after a pause, usual  92.5 MiB    92.7 MiB    +0%
#   Pauses per GB              21.9        23.7        +8%
#   Pause time per GB          9.7 ms      9.87 ms     +2%
#   A usual pause              306 µs      377 µs      +23%
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 186MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  824 ms   1.05 s    +28%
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
# fitted (compute, 28000 rounds): to process CPU per GB
compute: 28000
# read (new objects, 29 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 9.05
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 2248
    size: {24: 0.979, 32: 0.0124, 48: 0.00556, 64: 0.00129, 80: 0.000619, 128: 0.000251, 160: 0.00024, 256: 0.000298}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 1.11
    size: {512: 0.0951, 1024: 0.0429, 2048: 0.0449, 4096: 0.0992, 8192: 0.516, 16384: 0.202}
    temporary: 1
  - name: large
    count: 0.0338
    size: {32768: 0.991, 65536: 0.00861, 131072: 0.000637}
    temporary: 1
  - name: lasting
    # fitted (lasting data, 50.6 KiB): to all the figures together
    count: 0.609
    # fitted (its objects, 287 B mean): to a usual pause
    size: {24: 0.728, 32: 0.00923, 1024: 0.263}
    shape: tree
    # fitted (its lifetime, 18.5 MiB): to all the figures together
    lifetime: {9460KiB: 1, 18900KiB: 1, 28400KiB: 1}
pools:
  - name: settled
    # fitted (live size, 91 MiB): to heap after a pause, low
    size: 93100KiB
    # fitted (settled objects, 116 B mean): to all the figures together
    entry: {count: 35, size: {24: 0.897, 32: 0.0114, 1024: 0.0919}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00319
    evict: random
    loads: 16
    # guessed (stores, 1 a request): a JVM's log shows none
    stores: {young: 1}
