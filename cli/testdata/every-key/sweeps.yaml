# The test adds a sweep for each option of each collector.
name: s
workloads: small.yaml
collectors: model/serial
heaps: 64MiB
heap_basis: live
cpus: 1
pin: 0-1
forks: 2
model_forks: 1
iterations: 1
warmup: 1
seed: 1
timeout: 1m
profile: false
timeline: false
schedule: turns
calibration: built-in
machine: {cores: 2, threads_per_core: 2, shared_throughput: 1.2, speed: 0.5, bandwidth: 50GB, cache: 32MiB, wake: 4us, jdk: 21}
---
workloads: small.yaml
collectors: [{name: g, use: model/go, cpus: [1, all], heaps: [gogc=200, default]}]
heaps: [{from: 2x, to: 4x, steps: 2}, {workload: small, heaps: 64MiB}]
forks: auto
precision: 2%
budget: 1m
vary: {requests: 5}
