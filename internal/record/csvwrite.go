package record

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
)

// threadsColumn is both what a cell came to and a key that vary can take. When
// it is varied, it is written once, among the keys.
const threadsColumn = "threads"

// CellHeader names the columns that describe a cell, in both CSV files.
func CellHeader(varyKeys []string) []string {
	header := slices.Concat([]string{"workload", "collector", "heap", "cpus"}, lists.Map(varyKeys, escape.CSV), []string{"heap_bytes"})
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
	before, after := MetricColumns()
	header := slices.Concat(CellHeader(r.VaryKeys), []string{"fork", "iteration", "warmup", "status"}, lists.Map(before, Metric.String),
		[]string{"checksum", "warnings", "format_version", scheduleColumn}, lists.Map(after, Metric.String))
	if _, err := w.Write(append(appendFields(nil, header...), '\n')); err != nil {
		return err
	}
	// Writing numbers is most of the work, so a batch of pieces is formatted on every core.
	const rowsInPiece, piecesInBatch = 256, 32
	var pieces []func([]byte) []byte
	for _, fork := range r.Forks {
		for iterations := range slices.Chunk(fork.Iterations, rowsInPiece) {
			pieces = append(pieces, func(text []byte) []byte { return fork.appendRows(text, iterations, r.VaryKeys) })
		}
	}
	var texts [piecesInBatch][]byte
	for batch := range slices.Chunk(pieces, piecesInBatch) {
		var formatting sync.WaitGroup
		for i, piece := range batch {
			formatting.Go(func() { texts[i] = piece(texts[i][:0]) })
		}
		formatting.Wait()
		for _, text := range texts[:len(batch)] {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *Fork) appendRows(text []byte, iterations []Iteration, varyKeys []string) []byte {
	cell := append(appendFields(nil, append(CellFields(f.Resolved, f.GCCPUSource, varyKeys), strconv.Itoa(f.Fork))...), ',')
	before, after := MetricColumns()
	for i := range iterations {
		it := &iterations[i]
		text = appendFields(append(text, cell...), strconv.Itoa(it.Index), strconv.FormatBool(it.Warmup), string(f.Status))
		text = append(it.Values.appendFields(text, before), ',')
		text = appendFields(text, escape.CSV(it.Checksum), escape.CSV(strings.Join(f.codesFor(it), " ")), strconv.Itoa(FormatVersion), string(cmp.Or(f.Schedule, Alone)))
		text = append(it.Values.appendFields(text, after), '\n')
	}
	return text
}

// appendFields puts a comma before each.
func (v *Values) appendFields(text []byte, metrics []Metric) []byte {
	for _, m := range metrics {
		text = append(text, ',')
		if at, known := v.find(m); known {
			text = appendNumber(text, v.values[at])
		}
	}
	return text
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
	codes := append(lists.Map(f.Warnings, func(w Warning) string { return w.Code }), it.Warnings...)
	slices.Sort(codes)
	return slices.Compact(codes)
}
