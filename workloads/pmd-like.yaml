# After pmd of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 384 MiB: 84 pauses and 5.9 GiB allocated in 1.22 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 384MiB:
#   Figure                     Program     Workload    Error
#   Allocation rate            4.82 GiB/s  4.83 GiB/s  +0%
#   Heap after a pause, low    156 MiB     210 MiB     +34%
#   Heap after a pause, usual  258 MiB     233 MiB     -10%
#   Pauses per GB              13.3        15.5        +17%
#   Pause time per GB          36.8 ms     35.9 ms     -2%
#   A usual pause              1.52 ms     2.25 ms     +48%
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 384MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  662 ms   664 ms    +0%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 1.12 GiB, as the program does in 233 ms.
name: "pmd-like"
description: "A source code checker, fitted to the statistics of DaCapo's pmd"
# guessed (requests, 18400 of 64 KiB): enough for several collections; not the program's requests
requests: 18400
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 31.8%): to allocation rate
serial: 0.318
minheap: 192MiB
# fitted (compute, 27400 rounds): to process CPU per GB
compute: 27400
# read (new objects, 32.9 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 557
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 1235
    size: {24: 0.476, 32: 0.3, 48: 0.145, 64: 0.021, 80: 0.0231, 96: 0.0156, 112: 0.000847, 128: 0.00181, 160: 0.00743, 208: 0.000751, 256: 0.00877}
    shape: tree
    temporary: 0.97
  - name: lasting
    # fitted (lasting data, 99.6 MiB): to pause time per GB
    count: 27
    # fitted (its objects, 260 B mean): to all the figures together
    size: {24: 0.374, 32: 0.236, 48: 0.114, 64: 0.0165, 80: 0.0182, 96: 0.0123, 1024: 0.229}
    shape: tree
    # fitted (its lifetime, 940 MiB): to all the figures together
    lifetime: {235 requests: 1, 470 requests: 1, 705 requests: 1}
pools:
  - name: settled
    # fitted (live size, 135 MiB): to all the figures together
    size: 35800KiB
    # fitted (settled objects, 24 B mean): to all the figures together
    entry: {count: 171, size: 24, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00315
    evict: random
    loads: 16
    # guessed (stores, 1 a request): a JVM's log shows none
    stores: {young: 1}
