name: barrier-reread
description: Loads one reference again and again, which is the least that a load barrier costs
requests: 8000
threads: 1
loop: {operation: reread, count: 10000}
pools:
  # Something to mark, so that a forced cycle lasts.
  - {name: ballast, size: 4MiB, entry: {count: 1000, size: 32, shape: tree}}
