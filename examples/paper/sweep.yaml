# The measurements of the example paper. They take about a minute, and need no JDK.
name: paper
workloads: [xalan-like, lusearch-like]
collectors: [go, model/go, model/serial, model/g1]
calibration: host
heaps: [2x, 3x, 4x, 6x]
forks: 4
iterations: 2
warmup: 1
