# The twin of one-buffer: the same live bytes and the same garbage.
name: many-small
description: 32 MiB live in a million small linked objects, all of which each cycle must trace
requests: 4000
threads: cpus
objects:
  - count: 1000
    size: 128
    temporary: 1
pools:
  - name: graph
    size: 32MiB
    entry: {count: 1000, size: 32, refs: 2, shape: tree}
    loads: 10
