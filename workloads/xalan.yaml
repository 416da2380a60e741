# Allocation stress with the object sizes of DaCapo's xalan. It spends a quarter
# of that program's time on a byte: xalan-like is the one that behaves like it.
#
# The object sizes and the live size follow the statistics that the DaCapo authors
# publish (Apache-2.0): 107 bytes to an object, with 1.1% of the objects holding
# 65% of the bytes, and a minimum heap of 5 MB on one thread and 13 MB on 32.
#
# DaCapo publishes no lifetimes, pointer counts or requests for xalan. Those are
# choices, made so that 4 MiB stays live and a request holds a quarter of a MiB.
name: xalan
description: Allocation stress over a small live set, with the object sizes of DaCapo's xalan
requests: 400
threads: cpus
compute: 100000
objects:
  - name: nodes
    count: 5500
    size: {24: 0.23, 32: 0.43, 48: 0.19, 64: 0.02, 96: 0.08, 128: 0.05}
    refs: 2
    shape: tree
    temporary: 0.75
  - name: text
    count: 4390
    size: {24: 0.853, 32: 0.125, 208: 0.003, 408: 0.003, 560: 0.016}
    temporary: 0.9
  - name: buffers
    count: 110
    size: {1864: 0.691, 8144: 0.090, 19680: 0.219}
    temporary: 0.72
pools:
  - name: stylesheets
    size: 4MiB
    entry: {count: 100, size: {24: 0.5, 32: 0.3, 48: 0.15, 560: 0.05}, refs: 2, shape: tree}
    loads: 500
    stores: {young: 4, old: 2, clear: 1, primitive: 10, swap: 1}
