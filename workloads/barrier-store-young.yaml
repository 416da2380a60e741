name: barrier-store-young
description: Stores a new object into an old array
requests: 500
threads: 1
loop: {operation: store_young, count: 2000, slots: 1000000}
pools:
  # Something to mark, so that a forced cycle lasts.
  - {name: ballast, size: 4MiB, entry: {count: 1000, size: 32, shape: tree}}
