# Predicts DaCapo's published wall times, on a model of the machine that they were
# measured on. docs/dacapo.md holds the predictions against them.
name: dacapo
workloads:
  - h2-like
  - pmd-like
  - graphchi-like
  - biojava-like
  - h2o-like
  - petclinic-like
  - sunflow-like
  - jython-like
  - tomcat-like
  - lusearch-like
  - xalan-like
  - fop-like
collectors:
  - {use: model/g1, heaps: [2x, 3x, 4x, 5x, 6x, 7x, 8x, 9x, 10x]}
  - model/serial
  - model/parallel
  - model/shenandoah
  - model/zgc
heaps: 2x
heap_basis: minheap
# An AMD Ryzen 9 7950X, with two channels of DDR5-4800, and Temurin 21.
machine:
  cores: 16
  threads_per_core: 2
  speed: 1.4            # its 4.5 GHz, over the 3.2 GHz that the built-in calibration shows
  cache: 64MiB
  bandwidth: 76.8GB
  jdk: 21
# DaCapo times its tenth iteration. Serial takes some thirty cycles to forget what set-up promoted.
warmup: 3
iterations: 2
timeout: 5m
