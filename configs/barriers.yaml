# What barriers cost: nanoseconds for one load or store, with the collector idle
# and with cycles forced. The JVM's baseline is Epsilon, which has no barriers,
# and Go's is its collector idle. Needs a JDK with ZGC and Shenandoah.
name: barriers
workloads:
  - barrier-chase
  - barrier-sum
  - barrier-reread
  - barrier-store-young
  - barrier-store-old
  - barrier-store-null
  - barrier-store-primitive
collectors:
  - go
  # Touching the heap first keeps page faults out of the price of an allocation.
  - {name: jvm/epsilon, use: jvm/epsilon, flags: &touch -XX:+AlwaysPreTouch}
  - {name: jvm/serial, use: jvm/serial, flags: *touch}
  - {name: jvm/g1, use: jvm/g1, flags: *touch}
  - {name: jvm/zgc, use: jvm/zgc, flags: *touch}
  - {name: jvm/shenandoah, use: jvm/shenandoah, flags: *touch}
heaps: 256MiB   # holds all that a fork allocates, as Epsilon needs
cpus: 2         # one for the loop, and one for the collector
vary:
  collect_every: [off, 2ms]
forks: 4
iterations: 3
warmup: 2
