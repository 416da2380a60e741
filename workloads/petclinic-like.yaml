# After spring of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
# DaCapo counts 16.6 GiB in an iteration, but its pauses leave room for only 9.84 GiB.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 116 MiB: 268 pauses and 9.84 GiB allocated in 1.93 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 116MiB:
#   Figure                     Program    Workload    Error
#   Allocation rate            5.1 GiB/s  5.11 GiB/s  +0%
#   Heap after a pause, low    49.5 MiB   48.1 MiB    -3%
#   Heap after a pause, usual  49.5 MiB   48.3 MiB    -2%
#   Pauses per GB              25.4       24.4        -4%
#   Pause time per GB          23.4 ms    22.7 ms     -3%
#   Young pause time per GB    11.2 ms    12 ms       +7%
#   A usual young pause        645 µs     682 µs      +6%
#   A remark pause             2.42 ms    2.47 ms     +2%
#   Markings per young pause   0.307      0.267       -13%
#   Full pauses per young one  0          0
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 116MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  1.18 s   1.18 s    +0%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 348 MiB, as the program does in 66.6 ms.
name: "petclinic-like"
description: "The PetClinic web application, fitted to the statistics of DaCapo's spring"
# guessed (requests, 5570 of 64 KiB): enough for several collections; not the program's requests
requests: 5570
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 15.5%): to allocation rate
serial: 0.155
minheap: 58MiB
# fitted (compiled code, 6,330 methods): to a remark pause
compiled_methods: 6330
# fitted (compute, 56300 rounds): to process CPU per GB
compute: 56300
# read (new objects, 71 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 9.52
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 901
    size: {24: 0.372, 32: 0.251, 48: 0.0896, 64: 0.0932, 80: 0.022, 96: 0.0219, 112: 0.000912, 128: 0.000558, 160: 0.0247, 208: 0.0951, 256: 0.0293}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 11
    size: {512: 0.979, 1024: 0.00456, 2048: 0.00529, 4096: 0.00523, 8192: 0.00561, 16384: 0.000251}
    temporary: 1
  - name: large
    count: 0.021
    size: {32768: 0.0854, 65536: 0.541, 131072: 0.192, 262144: 0.182}
    temporary: 1
  - name: lasting
    # fitted (lasting data, 3.05 MiB): to young pause time per GB
    count: 0.814
    # fitted (its objects, 65.3 B mean): to a usual young pause
    size: {24: 0.372, 32: 0.25, 48: 0.0894, 64: 0.0931, 80: 0.0219, 96: 0.0218, 160: 0.0247, 208: 0.095, 256: 0.0293, 1024: 0.00297}
    shape: tree
    # fitted (its lifetime, 3.67 GiB): to all the figures together
    lifetime: {940 requests: 1, 1880 requests: 1, 2820 requests: 1}
pools:
  - name: settled
    # fitted (live size, 45.3 MiB): to heap after a pause, low
    size: 43300KiB
    # guessed (settled objects, 71 B mean): as large as new objects; this sets the density of pointers
    entry: {count: 58, size: {24: 0.369, 32: 0.249, 48: 0.0889, 64: 0.0925, 80: 0.0218, 96: 0.0217, 160: 0.0246, 208: 0.0944, 256: 0.0291, 1024: 0.00888}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00318
    evict: random
    loads: 16
    # guessed (stores, 0 a request): a JVM's log shows none
    stores: {young: 0}
