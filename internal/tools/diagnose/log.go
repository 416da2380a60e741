package diagnose

import (
	"context"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/tools/fit"
	"github.com/gcbench/gcbench/internal/tools/logreport"
)

// addLog reads the files as one gctrace, or as one JVM's log.
func (e *evidence) addLog(ctx context.Context, inputs []gclog.Input) error {
	var listener fit.Listener
	var goLog goCycles
	var jvmLog jvmCycles
	current := -1
	report, err := logreport.Analyse(ctx, inputs, logreport.Options{Observe: func(event *gclog.Event, process int) {
		if process != current { // each process has a clock and numbers of its own
			current = process
			goLog.previous, goLog.previousLive = gclog.Stamp{}, 0
			goLog.trails = append(goLog.trails, nil)
			jvmLog.lastID = gclog.Maybe[int64]{}
			jvmLog.numbering, jvmLog.last = gclog.Numbering{}, gclog.Stamp{}
		}
		goLog.add(event)
		jvmLog.add(event)
		listener.Observe(event, process)
	}})
	if err != nil {
		return err
	}
	isGo := slices.Contains(report.Collectors, gclog.Go)
	if isGo && len(report.Collectors) > 1 {
		return fault.Inputf("%s: the log is of both Go and a JVM; give the files of one program", strings.Join(report.Files, ", "))
	}
	e.Warnings = append(e.Warnings, report.Warnings...)
	if report.Processes > 1 {
		e.warnf("the log holds %d processes, which are taken together", report.Processes)
	}
	e.Runtime = jvmRuntime
	source := "GC log"
	if isGo {
		e.Runtime = goRuntime
		source = "gctrace"
	}
	if a := report.Allocation; a != nil {
		e.Allocation.BytesPerSecond = &Figure{a.BytesPerSecond, Estimated, source}
	}
	if report.Pauses != nil && report.Span != nil && *report.Span > 0 {
		e.CPU.Paused = &Figure{float64(report.Pauses.Total) / float64(*report.Span), Measured, source}
	}
	if cpu := report.CPU; cpu != nil && cpu.Cores != nil {
		e.CPU.Cores = &Figure{*cpu.Cores, Basis(cpu.Basis), source}
		if !isGo {
			e.CPU.Cores.Source += ": in pauses only"
		}
	}
	if cpu := report.CPU; cpu != nil && cpu.ProcessShare != nil {
		e.CPU.Share = &Figure{*cpu.ProcessShare, Basis(cpu.Basis), source}
		e.CPU.Explicit = e.CPU.Share
	}
	if isGo {
		e.addGoCycles(&goLog, report)
	} else {
		e.addJVMCycles(&jvmLog, report)
		e.workload, e.noWorkload = listener.Evidence(report)
	}
	return nil
}

type weighted struct{ values, weights []float64 }

func (w *weighted) add(value, weight float64) {
	w.values, w.weights = append(w.values, value), append(w.weights, weight)
}

// median is the value below which half of the weight lies. It sorts the values, of which there must be one.
func (w *weighted) median() float64 {
	stat.SortWeighted(w.values, w.weights)
	return stat.Quantile(0.5, stat.Empirical, w.values, w.weights)
}
