package command

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/jvmfacts"
	"github.com/gcbench/gcbench/internal/measure/logspan"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// written lists the files of the temporary folder that JVMs made from a name with %p.
func (a *attempt) written(name string) (paths []string) {
	prefix, _, _ := strings.Cut(name, "%p")
	sizes := map[string]int64{}
	entries, _ := os.ReadDir(a.scratch) // none is the same as no log
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), prefix) {
			path := filepath.Join(a.scratch, entry.Name())
			paths = append(paths, path)
			sizes[path] = info.Size()
		}
	}
	// The largest is the program's, if its wrapper also asked java for its version.
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })
	return paths
}

// concludeJVM fills the iterations of a Java program, from its log and its threads' CPU time.
func (a *attempt) concludeJVM(ctx context.Context, log *logspan.Log) (err error) {
	for i, path := range a.written(crashFile) {
		if _, err := target.KeepLog(&a.Outcome, a.fork, path, fmt.Sprintf(".crash%d.log", i)); err != nil {
			return err
		}
	}
	var collectors []string
	logs, collecting := a.written(jvmLogFile), 0
	if len(logs) > 0 {
		if a.GCLog, err = target.KeepLog(&a.Outcome, a.fork, logs[0], ".gc.log"); err != nil {
			return err
		}
	}
	for _, path := range logs {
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
	a.GCCPUSource = record.FromNothing
	if a.sawJVM() && sawWorkers(a.last.ByThreadNs, collectors) {
		a.GCCPUSource = record.FromJVMThreads
	}
	for i, w := range a.windows {
		it := &a.Iterations[i]
		if len(logs) > 0 {
			log.Spans[i].SetJVM(it, !slices.Contains(collectors, gclog.Shenandoah))
		}
		if log.HeapBytes > 0 {
			it.Values.Set(record.HeapGoal, float64(log.HeapBytes))
		}
		if asked := a.settings.HeapBytes; asked > 0 {
			it.Values.Set(record.MemoryLimit, float64(cmp.Or(log.HeapBytes, asked)))
		}
		if a.GCCPUSource == record.FromJVMThreads {
			setFromThreads(w, collectors, &it.Values)
		}
	}
	if a.Status == record.OK {
		a.warnOfJVM(log, len(logs), collecting)
	}
	return nil
}

func (a *attempt) sawJVM() bool { return a.last.ByThreadNs[jvmfacts.VMThread] > 0 }

// sawWorkers reports whether the collector's threads were told apart. Some builds of JDK 8 leave them
// the name of the process, and the VM thread alone would then pass for all of GC.
func sawWorkers(byThreadNs map[string]int64, collectors []string) bool {
	hasWorkers := slices.ContainsFunc(collectors, func(name string) bool { return name != gclog.Serial && name != gclog.Epsilon })
	return !hasWorkers || slices.ContainsFunc(slices.Collect(maps.Keys(byThreadNs)), jvmfacts.IsWorker)
}

func cycles(log *logspan.Log) (count int64) {
	for i := range log.Spans {
		count += log.Spans[i].Cycles
	}
	return count
}

func setFromThreads(w window, collectors []string, v *record.Values) {
	// The workers of these work both in pauses and outside them, in some or all releases.
	mixed := slices.Contains(collectors, gclog.Shenandoah) || slices.Contains(collectors, gclog.ZGC)
	var threads jvmfacts.CPU
	for name, ns := range w.to.ByThreadNs {
		threads[jvmfacts.RoleOf(name)] += ns - w.from.ByThreadNs[name]
		mixed = mixed || jvmfacts.HidesRole(name)
	}
	threads = threads.Under(slices.Contains(collectors, gclog.Epsilon))
	v.Set(record.GCCPU, threads.GCSeconds())
	threads.SetParts(v, !mixed)
}

func (a *attempt) warnOfJVM(log *logspan.Log, logs, collecting int) {
	switch {
	case logs == 0:
		a.fail(record.Crashed, "no JVM read _JAVA_OPTIONS, through which gcbench sets the heap and the collector; have the wrapper pass that variable on, and use a JVM built on HotSpot")
	case collecting > 1:
		a.Warn(warn.SeveralJVMs(collecting))
	default:
		log.WarnIfUnread(&a.Outcome)
	}
	switch {
	case !a.sawJVM():
		a.Warn(warn.NoThreadCPU(watchInterval))
	case a.GCCPUSource == record.FromNothing:
		a.Warn(warn.UnnamedGCThreads())
	}
	jvmfacts.WarnIfHeapRounded(&a.Outcome, a.settings.HeapBytes, log.HeapBytes)
	// A program that is measured from start to end pays for its JIT in real life too.
	if share := a.Sum(record.JITCPU) / a.Sum(record.ProcessCPU); share > jvmfacts.MaxJITShare && (len(a.Load) > 0 || a.IterationEnd != nil) {
		a.Warn(warn.JIT(share))
	}
}
