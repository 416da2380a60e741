# A first look in a few seconds. Three short forks give wide intervals.
name: quick
workloads: xalan
collectors: [go, model/go, model/serial]
heaps: [3x, 5x, 8x]
forks: 3
iterations: 2
warmup: 1
