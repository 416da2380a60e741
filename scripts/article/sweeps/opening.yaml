# Observations 1 to 4: one thread on two cores. The workload is that of the tour,
# as the article does not describe its own. It is run again with jvm/ collectors.
name: opening
workloads:
  - name: store
    requests: 3000
    threads: 1
    compute: 40000
    objects: {count: 2000, size: {32: 0.8, 256: 0.2}, refs: 2, shape: tree, temporary: 0.95}
    pools:
      - {name: store, size: 24MiB, entry: {count: 100, size: 48, refs: 2, shape: tree}, loads: 100}
      - {name: sessions, size: 8MiB, entry: {count: 4, size: 4KiB}, replace: 1, evict: fifo}
collectors:
  - {use: model/serial, heaps: [80MiB, 160MiB, 320MiB]}
  - model/parallel
  - model/g1
  - {use: model/zgc, heaps: [80MiB, 320MiB]}
heaps: 80MiB
cpus: 2
forks: 3
warmup: 2
iterations: 3
