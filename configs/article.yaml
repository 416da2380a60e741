# The experiment of the article that docs/article.md describes, on a model of its
# machine, with a thread on each of the 36 hardware threads. It needs no JDK.
#
# The article's text names heaps of 19 and 39 MB for xalan, and 202 and 405 MB
# for PetClinic. The others are our choice, by halving and doubling, and so is
# Serial. An MB is read as the JVM reads it, in binary.
name: article
workloads: [xalan-like, petclinic-like]
collectors: [model/serial, model/parallel, model/g1, model/zgc]
heaps:
  - {workload: xalan-like, heaps: [19MiB, 39MiB, 78MiB, 156MiB, 312MiB]}
  - {workload: petclinic-like, heaps: [101MiB, 202MiB, 405MiB, 810MiB, 1620MiB]}
# An Intel Xeon Gold 6354, with eight channels of DDR4-3200.
machine:
  cores: 18
  threads_per_core: 2
  speed: 0.94           # its 3.0 GHz, over the 3.2 GHz that the built-in calibration shows
  cache: 39MiB
  bandwidth: 204.8GB
warmup: 2
iterations: 5
timeout: 5m
