# After jython of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
# The benchmark has one thread, but on one CPU it shares that with the compiler and
# the collector. The threads here are as many as give it both of its paces.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 50 MiB: 328 pauses and 3.4 GiB allocated in 2.88 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 50MiB:
#   Figure                     Program     Workload    Error
#   Allocation rate            1.18 GiB/s  1.21 GiB/s  +3%
#   Heap after a pause, low    23.5 MiB    24.2 MiB    +3%
#   Heap after a pause, usual  23.5 MiB    26.4 MiB    +12%
#   Pauses per GB              89.9        93.5        +4%
#   Pause time per GB          100 ms      81 ms       -19%
#   A usual pause              335 µs      1.16 ms     +247%
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 50MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  1.46 s   1.59 s    +9%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 192 MiB, as the program does in 159 ms.
name: "jython-like"
description: "A Python interpreter, fitted to the statistics of DaCapo's jython"
# guessed (requests, 3070 of 64 KiB): enough for several collections; not the program's requests
requests: 3070
# read (threads, 2): enough for the busy cores, by the evidence
threads: 2
# fitted (serial share, 82.4%): to allocation rate
serial: 0.824
minheap: 25MiB
# fitted (compute, 47000 rounds): to process CPU per GB
compute: 47000
# read (new objects, 37.6 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 170
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 1284
    size: {24: 0.368, 32: 0.412, 48: 0.141, 64: 0.0223, 80: 0.0232, 96: 0.0212, 112: 0.00133, 128: 0.003, 160: 0.0017, 208: 0.00123, 256: 0.00573}
    shape: tree
    temporary: 0.97
  - name: lasting
    # fitted (lasting data, 9.33 MiB): to pause time per GB
    count: 164
    # fitted (its objects, 87.8 B mean): to a usual pause
    size: {24: 0.353, 32: 0.395, 48: 0.135, 64: 0.0213, 80: 0.0222, 96: 0.0203, 1024: 0.0539}
    shape: tree
    # fitted (its lifetime, 42.4 MiB): to all the figures together
    lifetime: {21300KiB: 1, 42500KiB: 1, 63800KiB: 1}
pools:
  - name: settled
    # fitted (live size, 12.6 MiB): to all the figures together
    size: 3360KiB
    # guessed (settled objects, 37.6 B mean): as large as new objects; this sets the density of pointers
    entry: {count: 109, size: {24: 0.372, 32: 0.416, 48: 0.142, 64: 0.0225, 80: 0.0234, 96: 0.0214, 1024: 0.00312}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00316
    evict: random
    loads: 16
    # guessed (stores, 1 a request): a JVM's log shows none
    stores: {young: 1}
