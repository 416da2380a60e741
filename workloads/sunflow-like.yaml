# After sunflow of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 58 MiB: 1,398 pauses and 20.1 GiB allocated in 3.24 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 58MiB:
#   Figure                     Program     Workload     Error
#   Allocation rate            6.22 GiB/s  6.21 GiB/s   +0%
#   Heap after a pause, low    30.5 MiB    30.5 MiB     +0%
#   Heap after a pause, usual  31.5 MiB    31.1 MiB     -1%
#   Pauses per GB              64.6        60.5         -6%
#   Pause time per GB          33 ms       31.7 ms      -4%
#   Young pause time per GB    29.1 ms     28.8 ms      -1%
#   A usual young pause        569 µs      606 µs       +6%
#   A remark pause             316 µs      333 µs       +5%
#   Markings per young pause   0.157       0.182        +16%
#   Full pauses per young one  0.00188     0            -100%
#   A full collection          2.55 ms     unavailable
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 58MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  1.21 s   1.21 s    +0%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 192 MiB, as the program does in 30.1 ms.
name: "sunflow-like"
description: "A ray tracer, fitted to the statistics of DaCapo's sunflow"
# guessed (requests, 3070 of 64 KiB): enough for several collections; not the program's requests
requests: 3070
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 10.6%): to allocation rate
serial: 0.106
minheap: 29MiB
# fitted (compiled code, 288 methods): to a remark pause
compiled_methods: 288
# fitted (compute, 54500 rounds): to process CPU per GB
compute: 54500
# read (new objects, 40.7 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: nodes
    count: 1609
    size: {24: 0.285, 32: 0.0453, 48: 0.662, 64: 0.00484, 128: 0.00155, 160: 0.000526}
    shape: tree
    temporary: 0.97
  # read (threads' own data, 10.8 MiB): what has settled beyond the least heap on one thread
  - name: own
    count: 1.12
    size: {24: 0.282, 32: 0.0448, 48: 0.655, 1024: 0.0186}
    shape: tree
    lifetime: {5390 requests: 1}
  - name: lasting
    # fitted (lasting data, 2.01 MiB): to young pause time per GB
    count: 0.868
    # fitted (its objects, 64.3 B mean): to a usual young pause
    size: {24: 0.28, 32: 0.0445, 48: 0.651, 1024: 0.0243}
    shape: tree
    # fitted (its lifetime, 2.31 GiB): to all the figures together
    lifetime: {590 requests: 1, 1181 requests: 1, 1771 requests: 1}
pools:
  - name: settled
    # fitted (live size, 25.8 MiB): to all the figures together
    size: 13300KiB
    # fitted (settled objects, 58.7 B mean): to all the figures together
    entry: {count: 70, size: {24: 0.282, 32: 0.0448, 48: 0.655, 1024: 0.0186}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00319
    evict: random
    loads: 16
    # guessed (stores, 0 a request): a JVM's log shows none
    stores: {young: 0}
