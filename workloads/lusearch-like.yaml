# After lusearch of the DaCapo benchmarks. It is fitted to statistics that the DaCapo
# authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote
# this file with the code of gcbench fit: make it again, and do not edit it.
#
# The evidence is one iteration on G1, with 32 hardware threads and a heap of 38 MiB: 2,259 pauses and 22.5 GiB allocated in 2.27 s.
# Each value was read from the evidence, fitted in trial runs, or guessed.
#
# The match, modelled in one fresh run on model/g1, with 32 CPUs and a heap of 38MiB:
#   Figure                     Program    Workload  Error
#   Allocation rate            9.9 GiB/s  10 GiB/s  +1%
#   Heap after a pause, low    16.5 MiB   17.8 MiB  +8%
#   Heap after a pause, usual  16.5 MiB   17.8 MiB  +8%
#   Pauses per GB              93.6       66.2      -29%
#   Pause time per GB          32.5 ms    31.2 ms   -4%
#   A usual pause              399 µs     472 µs    +18%
# The match, modelled in one fresh run on model/g1, with 1 CPU and a heap of 38MiB:
#   Figure              Program  Workload  Error
#   Process CPU per GB  992 ms   990 ms    +0%
#
# An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.
# On the program's runtime an iteration allocates 192 MiB, as the program does in 18.9 ms.
name: "lusearch-like"
description: "Text search, fitted to the statistics of DaCapo's lusearch"
# guessed (requests, 3070 of 64 KiB): enough for several collections; not the program's requests
requests: 3070
# read (threads, one on each CPU): as the program has
threads: cpus
# fitted (serial share, 5.57%): to allocation rate
serial: 0.0557
minheap: 19MiB
# fitted (compute, 40200 rounds): to process CPU per GB
compute: 40200
# read (new objects, 75.4 B mean): from the evidence, rounded
# guessed (shapes, trees): no log or profile shows shapes or loads
objects:
  - name: tiny
    count: 43
    size: 16
    shape: list
    temporary: 1
  - name: nodes
    count: 779
    size: {24: 0.49, 32: 0.159, 48: 0.16, 64: 0.0402, 80: 0.0698, 96: 0.0187, 112: 0.00309, 128: 0.0137, 160: 0.0361, 208: 0.0056, 256: 0.00306}
    shape: tree
    temporary: 0.97
  - name: buffers
    count: 9.4
    size: {512: 0.188, 1024: 0.487, 2048: 0.127, 4096: 0.192, 8192: 0.00494, 16384: 0.000712}
    temporary: 1
  - name: lasting
    # fitted (lasting data, 1.5 MiB): to all the figures together
    count: 25
    # fitted (its objects, 560 B mean): to all the figures together
    size: {24: 0.368, 32: 0.12, 48: 0.12, 64: 0.0302, 80: 0.0524, 96: 0.0141, 128: 0.0102, 160: 0.0271, 2048: 0.258}
    shape: tree
    # fitted (its lifetime, 7 MiB): to all the figures together
    lifetime: {2 requests: 1, 4 requests: 1, 5 requests: 1}
pools:
  - name: settled
    # fitted (live size, 13.7 MiB): to heap after a pause, low
    size: 12400KiB
    # guessed (settled objects, 75.4 B mean): as large as new objects; this sets the density of pointers
    entry: {count: 54, size: {24: 0.48, 32: 0.156, 48: 0.156, 64: 0.0393, 80: 0.0682, 96: 0.0183, 128: 0.0134, 160: 0.0353, 1024: 0.0335}, shape: tree}
    # guessed (their turnover, 0.02% of bytes): lifetimes explain what is promoted
    replace: 0.00318
    evict: random
    loads: 16
    # guessed (stores, 1 a request): a JVM's log shows none
    stores: {young: 1}
