# What memory buys on HotSpot, beside Go. Needs a JDK, version 11 or later, with
# ZGC and Shenandoah. A collector that runs out of memory or time in a tight heap
# is a result. It takes about 20 minutes on two cores.
name: jvm
workloads: [xalan, petclinic]
collectors: [go, jvm/serial, jvm/parallel, jvm/g1, jvm/zgc, jvm/shenandoah]
heaps: [3x, 4x, 6x, 10x, 16x]
forks: 6
iterations: 3
warmup: 4   # for the JIT compiler
timeout: 30s
