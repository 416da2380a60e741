package fit

import (
	"context"
	"fmt"
	"math"
	"path/filepath"

	"github.com/gcbench/gcbench/internal/base/scratch"
	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/workloads"
)

// measure runs a trial on a real collector, in a fresh process.
func (b *bench) measure(ctx context.Context, s *setting, w *workloads.Workload) (Figures, error) {
	temporary, err := scratch.Temporary()
	if err != nil {
		return Figures{}, err
	}
	defer temporary.Remove()
	// Go warms up for one iteration, and a JVM, with its compiler, for as many as it measures.
	collector, warmup, logPath := plan.Variant{Name: "fit", Use: s.kind.Name}, 1, filepath.Join(temporary.Dir, "gc.log")
	if !s.isGo() {
		warmup = trialIterations
		collector.Options = map[string]string{"flags": `-Xlog:gc*:file="` + logPath + `":uptimenanos,level,tags:filecount=0`}
	}
	e := b.executor()
	p, err := plan.New(plan.Sweep{
		Workloads: []workloads.Source{w}, Collectors: []plan.Variant{collector}, Heaps: []plan.Heap{{Size: heapWord(s.heap())}},
		CPUs: []int{s.cpus}, Warmup: &warmup, Iterations: trialIterations,
	}, b.Kinds, b.Machine)
	if err == nil {
		err = p.Prepare(ctx, e.Notef)
	}
	if err != nil {
		return Figures{}, err
	}
	fork, err := p.Run(ctx, e, p.Cells[0], 0, temporary.Dir)
	if err != nil {
		return Figures{}, err
	}
	if fork.Status != record.OK {
		return Figures{}, fmt.Errorf("%w on %s in %s (%s: %s)", errTrialFailed, s.kind.Name, heapWord(s.heap()), fork.Status, fork.Reason)
	}
	b.warnings = nil
	for _, w := range fork.Warnings {
		if warning.IsHostNoise(w) {
			b.warnings = append(b.warnings, "in the last trial, "+w.Message)
		}
	}
	got := recordedFigures([]*record.Outcome{&fork.Outcome}, math.NaN())
	if s.isGo() {
		return got, nil
	}
	return withLog(ctx, got, logPath, fork.Sum(record.Wall)), nil
}

// withLog reads a JVM's measured iterations just as the program's log was read, so
// that both figures have the same blind spots. A log that is of no use leaves got.
func withLog(ctx context.Context, got Figures, path string, measuredSeconds float64) Figures {
	inputs := []gclog.Input{{Name: path}}
	var setUp *gclog.Event
	l, err := readLog(ctx, inputs, lastPart(ctx, inputs, measuredSeconds, func(e *gclog.Event, _ int) {
		if e.Full && e.Cause == "System.gc()" && (setUp == nil || e.Heap.AfterBytes.Value >= setUp.Heap.AfterBytes.Value) {
			setUp = new(*e)
		}
	}))
	if err != nil {
		return got
	}
	logged := l.observation().Figures
	logged[Rate], logged[ProcessCPU], logged[GCCPU] = got[Rate], got[ProcessCPU], got[GCCPU]
	logged.setLevels(l.afterBytes)
	// A trial may be too brief for an old collection, but its set-up ends with one.
	if setUp != nil && !logged.has(Live) {
		logged[Live] = float64(setUp.Heap.AfterBytes.Value) + roundingBytes
	}
	if setUp != nil && !logged.has(FullPause) {
		logged[FullPause] = setUp.Duration.Value.Seconds()
	}
	return logged
}
