name: tasks
description: 100,000 tasks that each allocate 100 kB and keep nothing
requests: 100000
threads: cpus
objects:
  - count: 1
    size: 100kB
