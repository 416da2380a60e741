package host

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"k8s.io/utils/cpuset"
)

// maxCPU is the highest CPU number that an affinity mask holds.
const maxCPU = 1023

// ParseCPUs reads a list such as "2-5,8", as taskset and the kernel write them.
func ParseCPUs(text string) ([]int, error) {
	var cpus []int
	for part := range strings.SplitSeq(strings.NewReplacer("–", "-", ";", ",").Replace(text), ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(strings.TrimSpace(from))
		last, lastErr := strconv.Atoi(strings.TrimSpace(to))
		if firstErr != nil || lastErr != nil || first > last || last > maxCPU {
			return nil, fmt.Errorf("%q is not a list of CPUs from 0 to %d; write one such as 2-5,8", text, maxCPU)
		}
		for cpu := first; cpu <= last; cpu++ {
			cpus = append(cpus, cpu)
		}
		slices.Sort(cpus)
		cpus = slices.Compact(cpus)
	}
	return cpus, nil
}

// FormatCPUs writes a list as ParseCPUs reads it.
func FormatCPUs(cpus []int) string { return cpuset.New(cpus...).String() }

func readText(root fs.FS, path string) string {
	data, _ := fs.ReadFile(root, path) // a file that is not there reads as unknown
	return strings.TrimSpace(string(data))
}

func readCores(root fs.FS, cpus []int) map[int]int {
	coreOf := map[int]int{}
	for _, cpu := range cpus {
		coreOf[cpu] = cpu
		if siblings, err := ParseCPUs(readText(root, fmt.Sprintf("sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu))); err == nil {
			coreOf[cpu] = siblings[0]
		}
	}
	return coreOf
}

// Choose picks count CPUs from a sorted pool: one from each physical core
// before any core's second thread, and from the top, since interrupts favour CPU 0.
func (m Machine) Choose(count int, pool []int) []int {
	rank, taken := map[int]int{}, map[int]int{}
	for _, cpu := range pool {
		rank[cpu] = taken[m.coreOf[cpu]]
		taken[m.coreOf[cpu]]++
	}
	order := slices.Clone(pool)
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(rank[a]-rank[b], b-a) })
	return slices.Sorted(slices.Values(order[:min(count, len(order))]))
}

// Spare returns the allowed CPUs that disturb those in use least: those on
// other cores, or else any others, or else all.
func (m Machine) Spare(inUse []int) []int {
	sameCPU := func(cpu int) bool { return slices.Contains(inUse, cpu) }
	sameCore := func(cpu int) bool {
		return slices.ContainsFunc(inUse, func(used int) bool { return m.coreOf[used] == m.coreOf[cpu] })
	}
	for _, disturbs := range []func(int) bool{sameCore, sameCPU} {
		if spare := slices.DeleteFunc(slices.Clone(m.Allowed), disturbs); len(spare) > 0 {
			return spare
		}
	}
	return m.Allowed
}
