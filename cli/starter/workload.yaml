# yaml-language-server: $schema=.gcbench/workload.schema.json
#
# A workload says what a program allocates and keeps. It runs unchanged on Go, on a
# JVM and in the model.
#   gcbench check workload.yaml   prints its live size and its real objects
#   gcbench fit gc.log            writes one from the GC log of a real program
name: shop
description: A web shop with a session cache

requests: 2000             # in one iteration; enough for several collections in the largest heap
threads: 2                 # that share them; cpus means one for each CPU
compute: 20000             # rounds of arithmetic in each request, which allocate nothing
# rate: 5000/s             # arrivals at this rate (default back to back)
# arrivals: poisson        # at random times (default even)
# wait: 2ms                # each request blocks, as for I/O, while it holds its objects
# serial: 0.1              # the share of the compute that runs under one lock

# What each request allocates.
objects:
  - count: 1000
    size: {32: 0.6, 128: 0.3, 1KiB: 0.1}   # one size, or sizes with weights
    refs: 2                # pointer fields in each object; with 0, there is nothing to trace
    shape: tree            # flat, list, tree or cycle
    temporary: 0.9         # the share that dies at once; the rest lives until the request ends
    # In place of temporary: how much the workload allocates before an object dies, with weights.
    # lifetime: {0: 0.9, 4MiB: 0.08, 64MiB: 0.02}

# What outlives a request. Pools are most of the live size.
pools:
  - name: sessions
    size: 8MiB
    entry: {count: 50, size: 64, refs: 2, shape: tree}
    replace: 0.5           # entries replaced in each request, which sets their lifetime
    evict: fifo            # fifo, random, zipf, or never for a leak
    loads: 200             # references read in each request
    stores: {young: 10, old: 5}   # references written in each request, by the age of their target
