# After spring of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 116 MiB: 268 pauses and 16.6 GiB allocated in 1.93 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 116MiB:
#   Figure                     Program     Workload    Error
#   Allocation rate            8.62 GiB/s  8.68 GiB/s  +1%
#   Heap after a pause, low    49.5 MiB    49.2 MiB    -1%
#   Heap after a pause, usual  49.5 MiB    49.3 MiB    +0%
#   Pauses per GB              15          16.3        +8%
#   Pause time per GB          13.8 ms     13.3 ms     -4%
#   A usual pause              645 µs      819 µs      +27%
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 116MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  1.18 s   1.18 s    +0%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 381 MiB, as the program does in 43.2 ms.
name: "petclinic-like"
description: "The PetClinic web application, fitted to the statistics of DaCapo's spring"
# guessed (requests, 6100 of 64 KiB): enough for several collections; not the program's requests
requests: 6100
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 9.18%): to allocation rate
serial: 0.0918
minheap: 58MiB
# fitted (compute, 55800 rounds): to process CPU per GB
compute: 55800
# read (new objects, 71 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 9.48
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 896
    size: {24: 0.372, 32: 0.251, 48: 0.0896, 64: 0.0932, 80: 0.022, 96: 0.0219, 112: 0.000912, 128: 0.000558, 160: 0.0247, 208: 0.0951, 256: 0.0293}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 6.31
    size: {512: 0.979, 1024: 0.00456, 2048: 0.00529, 4096: 0.00523, 8192: 0.00561, 16384: 0.000251}
    temporary: 1
  - name: large
    count: 0.0118
    size: {32768: 0.0854, 65536: 0.541, 131072: 0.192, 262144: 0.182}
    temporary: 1
  - name: lasting
    # fitted (lasting data, 2.3 MiB): to pause time per GB
    count: 7.4
    # fitted (its objects, 574 B mean): to all the figures together
    size: {24: 0.277, 32: 0.186, 48: 0.0666, 64: 0.0693, 80: 0.0163, 96: 0.0163, 160: 0.0184, 208: 0.0708, 256: 0.0218, 2048: 0.257}
    shape: tree
    # fitted (its lifetime, 35.6 MiB): to all the figures together
    lifetime: {9 requests: 1, 18 requests: 1, 27 requests: 1}
pools:
  - name: settled
    # fitted (live size, 45 MiB): to all the figures together
    size: 43800KiB
    # fitted (settled objects, 99.3 B mean): to all the figures together
    entry: {count: 41, size: {24: 0.358, 32: 0.241, 48: 0.0863, 64: 0.0898, 80: 0.0212, 96: 0.0211, 160: 0.0238, 208: 0.0916, 256: 0.0282, 1024: 0.0384}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00317
    evict: random
    loads: 16
    # guessed (stores, 1 a request): a JVM's log shows none
    stores: {young: 1}
