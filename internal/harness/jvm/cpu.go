package jvm

import (
	"maps"
	"slices"
	"strings"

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

// role is what a thread of the JVM works on.
type role uint8

const (
	unclassified role = iota
	pauseWork
	concurrentWork
	compiling
	otherWork
	roles
)

// roleOf goes by short prefixes, since the kernel keeps 15 characters of a name
// and newer JDKs leave out the middle to fit.
func roleOf(name string) role {
	switch {
	case hasAnyPrefix(name, "VM Thread", "GC Thread", "RuntimeW", "Safepoi"):
		return pauseWork
	case hasAnyPrefix(name, "G1 ", "CMS ", "Shen", "StrDed", "StringD",
		// JDK 21 to 23 have two ZGCs, and begin the names of the older one's threads with X.
		"ZDir", "ZDri", "ZWork", "ZStat", "ZUn", "XDir", "XDri", "XWork", "XStat", "XUn"):
		return concurrentWork
	case hasAnyPrefix(name, "C1 ", "C2 ", "JVMCI", "Sweeper"):
		return compiling
	case hasAnyPrefix(name, "mutator-", "force-cycles", "java", "VM Peri", "Referen", "Finalizer", "Signal ", "Service", "Monitor", "Notific", "Common-", "AsyncLog"):
		return otherWork
	}
	return unclassified
}

func (r report) byRole() (ns [roles]int64) {
	for _, thread := range r.Threads {
		ns[roleOf(thread.Name)] += thread.CPUNs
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
		ns[pauseWork] = 0 // what the VM thread does here is not GC
	}
	switch source {
	case fromBean:
		seconds(record.GCCPU, r.GCCPUNs)
		seconds(record.GCCPURuntime, r.GCCPUNs)
	case fromThreads:
		seconds(record.GCCPU, ns[pauseWork]+ns[concurrentWork])
	}
	if len(r.Threads) == 0 {
		return
	}
	seconds(record.JITCPU, ns[compiling])
	if c.jdk.release >= c.splitFrom {
		seconds(record.GCPauseCPU, ns[pauseWork])
		seconds(record.GCConcurrentCPU, ns[concurrentWork])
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
			if roleOf(thread.Name) == unclassified {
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
