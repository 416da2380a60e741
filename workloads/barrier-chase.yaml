name: barrier-chase
description: Follows references round a shuffled ring of a million nodes
requests: 150
threads: 1
loop: {operation: chase, count: 2000, slots: 1000000}
pools:
  # Something to mark, so that a forced cycle lasts.
  - {name: ballast, size: 4MiB, entry: {count: 1000, size: 32, shape: tree}}
