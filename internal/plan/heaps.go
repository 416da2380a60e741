package plan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/workloads"
)

const (
	minHeapBytes = units.MiB
	minMultiple  = 0.1
	maxMultiple  = 10_000
	maxSteps     = 100
	// MinBasisBytes keeps the multiples of a tiny live size above a runtime's own needs.
	MinBasisBytes = 4 * units.MiB
)

// The keys of the two items of heaps that are maps.
var (
	rangeKeys         = []string{"from", "to", "steps"}
	workloadHeapsKeys = []string{"workload", "heaps"}
)

// heap is an item of heaps. With no field but label set, it is "default".
type heap struct {
	label    string
	multiple float64
	bytes    int64
	gogc     int
	at       *yamldoc.Node
	// workload is the only one that runs in this heap, or empty for all.
	workload string
}

func (h heap) suits(workload string) bool {
	return h.workload == "" || strings.EqualFold(h.workload, workload)
}

func heapsOf(workload string, heaps []heap) []heap {
	return slices.DeleteFunc(slices.Clone(heaps), func(h heap) bool { return !h.suits(workload) })
}

func multipleHeap(multiple float64) heap {
	return heap{label: strconv.FormatFloat(multiple, 'f', -1, 64) + "x", multiple: multiple}
}

func defaultHeaps(at *yamldoc.Node) []heap { return multipleHeaps(at, 1.5, 2, 3, 4, 6) }

// defaultOwnHeaps begin with what the program runs with today. They leave out
// 1.5x, since a real program's live size varies from run to run.
func defaultOwnHeaps(at *yamldoc.Node) []heap {
	return append([]heap{{label: "default", at: at}}, multipleHeaps(at, 2, 4, 8)...)
}

func multipleHeaps(at *yamldoc.Node, multiples ...float64) []heap {
	var heaps []heap
	for _, multiple := range multiples {
		h := multipleHeap(multiple)
		h.at = at
		heaps = append(heaps, h)
	}
	return heaps
}

// usualCase spells units one way, so that 64mib and 64MiB are one cell.
var usualCase = map[string]string{
	"b": "B", "kb": "kB", "mb": "MB", "gb": "GB", "tb": "TB", "kib": "KiB", "mib": "MiB", "gib": "GiB", "tib": "TiB",
	"ki": "Ki", "mi": "Mi", "gi": "Gi", "ti": "Ti",
}

// tidy writes a number with a unit in the usual way, and leaves other text alone.
func tidy(text string) string {
	number, unit := units.Split(text)
	n, err := units.ParseNumber(number)
	if err != nil {
		return text
	}
	return strconv.FormatFloat(n, 'f', -1, 64) + cmp.Or(usualCase[unit], unit)
}

func parseHeap(text string) (heap, error) {
	lower := strings.ReplaceAll(strings.ToLower(text), "×", "x")
	if lower == "default" {
		return heap{label: lower}, nil
	}
	if key, value, found := strings.Cut(lower, "="); found && strings.TrimSpace(key) == "gogc" {
		n, err := units.ParseCount(strings.TrimSpace(value))
		if err != nil || n < 1 || n > target.MaxGOGC {
			return heap{}, fmt.Errorf("%q is out of range; give gogc a whole number from 1 to %d", text, target.MaxGOGC)
		}
		return heap{label: fmt.Sprint("gogc=", n), gogc: int(n)}, nil
	}
	number, unit := units.Split(lower)
	if number == "" {
		return heap{}, fmt.Errorf("%q is not a heap; write one such as 256MiB, 2x, gogc=200 or default", text)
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
	case err == nil && (bytes < minHeapBytes || bytes > workloads.MaxHeapBytes):
		err = fmt.Errorf("%s is out of range; give a size from %s to %s", text, units.Bytes(minHeapBytes), units.Bytes(workloads.MaxHeapBytes))
	}
	return heap{label: tidy(text), bytes: bytes}, err
}

func (s *sweep) decodeHeaps(n *yamldoc.Node, fallback []heap) []heap {
	if n == nil {
		return fallback
	}
	before := s.Failures()
	var heaps []heap
	for _, item := range s.List(n, maxListItems) {
		if item.Get("workload") == nil && item.Get("heaps") == nil {
			heaps = s.addHeaps(heaps, item, "")
			continue
		}
		s.Map(item, workloadHeapsKeys...)
		workload := yamldoc.Parsed(&s.Decoder, s.Need(item, "workload", "xalan"), "", s.workloadNamed)
		for _, inner := range s.List(s.Need(item, "heaps", "[2x, 64MiB]"), maxListItems) {
			if workload != "" {
				heaps = s.addHeaps(heaps, inner, workload)
			}
		}
	}
	for _, name := range s.workloadNames {
		if s.Failures() == before && len(heaps) > 0 && len(heapsOf(name, heaps)) == 0 {
			s.Failf(n, "none of these heaps is for %s; add one, such as {workload: %[1]s, heaps: 2x}", name)
		}
	}
	return heaps
}

func (s *sweep) workloadNamed(text string) (string, error) {
	for _, name := range s.workloadNames {
		if strings.EqualFold(name, text) {
			return name, nil
		}
	}
	return "", errors.New(suggest.Unknown("workload", text, s.workloadNames))
}

// addHeaps appends a heap or a range, for one workload or for all.
func (s *sweep) addHeaps(heaps []heap, item *yamldoc.Node, workload string) []heap {
	var some []heap
	if item.Kind == yamldoc.Map {
		some = s.decodeRange(item)
	} else if h := yamldoc.Parsed(&s.Decoder, item, heap{}, parseHeap); h.label != "" {
		some = []heap{h}
	}
	for _, h := range some {
		if slices.ContainsFunc(heaps, func(other heap) bool { return other.label == h.label && (workload == "" || other.suits(workload)) }) {
			s.Failf(item, "the heap %s comes twice; remove one, or use fewer steps", h.label)
		}
		h.at, h.workload = item, workload
		heaps = append(heaps, h)
	}
	return heaps
}

// decodeRange spaces heaps by equal ratios, which puts more of them where the cost changes fastest.
func (s *sweep) decodeRange(n *yamldoc.Node) []heap {
	before := s.Failures()
	s.Map(n, rangeKeys...)
	from := yamldoc.Parsed(&s.Decoder, s.Need(n, "from", "1.2x"), heap{}, parseHeap)
	to := yamldoc.Parsed(&s.Decoder, s.Need(n, "to", "6x"), heap{}, parseHeap)
	steps := s.Int(s.Need(n, "steps", "8"), 2, 2, maxSteps)
	if s.Failures() > before {
		return nil
	}
	first, last, unit := from.multiple, to.multiple, "x"
	if first == 0 {
		first, last, unit = float64(from.bytes)/units.MiB, float64(to.bytes)/units.MiB, "MiB"
	}
	if first == 0 || last <= first {
		s.Failf(n, "from and to must both be sizes or both be multiples, with from the smaller")
		return nil
	}
	heaps := []heap{from}
	for i := 1; i < steps-1; i++ {
		size := first * math.Pow(last/first, float64(i)/float64(steps-1))
		h, err := parseHeap(units.Digits(size, 3) + unit)
		if err != nil {
			s.Failf(n, "%v", err)
		}
		heaps = append(heaps, h)
	}
	return append(heaps, to)
}
