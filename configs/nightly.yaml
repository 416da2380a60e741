# The nightly gate's sweep. It is small and has many forks: each further cell
# makes a change in any one of them harder to show.
name: nightly
workloads: [xalan, petclinic]
collectors: go
heaps: [3x, 5x, 8x]
# Runs are matched by their cells, so the count is stated, and not left to the host.
cpus: 2
forks: 10
iterations: 3
warmup: 1
