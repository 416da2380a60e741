# yaml-language-server: $schema=.gcbench/sweep.schema.json
#
# A sweep says what to run: each workload, on each collector, in each heap.
#   gcbench check sweep.yaml   prints the plan, or each mistake with its line
#   gcbench run sweep.yaml     runs it, and writes a report under runs/
# Only workloads is required.
name: first

workloads:
  - workload.yaml          # a path from this file
  # - petclinic-like       # a built-in one; 'gcbench list' names them
  # Your own Go or Java program, unchanged. It runs on the real collectors of its
  # runtime. No shell reads the command, and dir is a path from this file.
  # - {name: app, build: [go, build, -o, app, .], command: [./app, input.txt], dir: .}
  # - {name: service, command: [java, -jar, app.jar], env: {LANG: C}}
  # The benchmarks of a Go package.
  # - {name: parse, gotest: go/parser, bench: ParseOnly}

collectors:
  - go                     # measured on the real Go runtime
  - model/serial           # modelled: a simulation, whose figures are marked so
  # - jvm/g1               # measured on a real JVM; needs a JDK
  # A variant has a name and options. 'gcbench list model/g1' shows the options.
  # - {name: g1-big, use: model/g1, pause_goal: 50ms, cpus: 36}

# 2x is twice the workload's live size. A heap may also be a size (256MiB), a GOGC
# (gogc=200), the runtime's own choice (default), or {from: 2x, to: 8x, steps: 5}.
heaps: [2x, 4x, 8x]

# These are small, for a first look. Remove them for figures that you will quote.
forks: 3                   # fresh processes for each cell; more narrow the intervals (default 6)
iterations: 2              # measured in each fork (default 5)
warmup: 1                  # iterations before those (default auto: until the cost settles)

# cpus: [1, all]           # counts of CPUs to sweep (default all)
# vary:                    # any workload key or collector option, as one more axis
#   pools.sessions.size: [8MiB, 32MiB]
# seed: 2                  # keys the workloads' randomness (default 1)
# timeout: 5m              # for one fork (default 2m)
# profile: true            # keep a CPU profile of each Go fork
# timeline: true           # draw what each modelled core did
