# Observation 5: requests that each allocate about as much as the smaller heap
# holds. It is run again with a jvm/ collector.
name: frequent
workloads:
  - name: churn
    requests: 100
    threads: 2
    compute: 200000
    objects: {count: 16000, size: 512, temporary: 0.999}
collectors: model/serial
heaps: [8MiB, 128MiB]
cpus: 2
forks: 3
warmup: 2
iterations: 3
