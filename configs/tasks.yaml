# The usual sample of per-iteration GC accounting, on a JVM as it comes. One fork
# prints each iteration's GC cores, process cores and GC's share.
name: tasks
workloads: tasks
collectors: jvm/g1
heaps: default
forks: 1
iterations: 10
warmup: 0
