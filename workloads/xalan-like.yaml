# After xalan of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 26 MiB: 1,564 pauses and 3.63 GiB allocated in 3.49 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 26MiB:
#   Figure                     Program     Workload    Error
#   Allocation rate            1.04 GiB/s  1.09 GiB/s  +5%
#   Heap after a pause, low    11.5 MiB    14.8 MiB    +29%
#   Heap after a pause, usual  14.5 MiB    20.4 MiB    +40%
#   Pauses per GB              402         463         +15%
#   Pause time per GB          686 ms      597 ms      -13%
#   A usual pause              492 µs      908 µs      +85%
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 26MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  1.52 s   1.53 s    +0%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 192 MiB, as the program does in 180 ms.
name: "xalan-like"
description: "An XSLT processor, fitted to the statistics of DaCapo's xalan"
# guessed (requests, 3070 of 64 KiB): enough for several collections; not the program's requests
requests: 3070
# read (threads, one on each CPU): as the program has
threads: cpus
# read (serial share, 13.4%): what keeps the threads to the busy cores
serial: 0.134
minheap: 13MiB
# read (compute, 66700 rounds): the time for each byte, by the evidence
compute: 66700
# read (new objects, 107 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: nodes
    count: 111
    size: {24: 0.571, 32: 0.257, 48: 0.104, 64: 0.0165, 80: 0.0098, 96: 0.0139, 112: 0.00659, 128: 0.0101, 160: 0.00889, 208: 0.0011, 256: 0.000983}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 8.91
    size: {512: 0.418, 1024: 0.112, 2048: 0.316, 4096: 0.00368, 8192: 0.0501, 16384: 0.0997}
    temporary: 1
  - name: large
    count: 0.223
    size: {32768: 0.999, 65536: 0.000536}
    temporary: 1
  - name: lasting
    # guessed (lasting data, 9.35 MiB): the part of the live size that comes and goes
    count: 511
    # fitted (its objects, 53.6 B mean): to all the figures together
    size: {24: 0.574, 32: 0.259, 48: 0.105, 64: 0.0166, 96: 0.014, 128: 0.0101, 1024: 0.0223}
    shape: tree
    # fitted (its lifetime, 22.4 MiB): to all the figures together
    lifetime: {6 requests: 1, 11 requests: 1, 17 requests: 1}
pools:
  - name: settled
    # guessed (live size, 11 MiB): the least that pauses left, which holds garbage too
    size: 1690KiB
    # guessed (settled objects, 107 B mean): as large as new objects; this sets the density of pointers
    entry: {count: 38, size: {24: 0.542, 32: 0.244, 48: 0.0989, 64: 0.0156, 96: 0.0132, 128: 0.00956, 1024: 0.0764}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00317
    evict: random
    loads: 16
    # guessed (stores, 1 a request): a JVM's log shows none
    stores: {young: 1}
