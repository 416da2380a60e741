package harness

import (
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/gcbench/gcbench/internal/measure/gocpu"
)

const (
	dedicatedSeconds = iota
	idleMarkSeconds
	assistSeconds
	pauseSeconds
	userSeconds
	scavengeSeconds
	cycles
	allocBytes
	allocObjects
	liveBytes
	procs
	allMetrics
)

var metricNames = [allMetrics]string{
	dedicatedSeconds: "/cpu/classes/gc/mark/dedicated:cpu-seconds",
	idleMarkSeconds:  "/cpu/classes/gc/mark/idle:cpu-seconds",
	assistSeconds:    "/cpu/classes/gc/mark/assist:cpu-seconds",
	pauseSeconds:     "/cpu/classes/gc/pause:cpu-seconds",
	userSeconds:      "/cpu/classes/user:cpu-seconds",
	scavengeSeconds:  "/cpu/classes/scavenge/total:cpu-seconds",
	cycles:           "/gc/cycles/total:gc-cycles",
	allocBytes:       "/gc/heap/allocs:bytes",
	allocObjects:     "/gc/heap/allocs:objects",
	liveBytes:        "/gc/heap/live:bytes",
	procs:            "/sched/gomaxprocs:threads",
}

// loaded stands for the start of the runtime, from which its counters run until the first cycle.
var loaded = time.Now()

// buffers let every reading after the first allocate nothing.
var buffers struct {
	sync.Mutex
	samples [allMetrics]metrics.Sample
	stats   debug.GCStats
}

// reading is the clocks and the runtime's counters at one moment.
type reading struct {
	clockNs, processCPUNs int64
	// counters has seconds as nanoseconds.
	counters [allMetrics]int64
	pauseNs  int64
	// staleNs is how long ago the counters of CPU time last moved, which they do when a cycle ends.
	staleNs int64
}

func read() reading {
	buffers.Lock()
	defer buffers.Unlock()
	for i, name := range metricNames {
		buffers.samples[i].Name = name
	}
	metrics.Read(buffers.samples[:])
	debug.ReadGCStats(&buffers.stats)
	lastCycle := loaded
	if buffers.stats.NumGC > 0 {
		lastCycle = buffers.stats.LastGC
	}
	r := reading{
		clockNs: monotonicNs(), processCPUNs: processCPUNs(),
		pauseNs: int64(buffers.stats.PauseTotal), staleNs: max(0, int64(time.Since(lastCycle))),
	}
	for i, sample := range &buffers.samples {
		if sample.Value.Kind() == metrics.KindFloat64 {
			r.counters[i] = int64(sample.Value.Float64() * 1e9)
		} else {
			r.counters[i] = int64(sample.Value.Uint64())
		}
	}
	return r
}

// stretch is what changed from one reading to another.
type stretch struct {
	wallNs, processCPUNs          int64
	cycles, procs, allocatedBytes int64
	pauseNs, liveBytes            int64
	// The window begins headNs before the stretch does, and ends tailNs before it does.
	window         gocpu.Window
	headNs, tailNs int64
}

func between(start, end reading) stretch {
	change := func(metric int) int64 { return max(0, end.counters[metric]-start.counters[metric]) }
	ns := func(metric int) float64 { return float64(change(metric)) }
	return stretch{
		wallNs: end.clockNs - start.clockNs, processCPUNs: end.processCPUNs - start.processCPUNs,
		cycles: change(cycles), procs: end.counters[procs], allocatedBytes: change(allocBytes),
		pauseNs: end.pauseNs - start.pauseNs, liveBytes: end.counters[liveBytes],
		window: gocpu.Window{
			DedicatedNs: ns(dedicatedSeconds), IdleNs: ns(idleMarkSeconds), AssistNs: ns(assistSeconds), PauseNs: ns(pauseSeconds),
			OtherNs: ns(userSeconds) + ns(scavengeSeconds),
		},
		headNs: start.staleNs, tailNs: end.staleNs,
	}
}
