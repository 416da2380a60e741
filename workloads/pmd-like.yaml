# After pmd of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 384 MiB: 84 pauses and 5.9 GiB allocated in 1.22 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 384MiB:
#   Figure                     Program     Workload     Error
#   Allocation rate            4.82 GiB/s  4.66 GiB/s   -3%
#   Heap after a pause, low    156 MiB     171 MiB      +9%
#   Heap after a pause, usual  258 MiB     291 MiB      +13%
#   Pauses per GB              13.3        14.4         +8%
#   Pause time per GB          36.8 ms     41.9 ms      +14%
#   Young pause time per GB    22.5 ms     40 ms        +78%
#   A usual young pause        1.52 ms     1.77 ms      +17%
#   A remark pause             1.58 ms     1.71 ms      +8%
#   Markings per young pause   0.0548      0.0909       +66%
#   Full pauses per young one  0.0411      0            -100%
#   A full collection          27.5 ms     unavailable
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 384MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  662 ms   670 ms    +1%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 1.12 GiB, as the program does in 233 ms.
name: "pmd-like"
description: "A source code checker, fitted to the statistics of DaCapo's pmd"
# guessed (requests, 18400 of 64 KiB): enough for several collections; not the program's requests
requests: 18400
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 31.9%): to allocation rate
serial: 0.319
minheap: 192MiB
# fitted (compiled code, 3,640 methods): to a remark pause
compiled_methods: 3640
# fitted (compute, 27500 rounds): to process CPU per GB
compute: 27500
# read (new objects, 32.9 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 565
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 1253
    size: {24: 0.476, 32: 0.3, 48: 0.145, 64: 0.021, 80: 0.0231, 96: 0.0156, 112: 0.000847, 128: 0.00181, 160: 0.00743, 208: 0.000751, 256: 0.00877}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 1.49
    size: {512: 0.68, 1024: 0.0934, 2048: 0.0934, 4096: 0.0613, 8192: 0.0528, 16384: 0.0187}
    temporary: 1
  - name: large
    count: 0.0239
    size: {32768: 0.321, 65536: 0.389, 131072: 0.24, 262144: 0.0488, 524288: 0.00189}
    temporary: 1
  - name: lasting
    # fitted (lasting data, 99.8 MiB): to all the figures together
    count: 29
    # fitted (its objects, 60.8 B mean): to all the figures together
    size: {24: 0.472, 32: 0.297, 48: 0.144, 64: 0.0208, 80: 0.0229, 96: 0.0155, 1024: 0.0277}
    shape: tree
    # fitted (its lifetime, 3.6 GiB): to all the figures together
    lifetime: {921 requests: 1, 1842 requests: 1, 2763 requests: 1}
pools:
  - name: settled
    # fitted (live size, 117 MiB): to all the figures together
    size: 18000KiB
    # guessed (settled objects, 32.9 B mean): as large as new objects; this sets the density of pointers
    entry: {count: 124, size: {24: 0.506, 32: 0.294, 48: 0.142, 64: 0.0205, 80: 0.0226, 96: 0.0153}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00321
    evict: random
    loads: 16
    # guessed (stores, 0 a request): a JVM's log shows none
    stores: {young: 0}
