# Every modelled collector on 36 cores, whatever this machine has.
name: cores
workloads: [xalan, petclinic]
collectors:
  - model/serial
  - model/parallel
  - model/cms
  - model/g1
  - model/zgc
  - model/shenandoah
  - model/go
  - model/refcount
  - model/manual
  - model/none
heaps: [1.6x, 2x, 2.5x, 3x, 4x, 6x]
cpus: 36
warmup: 1
iterations: 2
