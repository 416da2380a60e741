# After lusearch of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 38 MiB: 2,259 pauses and 22.5 GiB allocated in 2.27 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 38MiB:
#   Figure                     Program    Workload     Error
#   Allocation rate            9.9 GiB/s  9.95 GiB/s   +0%
#   Heap after a pause, low    16.5 MiB   16.6 MiB     +1%
#   Heap after a pause, usual  16.5 MiB   16.9 MiB     +3%
#   Pauses per GB              93.6       74           -21%
#   Pause time per GB          32.5 ms    29.8 ms      -8%
#   Young pause time per GB    28.9 ms    26.9 ms      -7%
#   A usual young pause        406 µs     447 µs       +10%
#   A remark pause             328 µs     346 µs       +6%
#   Markings per young pause   0.122      0.138        +13%
#   Full pauses per young one  0.000551   0            -100%
#   A full collection          2.64 ms    unavailable
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 38MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  992 ms   992 ms    +0%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 192 MiB, as the program does in 18.9 ms.
name: "lusearch-like"
description: "Text search, fitted to the statistics of DaCapo's lusearch"
# guessed (requests, 3070 of 64 KiB): enough for several collections; not the program's requests
requests: 3070
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 4.08%): to allocation rate
serial: 0.0408
minheap: 19MiB
# fitted (compiled code, 362 methods): to a remark pause
compiled_methods: 362
# fitted (compute, 40800 rounds): to process CPU per GB
compute: 40800
# read (new objects, 75.4 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 44
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 803
    size: {24: 0.49, 32: 0.159, 48: 0.16, 64: 0.0402, 80: 0.0698, 96: 0.0187, 112: 0.00309, 128: 0.0137, 160: 0.0361, 208: 0.0056, 256: 0.00306}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 17
    size: {512: 0.188, 1024: 0.487, 2048: 0.127, 4096: 0.192, 8192: 0.00494, 16384: 0.000712}
    temporary: 1
  # read (threads' own data, 88.2 KiB): what has settled beyond the least heap on one thread
  - name: own
    count: 0.436
    size: {24: 0.442, 32: 0.144, 48: 0.144, 64: 0.0362, 80: 0.0628, 96: 0.0169, 128: 0.0123, 160: 0.0325, 1024: 0.11}
    shape: tree
    lifetime: {43 requests: 1}
  - name: lasting
    # fitted (lasting data, 1.62 MiB): to young pause time per GB
    count: 0.675
    # fitted (its objects, 154 B mean): to a usual young pause
    size: {24: 0.44, 32: 0.143, 48: 0.143, 64: 0.0361, 80: 0.0626, 96: 0.0168, 128: 0.0122, 160: 0.0324, 1024: 0.114}
    shape: tree
    # fitted (its lifetime, 1019 MiB): to all the figures together
    lifetime: {255 requests: 1, 509 requests: 1, 764 requests: 1}
pools:
  - name: settled
    # fitted (live size, 14.7 MiB): to heap after a pause, low
    size: 13300KiB
    # fitted (settled objects, 151 B mean): to all the figures together
    entry: {count: 27, size: {24: 0.442, 32: 0.144, 48: 0.144, 64: 0.0362, 80: 0.0628, 96: 0.0169, 128: 0.0123, 160: 0.0325, 1024: 0.11}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00323
    evict: random
    loads: 16
    # guessed (stores, 0 a request): a JVM's log shows none
    stores: {young: 0}
