name: cache
description: A large, mostly idle cache behind light requests
requests: 30000
threads: cpus
compute: 2000
objects:
  - count: 200
    size: {32: 0.6, 64: 0.3, 1024: 0.1}
    refs: 1
    shape: list
    temporary: 0.8
pools:
  - name: entries
    size: 128MiB
    entry: {count: 8, size: {48: 0.75, 256: 0.25}, refs: 2, shape: tree}
    replace: 0.2
    evict: zipf
    loads: 20
    stores: {young: 1, primitive: 2}
