package jvm

import (
	"maps"
	"slices"

	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/jvmfacts"
	"github.com/gcbench/gcbench/internal/record"
)

type threadCPU struct {
	Name  string
	CPUNs int64
}

func (r report) byRole() (ns jvmfacts.CPU) {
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
		return record.FromJVMTotal
	case !slices.ContainsFunc(reports, func(r report) bool { return len(r.Threads) == 0 }):
		return record.FromJVMThreads
	}
	return record.FromNothing
}

func (c *collector) convertCPU(r report, source string, cpus int, v *record.Values) {
	seconds := func(m record.Metric, ns int64) { v.Set(m, float64(ns)/1e9) }
	v.Set(record.ProcessCPU, r.CPUSeconds())
	v.Set(record.IdleCores, max(0, float64(cpus)*float64(r.WallNs)/1e9-r.CPUSeconds()))
	seconds(record.MutatorCPU, r.MutatorCPUNs)
	threads := r.byRole().Under(c.neverFrees)
	if len(r.Threads) > 0 {
		threads.SetParts(v, c.jdk.release >= c.splitFrom)
	}
	switch source {
	case record.FromJVMTotal:
		seconds(record.GCCPU, r.GCCPUNs)
		seconds(record.GCCPURuntime, r.GCCPUNs)
	case record.FromJVMThreads:
		v.Set(record.GCCPU, threads.GCSeconds())
	}
}

func warnOfThreads(o *record.Outcome, measured []report) {
	// Below this part of the process's CPU, GC's share is right to the digits that reports show.
	const maxUnclassifiedShare = 0.001
	if o.GCCPUSource == record.FromNothing {
		o.Warn(warn.NoGCCPUInJDK())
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
	if share := float64(totalNs) / 1e9 / o.Sum(record.ProcessCPU); share > maxUnclassifiedShare && o.GCCPUSource == record.FromJVMThreads {
		o.Warn(warn.UnclassifiedThreads(share, slices.Sorted(maps.Keys(names))))
	}
}
