width: column
labels:
  go: Go
  model/go: Go (model)
  model/serial: Serial (model)
  model/g1: G1 (model)
  workload: Workload
  collector: Collector
  heap: Heap
figures:
  - {name: share, x: heap, y: gc_share, series: collector, panels: workload}
  - name: cpu
    width: page
    x: heap
    y: process_cpu_s
    series: collector
    panels: workload
    relative_to: {heap: 6x}
    geomean: true
tables:
  - {name: cost, rows: collector, columns: workload, value: gc_cpu_s, where: {heap: 3x}}
  - name: saving
    rows: heap
    columns: workload
    value: process_cpu_s
    where: {collector: go}
    relative_to: 2x
    geomean: true
