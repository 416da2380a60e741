package host

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// place is where a CPU lies. What the kernel does not say is 0, and so the same for all.
type place struct {
	// core is the first hardware thread of its physical core.
	core         int
	socket, node int
	// tier is 0 for the fastest kind of core, and higher for efficiency cores.
	tier int
}

// capacityStep is the part of the fastest core's capacity that makes a tier.
// Cores of one design differ by a few percent, in how far they boost.
const capacityStep = 0.2

func readTopology(root fs.FS, cpus []int) map[int]place {
	list := func(file string) []int {
		listed, _ := ParseCPUs(readText(root, file)) // a file that is not there lists none
		return listed
	}
	number := func(cpu int, file string) int {
		n, _ := strconv.Atoi(readText(root, fmt.Sprintf("sys/devices/system/cpu/cpu%d/%s", cpu, file))) // and holds 0
		return n
	}
	nodeOf := map[int]int{}
	nodes, _ := fs.Glob(root, "sys/devices/system/node/node*/cpulist") // the pattern is sound
	for _, file := range nodes {
		node, _ := strconv.Atoi(strings.TrimPrefix(path.Base(path.Dir(file)), "node")) // the kernel named it
		for _, cpu := range list(file) {
			nodeOf[cpu] = node
		}
	}
	capacities := map[int]int{}
	fastest := 0
	for _, cpu := range cpus {
		capacities[cpu] = number(cpu, "cpu_capacity")
		fastest = max(fastest, capacities[cpu])
	}
	// Intel's hybrid processors often state no capacities, but their efficiency cores have counters of their own.
	atoms := list("sys/devices/cpu_atom/cpus")
	places := map[int]place{}
	for _, cpu := range cpus {
		p := place{core: cpu, socket: number(cpu, "topology/physical_package_id"), node: nodeOf[cpu]}
		if siblings := list(fmt.Sprintf("sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu)); len(siblings) > 0 {
			p.core = siblings[0]
		}
		if capacity := capacities[cpu]; capacity > 0 {
			p.tier = int((1 - float64(capacity)/float64(fastest)) / capacityStep)
		}
		if slices.Contains(atoms, cpu) {
			p.tier = max(p.tier, 1)
		}
		places[cpu] = p
	}
	return places
}

// Choose picks count CPUs from a sorted pool: one from each physical core before any core's
// second thread, fast cores before efficiency cores, and one NUMA node and socket before the next.
// It works from the top, since interrupts favour CPU 0. A larger count keeps a smaller one's CPUs.
func (m Machine) Choose(count int, pool []int) []int {
	// A group is the cores of one tier in a socket, or in one node of it.
	type group struct{ tier, socket, node int }
	const anyNode = -1
	socketOf := func(p place) group { return group{p.tier, p.socket, anyNode} }
	nodeOf := func(p place) group { return group{p.tier, p.socket, p.node} }
	thread := map[int]int{}
	taken := map[int]int{}
	cores := map[group]int{}
	for _, cpu := range pool {
		p := m.places[cpu]
		thread[cpu] = taken[p.core]
		taken[p.core]++
		if thread[cpu] == 0 {
			cores[socketOf(p)]++
			cores[nodeOf(p)]++
		}
	}
	order := slices.Clone(pool)
	slices.SortFunc(order, func(a, b int) int {
		p, q := m.places[a], m.places[b]
		return cmp.Or(
			thread[a]-thread[b],
			p.tier-q.tier,
			cores[socketOf(q)]-cores[socketOf(p)],
			q.socket-p.socket,
			cores[nodeOf(q)]-cores[nodeOf(p)],
			q.node-p.node,
			b-a,
		)
	})
	return slices.Sorted(slices.Values(order[:min(count, len(order))]))
}

// Spare returns the allowed CPUs that disturb those in use least: those on
// other cores, or else any others, or else all.
func (m Machine) Spare(inUse []int) []int {
	sameCPU := func(cpu int) bool { return slices.Contains(inUse, cpu) }
	sameCore := func(cpu int) bool {
		return slices.ContainsFunc(inUse, func(used int) bool { return m.places[used].core == m.places[cpu].core })
	}
	for _, disturbs := range []func(int) bool{sameCore, sameCPU} {
		if spare := slices.DeleteFunc(slices.Clone(m.Allowed), disturbs); len(spare) > 0 {
			return spare
		}
	}
	return m.Allowed
}

// alikeCores returns how many CPUs Choose gives before it reaches one that differs from the first, and how that differs.
func (m Machine) alikeCores() (count int, difference string) {
	var first place
	for count = range len(m.Allowed) {
		for i, cpu := range m.Choose(count+1, m.Allowed) {
			p := m.places[cpu]
			switch {
			case i == 0:
				first = p
			case p.tier != first.tier:
				return count, "are slower efficiency cores"
			case p.socket != first.socket:
				return count, "lie in another socket"
			case p.node != first.node:
				return count, "lie in another NUMA node"
			}
		}
	}
	return len(m.Allowed), ""
}
