# The live size never settles, so a sweep needs absolute heaps and a fixed warm-up.
name: leak
description: A service whose live set grows by 4 MiB in every iteration
requests: 4000
threads: cpus
compute: 2000
objects:
  - count: 1000
    size: {32: 0.7, 128: 0.3}
    refs: 2
    shape: tree
    temporary: 0.9
pools:
  - name: listeners
    size: 4MiB
    entry: {count: 16, size: 64, refs: 2, shape: list}
    replace: 1
    evict: never
    loads: 10
