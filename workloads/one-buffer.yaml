# The twin of many-small: the same live bytes and the same garbage.
name: one-buffer
description: 32 MiB live in one buffer with no pointers, which a cycle marks and never reads
requests: 4000
threads: cpus
objects:
  - count: 1000
    size: 128
    temporary: 1
pools:
  - name: buffer
    size: 32MiB
    entry: {count: 1, size: 32MiB, refs: 0}
    loads: 10
