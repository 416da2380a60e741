package jvm

import (
	"maps"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/measure/jvmfacts"
	"github.com/gcbench/gcbench/internal/record"
)

// The values of gc_cpu_source.
const (
	fromBean    = "jvm_total_gc_cpu"
	fromThreads = "jvm_threads"
	fromNothing = "unavailable"
)

type threadCPU struct {
	Name  string
	CPUNs int64
}

func (r report) byRole() (ns [jvmfacts.Roles]int64) {
	for _, thread := range r.Threads {
		ns[jvmfacts.RoleOf(thread.Name)] += thread.CPUNs
	}
	return ns
}

// CPUSeconds returns the process's CPU time. The sum over its threads is exact, unless one has ended.
func (r report) CPUSeconds() float64 {
	const tickErrorNs = 20e6 // user and system time are each cut to 10 ms
	var sumNs int64
	for _, thread := range r.Threads {
		sumNs += thread.CPUNs
	}
	if sumNs == 0 || r.ProcessCPUNs > sumNs+tickErrorNs {
		return float64(r.ProcessCPUNs) / 1e9
	}
	return float64(sumNs) / 1e9
}

// sourceOf picks the best source of GC CPU that all of a fork's iterations have.
func sourceOf(reports []report) string {
	switch {
	case !slices.ContainsFunc(reports, func(r report) bool { return r.GCCPUNs < 0 }):
		return fromBean
	case !slices.ContainsFunc(reports, func(r report) bool { return len(r.Threads) == 0 }):
		return fromThreads
	}
	return fromNothing
}

func (c *collector) convertCPU(r report, source string, cpus int, v *record.Values) {
	seconds := func(m record.Metric, ns int64) { v.Set(m, float64(ns)/1e9) }
	v.Set(record.ProcessCPU, r.CPUSeconds())
	v.Set(record.IdleCores, max(0, float64(cpus)*float64(r.WallNs)/1e9-r.CPUSeconds()))
	seconds(record.MutatorCPU, r.MutatorCPUNs)
	ns := r.byRole()
	if c.neverFrees {
		ns[jvmfacts.PauseWork] = 0 // what the VM thread does here is not GC
	}
	switch source {
	case fromBean:
		seconds(record.GCCPU, r.GCCPUNs)
		seconds(record.GCCPURuntime, r.GCCPUNs)
	case fromThreads:
		seconds(record.GCCPU, ns[jvmfacts.PauseWork]+ns[jvmfacts.ConcurrentWork])
	}
	if len(r.Threads) == 0 {
		return
	}
	seconds(record.JITCPU, ns[jvmfacts.Compiling])
	if c.jdk.release >= c.splitFrom {
		seconds(record.GCPauseCPU, ns[jvmfacts.PauseWork])
		seconds(record.GCConcurrentCPU, ns[jvmfacts.ConcurrentWork])
	}
}

func warnOfThreads(o *record.Outcome, measured []report) {
	// Below this part of the process's CPU, GC's share is right to the digits that reports show.
	const maxUnclassifiedShare = 0.001
	if o.GCCPUSource == fromNothing {
		o.Warnf("no_gc_cpu", "this JDK does not report its GC CPU, and this system does not report that of each thread; use JDK 26 or later, or Linux")
	}
	names, totalNs := map[string]bool{}, int64(0)
	for _, r := range measured {
		for _, thread := range r.Threads {
			if jvmfacts.RoleOf(thread.Name) == jvmfacts.Unclassified {
				names[thread.Name] = true
				totalNs += thread.CPUNs
			}
		}
	}
	if share := float64(totalNs) / 1e9 / o.Sum(record.ProcessCPU); share > maxUnclassifiedShare && o.GCCPUSource == fromThreads {
		o.Warnf("unclassified_threads", "%.1f%% of the CPU went to threads that gcbench does not know (%s); if they are the collector's, add that to GC's share",
			100*share, strings.Join(slices.Sorted(maps.Keys(names)), ", "))
	}
}
