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
#   Allocation rate            1.18 GiB/s  2.23 GiB/s  +89%
#   Heap after a pause, low    23.5 MiB    26.9 MiB    +15%
#   Heap after a pause, usual  23.5 MiB    32.7 MiB    +39%
#   Pauses per GB              89.9        165         +83%
#   Pause time per GB          100 ms      110 ms      +10%
#   A usual pause              335 µs      417 µs      +24%
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 50MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  1.46 s   1.69 s    +16%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 192 MiB, as the program does in 159 ms.
name: "jython-like"
description: "A Python interpreter, fitted to the statistics of DaCapo's jython"
# guessed (requests, 3070 of 64 KiB): enough for several collections; not the program's requests
requests: 3070
# read (threads, 2): enough for the busy cores, by the evidence
threads: 2
minheap: 25MiB
# fitted (compute, 27300 rounds): to process CPU per GB
compute: 27300
# read (new objects, 37.6 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 109
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 823
    size: {24: 0.368, 32: 0.412, 48: 0.141, 64: 0.0223, 80: 0.0232, 96: 0.0212, 112: 0.00133, 128: 0.003, 160: 0.0017, 208: 0.00123, 256: 0.00573}
    shape: tree
    temporary: 0.97
  - name: lasting
    # fitted (lasting data, 3.27 MiB): to pause time per GB
    count: 149
    # fitted (its objects, 220 B mean): to all the figures together
    size: {24: 0.303, 32: 0.339, 48: 0.116, 64: 0.0183, 80: 0.0191, 96: 0.0175, 1024: 0.187}
    shape: tree
    # fitted (its lifetime, 6.54 MiB): to all the figures together
    lifetime: {3300KiB: 1, 6610KiB: 1, 9910KiB: 1}
pools:
  - name: settled
    # fitted (live size, 21.1 MiB): to heap after a pause, low
    size: 18200KiB
    # fitted (settled objects, 24 B mean): to all the figures together
    entry: {count: 171, size: 24, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00315
    evict: random
    loads: 16
    # guessed (stores, 1 a request): a JVM's log shows none
    stores: {young: 1}
