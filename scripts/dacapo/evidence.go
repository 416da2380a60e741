package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/tools/fit"
)

// A row holds a line's text and numbers by their columns.
type row struct {
	text    map[string]string
	numbers map[string]float64
}

// readTable reads a file of tab-separated values, in which the columns that are named hold numbers. An empty one is 0.
func readTable(path string, numbers ...string) (rows []row, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := csv.NewReader(textfile.Decode(file))
	reader.Comma = '\t'
	lines, err := reader.ReadAll()
	if err == nil && len(lines) < 2 {
		err = errors.New("it has no rows")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: not a table with a header and rows (%w); copy it again", path, err)
	}
	for i, line := range lines[1:] {
		r := row{map[string]string{}, map[string]float64{}}
		for column, name := range lines[0] {
			r.text[name] = line[column]
		}
		for _, name := range numbers {
			text, found := r.text[name]
			if text != "" || !found {
				r.numbers[name], err = strconv.ParseFloat(text, 64)
			}
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %s is missing, or is no number; copy the file again", path, i+2, name)
			}
		}
		rows = append(rows, r)
	}
	return rows, nil
}

// A benchmark is what one configuration of it shows: G1, 32 hardware threads, and twice the least heap.
type benchmark struct {
	name                           string
	threads                        int
	objects, bytes                 float64
	minheapBytes, soloMinheapBytes int64
	// These are of one iteration. soloSeconds is its wall time on one CPU.
	wallSeconds, cpuSeconds, soloSeconds float64
	sizes                                fit.Mix
	pauses                               []fit.Pause
}

// workload names the one that is made after it.
func (b *benchmark) workload() string {
	return strings.Replace(b.name, "spring", "petclinic", 1) + "-like"
}

// soloIsWork reports whether its time on one CPU tells the work for a byte. It does not where the
// benchmark then waits on itself, or does less: where that time is far from its CPU time on all CPUs.
func (b *benchmark) soloIsWork() bool {
	const mostOver, mostUnder = 2, 5
	return b.soloSeconds < mostOver*b.cpuSeconds && b.soloSeconds > b.cpuSeconds/mostUnder
}

func (b *benchmark) pausedShare() (share float64) {
	for _, p := range b.pauses {
		share += p.Seconds / b.wallSeconds
	}
	return share
}

// readBenchmarks reads the evidence of those that are named, or of all. It reads no outcome.
func readBenchmarks(dir string, names []string) (all []*benchmark, err error) {
	rows, err := readTable(filepath.Join(dir, "evidence.tsv"),
		"threads", "objects", "bytes", "minheap_1_thread_mib", "heap_1x_mib", "wall_ms", "user_ms", "kernel_ms", "wall_1_cpu_ms")
	if err != nil {
		return nil, err
	}
	sizes, err := readTable(filepath.Join(dir, "sizes.tsv"), "objects", "bytes")
	if err != nil {
		return nil, err
	}
	for _, r := range rows {
		n := r.numbers
		b := &benchmark{
			name: r.text["benchmark"], threads: int(n["threads"]), objects: n["objects"], bytes: n["bytes"], sizes: fit.Mix{},
			minheapBytes: int64(n["heap_1x_mib"]) * units.MiB, soloMinheapBytes: int64(n["minheap_1_thread_mib"]) * units.MiB,
			wallSeconds: n["wall_ms"] / 1e3, cpuSeconds: (n["user_ms"] + n["kernel_ms"]) / 1e3, soloSeconds: n["wall_1_cpu_ms"] / 1e3,
		}
		if len(names) > 0 && !slices.Contains(names, b.name) {
			continue
		}
		for _, size := range lists.Filter(sizes, func(r row) bool { return r.text["benchmark"] == b.name }) {
			b.sizes.Add(size.numbers["objects"], size.numbers["bytes"])
		}
		pauses, err := readTable(filepath.Join(dir, "pauses", filepath.Base(b.name)+".tsv"), "start_s", "after_mib", "pause_ms")
		if err != nil {
			return nil, err
		}
		b.pauses = lastIteration(pauses, b.wallSeconds)
		all = append(all, b)
	}
	if len(all) < len(names) {
		return nil, fmt.Errorf("%s lacks one of %s", dir, strings.Join(names, ", "))
	}
	return all, nil
}

// lastIteration picks its pauses from those of all ten. The list does not say where an iteration
// lies, so it takes the stretch of that length, in the last eighth of the run, that has the most.
func lastIteration(rows []row, seconds float64) []fit.Pause {
	start := func(i int) float64 { return rows[i].numbers["start_s"] }
	end := start(len(rows) - 1)
	var most []row
	for first, last := 0, 0; first < len(rows); first++ {
		for last < len(rows) && start(last) < start(first)+seconds {
			last++
		}
		if start(first) >= min(end*7/8, end-seconds) && last-first > len(most) {
			most = rows[first:last]
		}
	}
	pauses := lists.Map(most, func(r row) fit.Pause {
		// A log rounds the size down to a MiB.
		return fit.Pause{Seconds: r.numbers["pause_ms"] / 1e3, AfterBytes: (r.numbers["after_mib"] + 0.5) * units.MiB}
	})
	tellKinds(pauses)
	// DaCapo forces a full collection before each iteration, and does not time it.
	if pauses[0].Kind == fit.FullCollection {
		return pauses[1:]
	}
	return pauses
}
