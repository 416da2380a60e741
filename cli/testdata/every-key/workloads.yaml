# Between them, these documents and those of sweeps.yaml use every key.
name: w
description: Every key
requests: 10
threads: 1
compute: 10
rate: 500/s
minheap: 8MiB
compiled_methods: 5000
unpolled: {rounds: 10, every: 2}
loop: {operation: chase, count: 10, slots: 10}
collect_every: 2ms
objects: [{name: a, count: 1, size: {24: 1, 1KiB: 1}, refs: 2, shape: tree, temporary: 0.5}]
---
name: w
requests: 10
pools:
  name: p
  size: 1MiB
  entry: {count: 1, size: 64, refs: 1, shape: list}
  replace: 0.5
  evict: zipf
  loads: 1
  stores: {young: 1, old: 1, clear: 1, primitive: 1, swap: 1}
---
{name: w, requests: 10, compute: 10, serial: 0.5, wait: 1ms, rate: 500/s, arrivals: poisson, objects: {count: 0.5, size: 64, lifetime: {0: 1, 1MiB: 1, 3 requests: 1}}}
---
name: w
requests: 10
kinds: [{name: a, weight: 2, compute: 10, wait: 1ms, objects: {size: 64}}, {name: b}]
phases: [{name: one, share: 0.5, restart: true}, {name: two, share: 0.5, weights: {b: 0}}]
---
name: server
description: A server
dir: .
env: {LANG: C}
prepare: [touch, x]
cleanup: [rm, x]
live: 4MiB
minheap: 8MiB
command: [./server, -v]
build: make
runtime: go
ready: listening
load: ./load
latency: 'p99 (\S+)'
latency_unit: ms
work: '(\d+) requests in'
---
{name: batch, command: ./batch, iteration_start: begin, iteration_end: end}
---
{name: parse, gotest: go/parser, bench: Parse, benchtime: 100x}
