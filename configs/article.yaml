# The experiment of the article that docs/article.md describes, on 36 modelled
# cores with a thread on each. It needs no JDK.
#
# The article's text names heaps of 19 and 39 MB for xalan, and 202 and 405 MB
# for PetClinic. The others are our choice, by halving and doubling, and so is
# Serial. An MB is read as the JVM reads it, in binary.
name: article
workloads: [xalan, petclinic]
collectors: [model/serial, model/parallel, model/g1, model/zgc]
heaps:
  - {workload: xalan, heaps: [19MiB, 39MiB, 78MiB, 156MiB, 312MiB]}
  - {workload: petclinic, heaps: [101MiB, 202MiB, 405MiB, 810MiB, 1620MiB]}
cpus: 36
# Thirty for each thread, which is several cycles in the largest heap.
vary: {requests: 1080}
warmup: 1
iterations: 2
timeout: 5m
