# Five timelines of one thread's work, which show each generation of collector
# moving its cost to where pause time cannot see it.
name: tour
workloads:
  - name: tour
    description: One thread that churns a 24 MiB store
    requests: 3000
    threads: 1
    compute: 40000
    objects: {count: 2000, size: {32: 0.8, 256: 0.2}, refs: 2, shape: tree, temporary: 0.95}
    pools:
      - {name: store, size: 24MiB, entry: {count: 100, size: 48, refs: 2, shape: tree}, loads: 100}
      - {name: sessions, size: 8MiB, entry: {count: 4, size: 4KiB}, replace: 1, evict: fifo}
collectors:
  - {name: serial, use: model/serial, cpus: 1}
  - {name: serial-tight, use: model/serial, cpus: 1, heaps: 56MiB}
  - {name: parallel, use: model/parallel, adaptive: false}
  - {name: g1, use: model/g1}
  - {name: zgc, use: model/zgc}
heaps: 80MiB
cpus: 2
warmup: 1
iterations: 1
timeline: true
