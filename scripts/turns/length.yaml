# Two short forks, of which the second does 5% more work.
workloads:
  name: trees
  requests: 600
  threads: 1
  compute: 50000
  objects: {count: 2000, size: 48, shape: tree}
  pools: {size: 8MiB, entry: {count: 100, size: 64, shape: tree}, replace: 2}
vary: {requests: [600, 630]}
heaps: default
iterations: 2
warmup: 1
