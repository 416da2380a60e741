package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
)

func readIterationsFile(path string) (*Run, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.Input(textfile.Explain(path, err))
	}
	defer file.Close()
	run, err := readIterations(path, file)
	return run, fault.Input(err)
}

// iterationsReader gathers the rows of an iterations.csv into forks.
type iterationsReader struct {
	*sheet
	run           Run
	varyColumns   []int
	metrics       []Metric
	metricColumns []int
	forks         map[forkID]*Fork
	// lines holds the line of each of a fork's iterations, to name one that is repeated.
	lines map[*Fork][]int
	// scratch gathers a row's values, so that each iteration keeps no spare room.
	scratch []float64
	// err is the current row's first problem.
	err error
}

func readIterations(path string, file io.Reader) (*Run, error) {
	s, err := openSheet(path, file)
	if err != nil {
		return nil, err
	}
	r := &iterationsReader{sheet: s, run: Run{Source: path}, forks: map[forkID]*Fork{}, lines: map[*Fork][]int{}}
	r.sortColumns()
	if len(r.metrics) == 0 {
		return nil, fmt.Errorf("%s:%d: no column is a metric; add one such as %s or %s", path, s.headerLine, ProcessCPU, GCCPU)
	}
	for err = s.next(); err == nil; err = s.next() {
		r.readRow()
		if r.err != nil {
			return nil, r.err
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(r.run.Forks) == 0 {
		return nil, fmt.Errorf("%s:%d: there is no row under the header", path, s.headerLine)
	}
	for _, fork := range r.run.Forks {
		seen := make(map[int]int, len(fork.Iterations))
		for i, line := range r.lines[fork] {
			index := fork.Iterations[i].Index
			if first := seen[index]; first > 0 {
				return nil, fmt.Errorf("%s:%d: the row has the same cell, fork and iteration as line %d; remove one, or put the column that tells them apart just after cpus", path, line, first)
			}
			seen[index] = line
		}
		slices.SortFunc(fork.Iterations, func(a, b Iteration) int { return a.Index - b.Index })
	}
	return &r.run, nil
}

// sortColumns finds the metrics and the keys of vary: the columns of unknown
// names that stand between the cell's first column and fork.
func (r *iterationsReader) sortColumns() {
	known := append(CellHeader(nil), "fork", "iteration", "warmup", "status", "checksum", "warnings", "format_version", scheduleColumn)
	var ignored []string
	for i, name := range r.names {
		_, isMetric := MetricNamed(name)
		amongKeys := i > r.column("workload") && i < r.column("fork")
		switch {
		case name == threadsColumn && amongKeys && (i < r.column("heap_bytes") || r.column("heap_bytes") < 0):
		case name == "" || isMetric || slices.Contains(known, name):
			continue
		case !amongKeys:
			ignored = append(ignored, name)
			continue
		}
		r.varyColumns = append(r.varyColumns, i)
		r.run.VaryKeys = append(r.run.VaryKeys, strings.ToLower(clean(r.header[i])))
	}
	if len(ignored) > 0 {
		r.run.Damage = append(r.run.Damage, fmt.Sprintf("%s:%d: columns that gcbench does not know are left out: %s",
			r.path, r.headerLine, strings.Join(ignored, ", ")))
	}
	for _, m := range Metrics() {
		if i := r.column(m.String()); i >= 0 {
			r.metrics, r.metricColumns = append(r.metrics, m), append(r.metricColumns, i)
		}
	}
}

func (r *iterationsReader) failf(format string, args ...any) {
	if r.err == nil {
		r.err = r.errorf(format, args...)
	}
}

func (r *iterationsReader) word(name string) string {
	text := r.text(r.column(name))
	if text == "" && slices.Contains(requiredColumns, name) {
		r.failf("%s is empty; fill it in, or remove the row if it is not an iteration", name)
	}
	return text
}

func (r *iterationsReader) count(name string) int64 {
	text := r.word(name)
	n, err := r.number(r.column(name), true)
	r.err = cmp.Or(r.err, err)
	if math.IsNaN(n) && !slices.Contains(requiredColumns, name) {
		return 0
	}
	if n != math.Trunc(n) || n > 1<<53 {
		r.failf("%s: %q is not a whole number; correct it", name, text)
	}
	return int64(n)
}

func (r *iterationsReader) choice(name string, valid ...string) string {
	text := foldColumn(r.word(name))
	if text != "" && !slices.Contains(valid, text) {
		r.failf("%s", suggest.Unknown(name, text, valid))
	}
	return text
}

func (r *iterationsReader) readRow() {
	version := int(r.count("format_version"))
	r.err = cmp.Or(r.err, checkVersion(fmt.Sprintf("%s:%d", r.path, r.line), version))
	if r.err != nil {
		return
	}
	fork := r.forkOfRow()
	fork.Status = fork.Status.Worse(Status(r.choice("status", string(OK), string(OverLimit), string(OOM), string(Timeout), string(Crashed))))
	it := Iteration{
		Index:    int(r.count("iteration")),
		Warmup:   r.warmup(),
		Values:   Values{values: r.scratch[:0]},
		Checksum: strings.Clone(strings.ToLower(r.word("checksum"))),
	}
	for code := range strings.FieldsSeq(strings.ToLower(r.word("warnings"))) {
		it.Warnings = append(it.Warnings, strings.Clone(code))
	}
	for i, m := range r.metrics {
		unit := m.Definition().Unit
		n, err := r.number(r.metricColumns[i], unit == Bytes || m == AllocObjects || m == MarkedObjects)
		r.err = cmp.Or(r.err, err)
		if unit == Share && n > 1 {
			r.failf("%s: %v is not a share from 0 to 1; divide percentages by 100", m, n)
		}
		it.Values.Set(m, n)
	}
	it.Values.Derive(nil)
	if it.Values.Get(GCShare) > 1 {
		r.failf("%s is more than %s, which would leave the application a negative time; give both in seconds, and count GC's threads in the process", GCCPU, ProcessCPU)
	}
	r.scratch, it.Values.values = it.Values.values, slices.Clone(it.Values.values)
	r.lines[fork] = append(r.lines[fork], r.line)
	fork.Iterations = append(fork.Iterations, it)
}

// Spreadsheets translate TRUE and FALSE.
var (
	trueWords  = []string{"true", "t", "yes", "y", "1", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"}
	falseWords = []string{"false", "f", "no", "n", "0", "falsch", "faux", "falso", "onwaar", ""}
)

func (r *iterationsReader) warmup() bool {
	text := strings.ToLower(r.word("warmup"))
	isTrue := slices.Contains(trueWords, text)
	if !isTrue && !slices.Contains(falseWords, text) {
		r.failf("warmup: %q is neither true nor false; correct it", text)
	}
	return isTrue
}

func (r *iterationsReader) forkOfRow() *Fork {
	cell := Cell{Workload: r.word("workload"), Collector: r.word("collector"), Heap: r.word("heap"), CPUs: int(r.count("cpus"))}
	for i, column := range r.varyColumns {
		if value := r.text(column); value != "" {
			cell.Vary = append(cell.Vary, Setting{r.run.VaryKeys[i], value})
		}
	}
	id := forkID{cell.Key(), int(r.count("fork"))}
	if fork := r.forks[id]; fork != nil {
		return fork
	}
	fork := &Fork{
		FormatVersion: FormatVersion,
		Resolved: Resolved{
			Cell: cell, HeapBytes: r.count("heap_bytes"), Threads: int(r.count(threadsColumn)),
			ProgramHash: strings.ToLower(r.word("program_hash")), Basis: Basis(r.choice("basis", string(Measured), string(Modelled))),
		},
		Fork:    id.fork,
		Outcome: Outcome{Status: OK, GCCPUSource: strings.ToLower(r.word("gc_cpu_source"))},
	}
	if r.choice(scheduleColumn, string(Alone), string(Turns)) == string(Turns) {
		// The file does not say who shared a block, and only a cell's two sides surely did.
		fork.Schedule, fork.Block = Turns, cell.Sideless().String()
	}
	if bytes, err := units.ParseBytes(cell.Heap); err == nil && fork.HeapBytes == 0 {
		fork.HeapBytes = bytes
	}
	if fork.Basis == "" && strings.HasPrefix(strings.ToLower(cell.Collector), "model/") {
		fork.Basis = Modelled
	}
	r.forks[id] = fork
	r.run.Forks = append(r.run.Forks, fork)
	return fork
}
