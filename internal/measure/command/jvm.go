package command

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/jvmfacts"
	"github.com/gcbench/gcbench/internal/measure/logspan"
	"github.com/gcbench/gcbench/internal/record"
)

// written lists the files of the temporary folder that JVMs made from a name with %p.
func (a *attempt) written(name string) (paths []string) {
	prefix, _, _ := strings.Cut(name, "%p")
	entries, _ := os.ReadDir(a.scratch) // none is the same as no log
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(a.scratch, entry.Name()))
		}
	}
	// The largest is the program's, if its wrapper also asked java for its version.
	size := func(path string) int64 {
		info, err := os.Stat(path)
		if err != nil {
			return 0
		}
		return info.Size()
	}
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(size(b), size(a)) })
	return paths
}

// concludeJVM fills the iterations of a Java program, from its log and its threads' CPU time.
func (a *attempt) concludeJVM(ctx context.Context, log *logspan.Log) error {
	for i, path := range a.written(crashFile) {
		if _, err := a.keep(path, fmt.Sprintf(".crash%d.log", i)); err != nil {
			return err
		}
	}
	var collectors []string
	logs, collecting := a.written(jvmLogFile), 0
	for i, path := range logs {
		if i == 0 {
			var err error
			if a.GCLog, err = a.keep(path, ".gc.log"); err != nil {
				return err
			}
		}
		// JDK 8 stamps only its uptime, which starts a few milliseconds after the program.
		originNs, err := logspan.JVMOriginNs(path)
		if err != nil || !host.CanPin {
			originNs = a.process.Exit.StartNs
		}
		before := cycles(log)
		summary, err := log.Read(ctx, path, func(int64) int64 { return originNs })
		if err != nil {
			return err
		}
		collectors = append(collectors, summary.Collectors...)
		if cycles(log) > before {
			collecting++
		}
	}
	a.GCCPUSource = fromNothing
	if a.last.ByThreadNs[jvmfacts.VMThread] > 0 {
		a.GCCPUSource = fromThreads
	}
	for i, w := range a.windows {
		it := &a.Iterations[i]
		if len(logs) > 0 {
			log.Spans[i].SetJVM(it, !slices.Contains(collectors, gclog.Shenandoah))
		}
		if limit := a.settings.HeapBytes; limit > 0 {
			it.Values.Set(record.MemoryLimit, float64(limit))
		}
		if a.GCCPUSource == fromThreads {
			setFromThreads(w, collectors, &it.Values)
		}
	}
	if a.Status == record.OK {
		a.warnOfJVM(log, len(logs), collecting)
	}
	return nil
}

func cycles(log *logspan.Log) (count int64) {
	for i := range log.Spans {
		count += log.Spans[i].Cycles
	}
	return count
}

func setFromThreads(w window, collectors []string, v *record.Values) {
	var seconds [jvmfacts.Roles]float64
	for name, ns := range w.to.ByThreadNs {
		seconds[jvmfacts.RoleOf(name)] += float64(ns-w.from.ByThreadNs[name]) / 1e9
	}
	if slices.Contains(collectors, gclog.Epsilon) {
		seconds[jvmfacts.PauseWork] = 0 // what the VM thread does there is not GC
	}
	v.Set(record.GCCPU, seconds[jvmfacts.PauseWork]+seconds[jvmfacts.ConcurrentWork])
	v.Set(record.JITCPU, seconds[jvmfacts.Compiling])
	// The workers of these work both in pauses and outside them, in some or all releases.
	if !slices.Contains(collectors, gclog.Shenandoah) && !slices.Contains(collectors, gclog.ZGC) {
		v.Set(record.GCPauseCPU, seconds[jvmfacts.PauseWork])
		v.Set(record.GCConcurrentCPU, seconds[jvmfacts.ConcurrentWork])
	}
}

func (a *attempt) warnOfJVM(log *logspan.Log, logs, collecting int) {
	switch {
	case logs == 0:
		a.fail(record.Crashed, "no JVM read _JAVA_OPTIONS, through which gcbench sets the heap and the collector; have the wrapper pass that variable on, and use a JVM built on HotSpot")
	case collecting > 1:
		a.Warnf("several_processes", "%d JVMs collected, each with the whole heap, so the figures are their sums; measure one alone", collecting)
	case log.Unread > 0:
		a.Warnf("unread_log", "%s of the JVM's log could not be read, from line %d on, so pauses may be missing; run 'gcbench log' on it to see them",
			units.Count(log.Unread, "line"), log.FirstUnread)
	}
	if a.GCCPUSource == fromNothing {
		a.Warnf("no_gc_cpu", "the CPU time of the JVM's threads could not be read; use Linux, and a program that runs for longer than %s", watchInterval)
	}
	// Above this part of the process's CPU, compiling moves a comparison.
	const maxJITShare = 0.05
	// A program that is measured from start to end pays for its JIT in real life too.
	if share := a.Sum(record.JITCPU) / a.Sum(record.ProcessCPU); share > maxJITShare && (len(a.Load) > 0 || a.IterationEnd != nil) {
		a.Warnf("jit", "the JIT compiler took %.0f%% of the CPU in the measured iterations, so the code was not yet warm; give it more warm-up", 100*share)
	}
}
