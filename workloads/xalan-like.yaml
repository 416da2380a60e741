# After xalan of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 26 MiB: 1,564 pauses and 3.63 GiB allocated in 3.49 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 26MiB:
#   Figure                     Program     Workload     Error
#   Allocation rate            1.04 GiB/s  1.08 GiB/s   +4%
#   Heap after a pause, low    11.5 MiB    15.9 MiB     +38%
#   Heap after a pause, usual  14.5 MiB    19.4 MiB     +33%
#   Pauses per GB              402         498          +24%
#   Pause time per GB          686 ms      599 ms       -13%
#   Young pause time per GB    145 ms      206 ms       +42%
#   A usual young pause        459 µs      444 µs       -3%
#   A remark pause             360 µs      unavailable
#   Markings per young pause   0.00421     0            -100%
#   Full pauses per young one  0.307       0.0989       -68%
#   A full collection          5.77 ms     8.76 ms      +52%
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 26MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  1.52 s   1.53 s    +1%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 192 MiB, as the program does in 180 ms.
name: "xalan-like"
description: "An XSLT processor, fitted to the statistics of DaCapo's xalan"
# guessed (requests, 3070 of 64 KiB): enough for several collections; not the program's requests
requests: 3070
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 11.4%): to allocation rate
serial: 0.114
minheap: 13MiB
# fitted (compiled code, 524 methods): to a remark pause
compiled_methods: 524
# fitted (compute, 67300 rounds): to process CPU per GB
compute: 67300
# read (new objects, 107 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 10
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 528
    size: {24: 0.571, 32: 0.257, 48: 0.104, 64: 0.0165, 80: 0.0098, 96: 0.0139, 112: 0.00659, 128: 0.0101, 160: 0.00889, 208: 0.0011, 256: 0.000983}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 3.77
    size: {512: 0.418, 1024: 0.112, 2048: 0.316, 4096: 0.00368, 8192: 0.0501, 16384: 0.0997}
    temporary: 1
  - name: large
    count: 0.0944
    size: {32768: 0.999, 65536: 0.000536}
    temporary: 1
  # read (threads' own data, 4.14 MiB): what has settled beyond the least heap on one thread
  - name: own
    count: 2.54
    size: {24: 0.901, 32: 0.0635, 48: 0.0257, 64: 0.00407, 96: 0.00343, 128: 0.00249}
    shape: tree
    lifetime: {2070 requests: 1}
  - name: lasting
    # fitted (lasting data, 3.72 MiB): to all the figures together
    count: 51
    # fitted (its objects, 641 B mean): to all the figures together
    size: {24: 0.41, 32: 0.185, 48: 0.0747, 64: 0.0118, 96: 0.00998, 128: 0.00723, 2048: 0.302}
    shape: tree
    # fitted (its lifetime, 7.45 MiB): to all the figures together
    lifetime: {2 requests: 1, 4 requests: 1, 6 requests: 1}
pools:
  - name: settled
    # fitted (live size, 10.9 MiB): to all the figures together
    size: 3070KiB
    # fitted (settled objects, 25.8 B mean): to a full collection
    entry: {count: 159, size: {24: 0.901, 32: 0.0635, 48: 0.0257, 64: 0.00407, 96: 0.00343, 128: 0.00249}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.0032
    evict: random
    loads: 16
    # guessed (stores, 0 a request): a JVM's log shows none
    stores: {young: 0}
