package record

import (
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
	if _, err := w.Write(append(appendFields(nil, append(header, "checksum", "warnings", "format_version")...), '\n')); err != nil {
		return err
	}
	var row []byte
	for _, fork := range r.Forks {
		row = append(appendFields(row[:0], append(CellFields(fork.Resolved, fork.GCCPUSource, r.VaryKeys), strconv.Itoa(fork.Fork))...), ',')
		shared := len(row)
		for i := range fork.Iterations {
			it := &fork.Iterations[i]
			row = append(appendFields(row[:shared], strconv.Itoa(it.Index), strconv.FormatBool(it.Warmup), string(fork.Status)), ',')
			for _, m := range metrics {
				if i, known := it.Values.find(m); known {
					row = appendNumber(row, it.Values.values[i])
				}
				row = append(row, ',')
			}
			row = append(appendFields(row, escape.CSV(it.Checksum), escape.CSV(strings.Join(fork.codesFor(it), " ")), strconv.Itoa(FormatVersion)), '\n')
			if _, err := w.Write(row); err != nil {
				return err
			}
		}
	}
	return nil
}

// appendFields quotes as encoding/csv does, which would make a string of each of a million rows' numbers.
func appendFields(row []byte, fields ...string) []byte {
	for i, field := range fields {
		if i > 0 {
			row = append(row, ',')
		}
		if strings.ContainsAny(field, ",\"\r\n") || strings.HasPrefix(field, " ") {
			field = `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
		}
		row = append(row, field...)
	}
	return row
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
