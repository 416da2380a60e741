package host

import (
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
