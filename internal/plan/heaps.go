package plan

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
)

const (
	minHeapBytes = units.MiB
	minMultiple  = 0.1
	maxMultiple  = 10_000
	// MinBasisBytes keeps the multiples of a tiny live size above a runtime's own needs.
	MinBasisBytes = 4 * units.MiB
)

// Heap is an item of a sweep's heaps.
type Heap struct {
	// Size is written as in a file: 256MiB, 2x, gogc=200 or default.
	Size string
	// Workload is the only one that runs in this heap, or empty for all.
	Workload string

	multiple float64
	bytes    int64
	gogc     int
	// at is the item, and workloadAt the name of its workload.
	at, workloadAt *yamldoc.Node
}

func (h Heap) suits(workload string) bool {
	return h.Workload == "" || strings.EqualFold(h.Workload, workload)
}

func multipleHeap(multiple float64) Heap {
	return Heap{Size: strconv.FormatFloat(multiple, 'f', -1, 64) + "x", multiple: multiple}
}

// ParseHeap reads one heap.
func ParseHeap(text string) (Heap, error) {
	lower := strings.ReplaceAll(strings.ToLower(text), "×", "x")
	if lower == "default" {
		return Heap{Size: lower}, nil
	}
	if key, value, found := strings.Cut(lower, "="); found && strings.TrimSpace(key) == "gogc" {
		n, err := units.ParseCount(strings.TrimSpace(value))
		if err != nil || n < 1 || n > target.MaxGOGC {
			return Heap{}, fmt.Errorf("%q is out of range; give gogc a whole number from 1 to %d", text, target.MaxGOGC)
		}
		return Heap{Size: fmt.Sprint("gogc=", n), gogc: int(n)}, nil
	}
	if ends := typedRange().FindStringSubmatch(text); ends != nil {
		return Heap{}, fmt.Errorf("%q is a range; list its heaps, or in a sweep write {from: %s, to: %s, steps: 3}", text, ends[1], ends[2])
	}
	number, unit := units.Split(lower)
	if number == "" {
		return Heap{}, fmt.Errorf("%q is not a heap; write one such as 256MiB, 2x, gogc=200 or default", text)
	}
	if unit == "x" {
		n, err := units.ParseNumber(number)
		if err == nil && (n < minMultiple || n > maxMultiple) {
			err = fmt.Errorf("%s is out of range; give a multiple from %vx to %vx", text, minMultiple, maxMultiple)
		}
		return multipleHeap(n), err
	}
	bytes, err := units.ParseBytes(text)
	switch {
	case errors.Is(err, units.ErrNoUnit):
		err = fmt.Errorf("%[1]s has no unit; write %[1]sMiB for a size, or %[1]sx for a multiple of the live size", text)
	case err == nil && (bytes < minHeapBytes || bytes > program.MaxHeapBytes):
		err = fmt.Errorf("%s is out of range; give a size from %s to %s", text, units.Bytes(minHeapBytes), units.Bytes(program.MaxHeapBytes))
	}
	return Heap{Size: units.Tidy(text), bytes: bytes}, err
}

// typedRange matches such as 2x-4x and 64MiB..1GiB.
var typedRange = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([\d.]+ ?[xX×]|[\d.]+ ?[a-zA-Z]*[bB]) ?(?:-|–|\.\.|to) ?(\d.*)$`)
})

// ParseFixedHeap reads a heap that means the same for any workload: a size, or a GOGC.
func ParseFixedHeap(text string) (target.Heap, error) {
	h, err := ParseHeap(text)
	if err == nil && h.bytes == 0 && h.gogc == 0 {
		err = fmt.Errorf("%s depends on the workload or the runtime; write a size such as 256MiB, or gogc=200", text)
	}
	return target.Heap{LimitBytes: h.bytes, GOGC: h.gogc}, err
}

// heapsOf returns the heaps in which a workload runs on a collector.
func (s *Draft) heapsOf(workload string, isOwn bool, c configured) (heaps []Heap) {
	if c.heaps != nil {
		return slices.DeleteFunc(slices.Clone(c.heaps), func(h Heap) bool { return !h.suits(workload) })
	}
	multiples := []float64{1.5, 2, 3, 4, 6}
	if isOwn {
		// These begin with what the program runs with today, and leave out 1.5x, since its live size varies from run to run.
		multiples = []float64{2, 4, 8}
		heaps = []Heap{{Size: "default", at: s.root}}
	}
	for _, multiple := range multiples {
		h := multipleHeap(multiple)
		h.at = s.root
		heaps = append(heaps, h)
	}
	return heaps
}

// checkHeaps refuses a list that names a workload which the sweep lacks, or has nothing for one of the sweep's.
func (s *Draft) checkHeaps(heaps []Heap, list *yamldoc.Node) {
	var names []string
	for _, src := range s.sources {
		names = append(names, src.name)
	}
	for _, h := range heaps {
		if h.Workload != "" && !slices.ContainsFunc(names, h.suits) {
			s.failf(h.workloadAt, "%s", suggest.Unknown("workload", h.Workload, names))
		}
	}
	for _, name := range names {
		if s.err() == nil && len(heaps) > 0 && !slices.ContainsFunc(heaps, func(h Heap) bool { return h.suits(name) }) {
			s.failf(list, "none of these heaps is for %s; add one, such as {workload: %[1]s, heaps: 2x}", name)
		}
	}
}
