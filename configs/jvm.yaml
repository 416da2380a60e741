# What memory buys on HotSpot, beside Go. Needs a JDK, version 11 or later, with
# ZGC and Shenandoah. ZGC runs out of memory in the tightest heaps: that is a result.
name: jvm
workloads: [xalan, petclinic]
collectors: [go, jvm/serial, jvm/parallel, jvm/g1, jvm/zgc, jvm/shenandoah]
heaps: [2x, 3x, 5x, 8x, 16x]
forks: 6
iterations: 3
warmup: 4   # for the JIT compiler
timeout: 1m
