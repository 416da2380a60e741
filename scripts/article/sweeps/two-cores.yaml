# Observations 6 to 10 on a real JVM: configs/article.yaml on two cores, less the
# heaps in which two threads would hardly collect.
name: two-cores
workloads: [xalan-like, petclinic-like]
collectors: [jvm/serial, jvm/parallel, jvm/g1, jvm/zgc]
heaps:
  - {workload: xalan-like, heaps: [19MiB, 39MiB, 78MiB, 156MiB]}
  - {workload: petclinic-like, heaps: [202MiB, 405MiB, 810MiB]}
cpus: 2
forks: 3
warmup: 2
iterations: 2
