name: barrier-sum
description: Sums an array of a million integers, which takes no barrier
requests: 10000
threads: 1
loop: {operation: sum, count: 10000, slots: 1000000}
pools:
  # Something to mark, so that a forced cycle lasts.
  - {name: ballast, size: 4MiB, entry: {count: 1000, size: 32, shape: tree}}
