# After fop of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
# The benchmark has one thread, but on one CPU it shares that with the compiler and
# the collector. The threads here are as many as give it both of its paces.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 26 MiB: 81 pauses and 978 MiB allocated in 536 ms.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 26MiB:
#   Figure                     Program     Workload    Error
#   Allocation rate            1.78 GiB/s  1.98 GiB/s  +11%
#   Heap after a pause, low    10.5 MiB    12.2 MiB    +16%
#   Heap after a pause, usual  13.5 MiB    13.1 MiB    -3%
#   Pauses per GB              79          165         +108%
#   Pause time per GB          161 ms      123 ms      -23%
#   A usual pause              858 µs      967 µs      +13%
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 26MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  1.53 s   1.81 s    +18%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 192 MiB, as the program does in 105 ms.
name: "fop-like"
description: "A print formatter, fitted to the statistics of DaCapo's fop"
# guessed (requests, 3070 of 64 KiB): enough for several collections; not the program's requests
requests: 3070
# read (threads, 4): enough for the busy cores, by the evidence
threads: 4
# fitted (serial share, 66.6%): to allocation rate
serial: 0.666
minheap: 13MiB
# fitted (compute, 29100 rounds): to process CPU per GB
compute: 29100
# read (new objects, 58.9 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 46
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 821
    size: {24: 0.384, 32: 0.26, 48: 0.2, 64: 0.0936, 80: 0.0287, 96: 0.0125, 112: 0.00428, 128: 0.00674, 160: 0.00442, 208: 0.00333, 256: 0.00254}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 9.61
    size: {512: 0.194, 1024: 0.235, 2048: 0.25, 4096: 0.267, 8192: 0.0367, 16384: 0.0167}
    temporary: 1
  - name: large
    count: 0.0388
    size: {32768: 0.769, 65536: 0.196, 131072: 0.0232, 262144: 0.0115, 524288: 0.000235}
    temporary: 1
  - name: lasting
    # fitted (lasting data, 1.65 MiB): to pause time per GB
    count: 229
    # fitted (its objects, 24.4 B mean): to a usual pause
    size: {24: 0.981, 32: 0.00812, 48: 0.00623, 64: 0.00292, 80: 0.000896, 96: 0.00039}
    shape: tree
    # fitted (its lifetime, 19.3 MiB): to all the figures together
    lifetime: {9830KiB: 1, 19700KiB: 1, 29500KiB: 1}
pools:
  - name: settled
    # fitted (live size, 8.68 MiB): to heap after a pause, low
    size: 7200KiB
    # fitted (settled objects, 24 B mean): to all the figures together
    entry: {count: 171, size: 24, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00315
    evict: random
    loads: 16
    # guessed (stores, 1 a request): a JVM's log shows none
    stores: {young: 1}
