# After pmd of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 384 MiB: 84 pauses and 5.9 GiB allocated in 1.22 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 384MiB:
#   Figure                     Program     Workload    Error
#   Allocation rate            4.82 GiB/s  4.96 GiB/s  +3%
#   Heap after a pause, low    156 MiB     186 MiB     +19%
#   Heap after a pause, usual  258 MiB     270 MiB     +5%
#   Pauses per GB              13.3        12.7        -4%
#   Pause time per GB          36.8 ms     30.6 ms     -17%
#   A usual pause              1.52 ms     1.72 ms     +13%
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 384MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  662 ms   663 ms    +0%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 1.12 GiB, as the program does in 233 ms.
name: "pmd-like"
description: "A source code checker, fitted to the statistics of DaCapo's pmd"
# guessed (requests, 18400 of 64 KiB): enough for several collections; not the program's requests
requests: 18400
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 32.1%): to allocation rate
serial: 0.321
minheap: 192MiB
# fitted (compute, 27300 rounds): to process CPU per GB
compute: 27300
# read (new objects, 32.9 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 566
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 1254
    size: {24: 0.476, 32: 0.3, 48: 0.145, 64: 0.021, 80: 0.0231, 96: 0.0156, 112: 0.000847, 128: 0.00181, 160: 0.00743, 208: 0.000751, 256: 0.00877}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 0.881
    size: {512: 0.68, 1024: 0.0934, 2048: 0.0934, 4096: 0.0613, 8192: 0.0528, 16384: 0.0187}
    temporary: 1
  - name: large
    count: 0.0141
    size: {32768: 0.321, 65536: 0.389, 131072: 0.24, 262144: 0.0488, 524288: 0.00189}
    temporary: 1
  - name: lasting
    # fitted (lasting data, 99.6 MiB): to all the figures together
    count: 21
    # fitted (its objects, 169 B mean): to a usual pause
    size: {24: 0.419, 32: 0.264, 48: 0.128, 64: 0.0184, 80: 0.0203, 96: 0.0137, 1024: 0.137}
    shape: tree
    # fitted (its lifetime, 1.84 GiB): to all the figures together
    lifetime: {470 requests: 1, 940 requests: 1, 1410 requests: 1}
pools:
  - name: settled
    # fitted (live size, 125 MiB): to all the figures together
    size: 26300KiB
    # fitted (settled objects, 24 B mean): to all the figures together
    entry: {count: 171, size: 24, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00315
    evict: random
    loads: 16
    # guessed (stores, 1 a request): a JVM's log shows none
    stores: {young: 1}
