# After sunflow of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 58 MiB: 1,398 pauses and 20.1 GiB allocated in 3.24 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 58MiB:
#   Figure                     Program     Workload    Error
#   Allocation rate            6.22 GiB/s  6.12 GiB/s  -2%
#   Heap after a pause, low    30.5 MiB    19.3 MiB    -37%
#   Heap after a pause, usual  31.5 MiB    19.4 MiB    -38%
#   Pauses per GB              64.6        32.3        -50%
#   Pause time per GB          33 ms       39.5 ms     +20%
#   A usual pause              549 µs      1.22 ms     +123%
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
# fitted (serial share, 11.1%): to allocation rate
serial: 0.111
minheap: 29MiB
# fitted (compute, 53800 rounds): to process CPU per GB
compute: 53800
# read (new objects, 40.7 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: nodes
    count: 1336
    size: {24: 0.285, 32: 0.0453, 48: 0.662, 64: 0.00484, 128: 0.00155, 160: 0.000526}
    shape: tree
    temporary: 0.97
  - name: lasting
    # fitted (lasting data, 2.51 MiB): to pause time per GB
    count: 194
    # fitted (its objects, 57.5 B mean): to all the figures together
    size: {24: 0.282, 32: 0.0449, 48: 0.655, 1024: 0.0174}
    shape: tree
    # fitted (its lifetime, 14.8 MiB): to all the figures together
    lifetime: {4 requests: 1, 7 requests: 1, 11 requests: 1}
pools:
  - name: settled
    # fitted (live size, 15.5 MiB): to all the figures together
    size: 13300KiB
    # guessed (settled objects, 40.7 B mean): as large as new objects; this sets the density of pointers
    entry: {count: 101, size: {24: 0.287, 32: 0.0456, 48: 0.667, 1024: 0.000374}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00314
    evict: random
    loads: 16
    # guessed (stores, 1 a request): a JVM's log shows none
    stores: {young: 1}
