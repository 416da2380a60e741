package counters

import (
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// FromMemStats reads the fields of runtime.MemStats that end the text form of a heap profile.
func FromMemStats(text string) Reading {
	r := New(gclog.Go)
	for name, c := range map[string]Counter{"TotalAlloc": AllocatedBytes, "Mallocs": AllocatedObjects, "NextGC": HeapBytes, "NumGC": Cycles, "NumForcedGC": ForcedCycles} {
		_, rest, _ := strings.Cut(text, "\n# "+name+" = ")
		digits, _, _ := strings.Cut(rest, "\n")
		if n, err := strconv.ParseUint(strings.TrimSpace(digits), 10, 64); err == nil {
			r.Values[c] = float64(n)
		}
	}
	return r
}
