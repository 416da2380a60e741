// Package benchfile reads the output of go test -bench and JMH's JSON as a run,
// so that the gate and the history treat them as any other.
package benchfile

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

const (
	// maxBytes holds some 600,000 lines of results.
	maxBytes = 64 * units.MiB
	// headBytes is how much of a file is looked at to tell its format. Tests may write a good deal before the first benchmark.
	headBytes = units.MiB
)

// format is a kind of file, and the sign by which its start is known.
type format struct {
	sign *regexp.Regexp
	read func(path, text string) (*record.Run, error)
}

var formats = sync.OnceValue(func() []format {
	return []format{
		{regexp.MustCompile(`^\s*\[\s*(\]\s*$|\{(?s:.*?)"(jmhVersion|primaryMetric)"\s*:)`), readJMH},
		{regexp.MustCompile(`(?m)^\{.*"Action"\s*:`), readGoJSON},
		{regexp.MustCompile(`(?m)^[ \t]*(goos: |(ok  |FAIL)\t|Benchmark\S*[ \t]+\d+[ \t]+[\d.]+ +[^\s\d])`), readGoText},
	}
})

// head returns the start of a file, or "". A pipe is left unread, as it cannot be read again.
func head(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	// Whoever reads the whole file reports its errors.
	data, _ := io.ReadAll(io.LimitReader(textfile.Decode(file), headBytes))
	return unstamped(string(data))
}

// stamp is what GitHub Actions, Jenkins and "docker logs --timestamps" put before each line.
var stamp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\[?\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)\]? `) })

func unstamped(text string) string { return stamp().ReplaceAllString(text, "") }

func formatOf(path string) *format {
	start := head(path)
	for _, f := range formats() {
		if f.sign.MatchString(start) {
			return &f
		}
	}
	return nil
}

// Is reports whether a file's content is of a format that this package reads.
func Is(path string) bool { return formatOf(path) != nil }

// Open reads such a file, or else a run folder or an iterations.csv.
func Open(path string) (*record.Run, error) {
	f := formatOf(path)
	if f == nil {
		return openOwn(path)
	}
	text, err := textfile.Read(path, maxBytes)
	if err != nil {
		return nil, fault.Input(err)
	}
	run, err := f.read(path, unstamped(text))
	return run, fault.Input(err)
}

// openOwn reads gcbench's own formats. A file that is named as another tool's may have been meant as one.
func openOwn(path string) (*record.Run, error) {
	run, err := record.Open(path)
	_, statErr := os.Stat(path)
	if err != nil && statErr == nil && slices.Contains([]string{".txt", ".json", ".jsonl", ".log", ".out", ".bench"}, strings.ToLower(filepath.Ext(path))) {
		err = fmt.Errorf("%w. Nor is it the output of go test -bench, or JMH's JSON", err)
	}
	return run, err
}

// process is what one process measured of one benchmark.
type process struct {
	cell    record.Cell
	samples []record.Values
	failed  bool
}

// cellOf names a benchmark. Neither tool says how large its heap was.
func cellOf(collector, pkg, name string, cpus int) record.Cell {
	cell := record.Cell{Workload: name, Collector: collector, Heap: "unstated", CPUs: cpus}
	if pkg != "" {
		cell.Vary = []record.Setting{{Key: record.PackageKey, Value: pkg}}
	}
	return cell
}

// newSample holds the figures of one operation. Those that are NaN, infinite or negative are left unknown.
func newSample(wallSeconds, bytes, objects float64) record.Values {
	var v record.Values
	set := func(m record.Metric, value float64) {
		if value >= 0 && !math.IsInf(value, 0) {
			v.Set(m, value)
		}
	}
	set(record.Wall, wallSeconds)
	set(record.AllocBytes, bytes)
	set(record.AllocObjects, objects)
	set(record.Operations, 1)
	return v
}

// remedies are a tool's ways to get what a file lacks.
type remedies struct{ processes, bytes string }

// assemble makes a run in which each process is a fork. Where a benchmark had
// only one, its samples stand in for forks, and a caveat says what that costs.
func assemble(path string, about *record.Imported, processes []*process, how remedies) *record.Run {
	run := &record.Run{Source: path, Imported: about}
	tellCasesApart(processes)
	standIns, withBytes := false, false
	for _, own := range lists.GroupBy(processes, func(p *process) string { return p.cell.Key() }) {
		cell, forks := own[0].cell, 0
		add := func(status record.Status, samples ...record.Values) {
			fork := &record.Fork{FormatVersion: record.FormatVersion, Resolved: record.Resolved{Cell: cell, Basis: record.Measured}, Fork: forks}
			fork.Status = status
			for i, values := range samples {
				fork.Iterations = append(fork.Iterations, record.Iteration{Index: i, Values: values})
				withBytes = withBytes || values.Has(record.AllocBytes)
			}
			run.Forks = append(run.Forks, fork)
			forks++
		}
		measured := lists.Filter(own, func(p *process) bool { return len(p.samples) > 0 })
		for _, p := range measured {
			if len(measured) > 1 {
				add(record.OK, p.samples...)
				continue
			}
			standIns = standIns || len(p.samples) > 1
			for _, values := range p.samples {
				add(record.OK, values)
			}
		}
		for range lists.Count(own, func(p *process) bool { return p.failed }) {
			add(record.Crashed, record.Values{})
		}
		for _, setting := range cell.Vary {
			if !slices.Contains(run.VaryKeys, setting.Key) {
				run.VaryKeys = append(run.VaryKeys, setting.Key)
			}
		}
	}
	if standIns {
		about.Caveats = append(about.Caveats, "the repeats of a benchmark come from one process and are not forks, so the intervals of time are too narrow; "+how.processes)
	}
	if !withBytes {
		about.Caveats = append(about.Caveats, fmt.Sprintf("%s has no figures for allocation; %s", path, how.bytes))
	}
	return run
}

// tellCasesApart marks names that differ only in their capitals, which a cell's key ignores.
func tellCasesApart(processes []*process) {
	for _, alike := range lists.GroupBy(processes, func(p *process) string { return p.cell.Key() }) {
		if !slices.ContainsFunc(alike, func(p *process) bool { return p.cell.Workload != alike[0].cell.Workload }) {
			continue
		}
		for _, p := range alike {
			var places []string
			for i, r := range []rune(p.cell.Workload) {
				if unicode.IsUpper(r) {
					places = append(places, strconv.Itoa(i+1))
				}
			}
			p.cell.Vary = append(slices.Clip(p.cell.Vary), record.Setting{Key: "capitals", Value: strings.Join(places, ",")})
		}
	}
}
