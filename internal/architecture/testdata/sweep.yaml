# Only the headers of its outputs matter. Models give the same tables on every host.
workloads: {name: small, requests: 2000, objects: {size: 64, count: 100}}
collectors: [model/serial, model/g1]
heaps: [16MiB, 32MiB]
cpus: 1
iterations: 2
