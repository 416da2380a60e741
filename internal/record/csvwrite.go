package record

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/escape"
)

// threadsColumn is both what a cell came to and a key that vary can take. When
// it is varied, it is written once, among the keys.
const threadsColumn = "threads"

// CellHeader names the columns that describe a cell, in both CSV files.
func CellHeader(varyKeys []string) []string {
	header := []string{"workload", "collector", "heap", "cpus"}
	for _, key := range varyKeys {
		header = append(header, escape.CSV(key))
	}
	header = append(header, "heap_bytes")
	if !slices.Contains(varyKeys, threadsColumn) {
		header = append(header, threadsColumn)
	}
	return append(header, "program_hash", "basis", "gc_cpu_source")
}

// CellFields returns the fields under CellHeader.
func CellFields(cell Resolved, gcCPUSource string, varyKeys []string) []string {
	known := func(n int64) string {
		if n == 0 {
			return ""
		}
		return strconv.FormatInt(n, 10)
	}
	fields := []string{escape.CSV(cell.Workload), escape.CSV(cell.Collector), escape.CSV(cell.Heap), strconv.Itoa(cell.CPUs)}
	for _, key := range varyKeys {
		fields = append(fields, escape.CSV(cell.Varied(key)))
	}
	fields = append(fields, known(cell.HeapBytes))
	if !slices.Contains(varyKeys, threadsColumn) {
		fields = append(fields, known(int64(cell.Threads)))
	}
	return append(fields, escape.CSV(cell.ProgramHash), string(cell.Basis), escape.CSV(gcCPUSource))
}

// WriteIterations writes iterations.csv.
func (r *Run) WriteIterations(w io.Writer) error {
	metrics := Metrics()
	header := append(CellHeader(r.VaryKeys), "fork", "iteration", "warmup", "status")
	for _, m := range metrics {
		header = append(header, m.String())
	}
	out := csv.NewWriter(w)
	if err := out.Write(append(header, "checksum", "warnings", "format_version")); err != nil {
		return err
	}
	for _, fork := range r.Forks {
		row := append(CellFields(fork.Resolved, fork.GCCPUSource, r.VaryKeys), strconv.Itoa(fork.Fork))
		shared := len(row)
		for i := range fork.Iterations {
			it := &fork.Iterations[i]
			row = append(row[:shared], strconv.Itoa(it.Index), strconv.FormatBool(it.Warmup), string(fork.Status))
			for _, m := range metrics {
				row = append(row, FormatNumber(it.Values.Get(m)))
			}
			row = append(row, escape.CSV(it.Checksum), escape.CSV(strings.Join(fork.codesFor(it), " ")), strconv.Itoa(FormatVersion))
			if err := out.Write(row); err != nil {
				return err
			}
		}
	}
	out.Flush()
	return out.Error()
}

// codesFor returns the iteration's own warnings and those of its whole fork.
func (f *Fork) codesFor(it *Iteration) []string {
	codes := slices.Clone(it.Warnings)
	for _, w := range f.Warnings {
		codes = append(codes, w.Code)
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}
