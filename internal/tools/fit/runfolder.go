package fit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/tools/logreport"
)

// maxObservations bounds a fit's time, since each takes a trial in every step.
const maxObservations = 3

// logOf returns the path of a fork's GC log within its run folder, or "".
func logOf(f *record.Fork) string {
	i := slices.IndexFunc(f.Files, func(name string) bool {
		return strings.HasSuffix(name, ".gctrace") || strings.HasSuffix(name, ".gc.log")
	})
	if i < 0 || !filepath.IsLocal(f.Files[i]) {
		return ""
	}
	return f.Files[i]
}

// readRun takes the cells of one workload from a run folder. workload may be empty if it has only one.
func readRun(ctx context.Context, dir, workload string) (*Evidence, error) {
	run, err := record.OpenFolder(dir)
	if err != nil {
		return nil, fault.Input(err)
	}
	forks := lists.Filter(run.Forks, func(f *record.Fork) bool { return f.Status == record.OK && !f.InTurns() && logOf(f) != "" })
	names := lists.Distinct(forks, func(f *record.Fork) string { return f.Workload })
	switch {
	case len(names) == 0:
		return nil, fault.Inputf("%s: no fork of this run ended ok and left a GC log; give the run of a command, a server or a Go benchmark", dir)
	case workload == "" && len(names) > 1:
		return nil, fault.Inputf("%s: the run has the workloads %s; pick one with --workload", dir, strings.Join(names, ", "))
	case workload != "" && !slices.Contains(names, workload):
		return nil, fault.Inputf("--workload: %s", suggest.Unknown("workload", workload, names))
	}
	forks = lists.Filter(forks, func(f *record.Fork) bool { return f.Workload == cmp.Or(workload, names[0]) })
	var cells []*Evidence
	var leftOut []string
	for _, cell := range lists.GroupBy(forks, func(f *record.Fork) string { return f.Key() }) {
		if cell[0].Settings() != forks[0].Settings() {
			continue // another value of a varied key may be another program
		}
		var e *Evidence
		if e, err = readCell(ctx, dir, cell); err != nil {
			leftOut = append(leftOut, fmt.Sprintf("the cell %s is left out: %v", cell[0].Cell, err))
			continue
		}
		cells = append(cells, e)
	}
	if len(cells) == 0 {
		return nil, err
	}
	e := joinCells(cells)
	e.warnings = append(e.warnings, leftOut...)
	return e, nil
}

// joinCells keeps the cells with the most and the fewest collections, and one between them.
func joinCells(cells []*Evidence) *Evidence {
	slices.SortStableFunc(cells, func(a, b *Evidence) int { return cmp.Compare(a.main().cycleBytes(), b.main().cycleBytes()) })
	e, count := cells[0], min(len(cells), maxObservations)
	for i := 1; i < count; i++ {
		e.Observations = append(e.Observations, *cells[i*(len(cells)-1)/(count-1)].main())
	}
	heaps := lists.Map(e.Observations, func(o Observation) string { return o.title() + " in " + heapWord(o.Heap) })
	e.Source = fmt.Sprintf("The evidence is %s of a run: %s.", units.Count(count, "cell"), strings.Join(heaps, ", "))
	return e
}

// readCell reads the heap's behaviour from the first fork's log, and the costs from all the forks' records.
func readCell(ctx context.Context, dir string, forks []*record.Fork) (*Evidence, error) {
	first := forks[0]
	inputs := []gclog.Input{{Name: filepath.Join(dir, logOf(first))}}
	var window logreport.Options
	if first.Iterations[0].Warmup {
		window = lastPart(ctx, inputs, first.Sum(record.Wall), nil)
	}
	l, err := readLog(ctx, inputs, window)
	if err != nil {
		return nil, err
	}
	e := l.evidence()
	o := e.main()
	o.CPUs = first.CPUs
	if first.HeapBytes > 0 && o.Heap.GOGC == 0 {
		o.Heap.LimitBytes = first.HeapBytes
	}
	recorded := recordedFigures(lists.Map(forks, func(f *record.Fork) *record.Outcome { return &f.Outcome }), o.Figures[Rate])
	for _, figure := range []Figure{Rate, ProcessCPU, Cycles, GCCPU, BarrierCPU} {
		if recorded.has(figure) {
			o.Figures[figure] = recorded[figure]
		}
	}
	e.cpuFrom, e.cpuEstimated = "the run's process CPU", false
	if o.has(BarrierCPU) {
		e.barrierFrom = "the run's samples"
	}
	return e, nil
}

// lastPart is the window of a log's last seconds. observe, which may be nil, is shown the whole log.
func lastPart(ctx context.Context, inputs []gclog.Input, seconds float64, observe func(*gclog.Event, int)) (window logreport.Options) {
	// A log that cannot be read is refused when it is read again.
	if whole, err := logreport.Analyse(ctx, inputs, logreport.Options{Observe: observe}); err == nil && whole.Span != nil {
		since := max(0, time.Duration(*whole.Span)-time.Duration(seconds*float64(time.Second)))
		window.Since, _ = logreport.ParseMoment(since.Round(time.Millisecond).String())
	}
	return window
}

// recordedFigures sums up the measured iterations of some forks. bytesPerSecond stands in where those have no bytes.
func recordedFigures(outcomes []*record.Outcome, bytesPerSecond float64) Figures {
	mean := func(m record.Metric) float64 {
		var sum, count float64
		for _, o := range outcomes {
			sum += o.Sum(m)
			count += float64(len(o.Measured(m)))
		}
		return sum / count
	}
	f, bytes := Unknown(), mean(record.AllocBytes)
	if math.IsNaN(bytes) {
		bytes = bytesPerSecond * mean(record.Wall)
	}
	f[Rate], f[Live] = bytes/mean(record.Wall), mean(record.LiveBytes)
	f[BarrierCPU] = mean(record.BarrierCPU) / bytes * bytesPerGB
	f.setPerGB(ProcessCPU, mean(record.ProcessCPU), bytes)
	f.setPerGB(Cycles, mean(record.GCCycles), bytes)
	f.setPerGB(GCCPU, mean(record.GCCPU), bytes)
	return f
}
