# What memory buys: Go's collector and three models, from a tight heap to a roomy one.
# The first two workloads behave like DaCapo's programs. The other two only stress the allocator.
name: sweep
workloads: [xalan-like, petclinic-like, xalan, petclinic]
collectors: [go, model/go, model/serial, model/parallel]
calibration: host
heaps: [2.5x, 3x, 3.5x, 4x, 5x]
forks: 6
iterations: 3
warmup: 1
