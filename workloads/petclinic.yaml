# Allocation stress with the object sizes of DaCapo's spring (PetClinic). It spends a
# sixth of that program's time on a byte: petclinic-like is the one that behaves like it.
#
# The object sizes, the request and the live size follow the statistics that the
# DaCapo authors publish (Apache-2.0): a request allocates 2.18 MB in 30,700 objects,
# and the minimum heap is 45 MB on one thread and 55 MB on 32. DaCapo serves 8,192
# requests in an iteration; fewer keep an iteration near a second.
#
# DaCapo publishes no lifetimes or pointer counts. Those are choices, made so
# that 40 MiB stays live and a request holds a third of a MiB.
name: petclinic
description: Allocation stress over a large, stable live set, with the object sizes of DaCapo's spring
requests: 500
threads: cpus
compute: 20000
objects:
  - name: nodes
    count: 15350
    size: {24: 0.58, 32: 0.28, 64: 0.09, 96: 0.05}
    refs: 2
    shape: tree
    temporary: 0.85
  - name: text
    count: 15282
    size: {24: 0.168, 32: 0.282, 56: 0.216, 88: 0.016, 168: 0.019, 208: 0.233, 352: 0.066}
    temporary: 0.87
  - name: buffers
    count: 7
    size: {2024: 0.5, 6664: 0.5}
    temporary: 0.7
  - name: response
    count: 1
    size: 78kB
    temporary: 1
pools:
  - name: framework
    size: 36MiB
    entry: {count: 200, size: {24: 0.35, 32: 0.3, 64: 0.2, 208: 0.12, 1024: 0.03}, refs: 2, shape: tree}
    loads: 400
  - name: sessions
    size: 4MiB
    entry: {count: 50, size: 64, refs: 2, shape: tree}
    replace: 1
    evict: fifo
    loads: 100
    stores: {young: 10, old: 5, clear: 1, primitive: 20, swap: 2}
