# After tomcat of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
# Its time on one CPU does not tell its work, so its CPU time on all of them stands in.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 42 MiB: 580 pauses and 16.6 GiB allocated in 3.64 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 42MiB:
#   Figure                     Program     Workload    Error
#   Allocation rate            4.56 GiB/s  4.32 GiB/s  -5%
#   Process CPU per GB         1.07 s      1.06 s      -1%
#   Heap after a pause, low    18.5 MiB    14.6 MiB    -21%
#   Heap after a pause, usual  18.5 MiB    14.7 MiB    -21%
#   Pauses per GB              32.5        41.9        +29%
#   Pause time per GB          16.3 ms     30.1 ms     +85%
#   A usual pause              563 µs      718 µs      +28%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 192 MiB, as the program does in 41.1 ms.
name: "tomcat-like"
description: "A servlet container, fitted to the statistics of DaCapo's tomcat"
# guessed (requests, 3070 of 64 KiB): enough for several collections; not the program's requests
requests: 3070
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 47.8%): to allocation rate
serial: 0.478
minheap: 21MiB
# fitted (compute, 21000 rounds): to process CPU per GB
compute: 21000
# read (new objects, 75.5 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 47
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 802
    size: {24: 0.384, 32: 0.272, 48: 0.121, 64: 0.106, 80: 0.0644, 96: 0.0372, 112: 0.00535, 128: 0.00347, 160: 0.00558, 208: 0.00061, 256: 0.000759}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 4.08
    size: {512: 0.189, 1024: 0.206, 2048: 0.139, 4096: 0.143, 8192: 0.153, 16384: 0.169}
    temporary: 1
  - name: large
    count: 0.0939
    size: {32768: 0.197, 65536: 0.173, 131072: 0.628, 262144: 0.00187}
    temporary: 1
  - name: lasting
    # fitted (lasting data, 179 KiB): to all the figures together
    count: 8.13
    # fitted (its objects, 48 B mean): to all the figures together
    size: {24: 0.387, 32: 0.274, 48: 0.122, 64: 0.107, 80: 0.0648, 96: 0.0375, 1024: 0.00828}
    shape: tree
    # fitted (its lifetime, 29.4 MiB): to all the figures together
    lifetime: {7 requests: 1, 15 requests: 1, 22 requests: 1}
pools:
  - name: settled
    # fitted (live size, 13.1 MiB): to all the figures together
    size: 13200KiB
    # guessed (settled objects, 75.5 B mean): as large as new objects; this sets the density of pointers
    entry: {count: 54, size: {24: 0.376, 32: 0.266, 48: 0.118, 64: 0.104, 80: 0.063, 96: 0.0364, 1024: 0.0362}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00317
    evict: random
    loads: 16
    # guessed (stores, 1 a request): a JVM's log shows none
    stores: {young: 1}
