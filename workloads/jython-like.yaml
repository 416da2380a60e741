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
#   Figure                     Program     Workload     Error
#   Allocation rate            1.18 GiB/s  1.19 GiB/s   +1%
#   Heap after a pause, low    23.5 MiB    24.4 MiB     +4%
#   Heap after a pause, usual  23.5 MiB    24.5 MiB     +4%
#   Pauses per GB              89.9        91.9         +2%
#   Pause time per GB          100 ms      92 ms        -8%
#   Young pause time per GB    26.2 ms     17.1 ms      -34%
#   A usual young pause        335 µs      343 µs       +2%
#   A remark pause             3.29 ms     3.3 ms       +0%
#   Markings per young pause   0.445       0.48         +8%
#   Full pauses per young one  0.00578     0            -100%
#   A full collection          15.9 ms     unavailable
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 50MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  1.46 s   1.45 s    -1%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 192 MiB, as the program does in 159 ms.
name: "jython-like"
description: "A Python interpreter, fitted to the statistics of DaCapo's jython"
# guessed (requests, 3070 of 64 KiB): enough for several collections; not the program's requests
requests: 3070
# read (threads, 2): enough for the busy cores, by the evidence
threads: 2
# fitted (serial share, 94.1%): to allocation rate
serial: 0.941
minheap: 25MiB
# fitted (compiled code, 9,520 methods): to a remark pause
compiled_methods: 9520
# fitted (compute, 41300 rounds): to process CPU per GB
compute: 41300
# read (new objects, 37.6 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 196
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 1477
    size: {24: 0.368, 32: 0.412, 48: 0.141, 64: 0.0223, 80: 0.0232, 96: 0.0212, 112: 0.00133, 128: 0.003, 160: 0.0017, 208: 0.00123, 256: 0.00573}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 2.6
    size: {512: 0.657, 1024: 0.168, 2048: 0.117, 4096: 0.0272, 8192: 0.0191, 16384: 0.0124}
    temporary: 1
  - name: large
    count: 0.0204
    size: {32768: 0.484, 65536: 0.465, 131072: 0.0428, 262144: 0.00795}
    temporary: 1
  - name: lasting
    # fitted (lasting data, 1.12 MiB): to young pause time per GB
    count: 22
    # fitted (its objects, 112 B mean): to a usual young pause
    size: {24: 0.343, 32: 0.384, 48: 0.131, 64: 0.0208, 80: 0.0216, 96: 0.0198, 1024: 0.0788}
    shape: tree
    # fitted (its lifetime, 29.7 MiB): to all the figures together
    lifetime: {14800KiB: 1, 29700KiB: 1, 44500KiB: 1}
pools:
  - name: settled
    # fitted (live size, 23 MiB): to all the figures together
    size: 22400KiB
    # fitted (settled objects, 52.7 B mean): to all the figures together
    entry: {count: 78, size: {24: 0.366, 32: 0.409, 48: 0.14, 64: 0.0222, 80: 0.0231, 96: 0.0211, 1024: 0.0183}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00319
    evict: random
    loads: 16
    # guessed (stores, 0 a request): a JVM's log shows none
    stores: {young: 0}
