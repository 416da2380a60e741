# Each collector in two heaps, whose ratio turns must not change.
workloads:
  name: trees
  requests: 1500
  compute: 50000
  objects: {count: 2000, size: 48, shape: tree}
  pools: {size: 16MiB, entry: {count: 100, size: 64, shape: tree}, replace: 2}
collectors: [go, jvm/serial, jvm/parallel, jvm/g1, jvm/zgc, jvm/shenandoah]
heaps: [4x, 8x]
iterations: 2
warmup: 2
