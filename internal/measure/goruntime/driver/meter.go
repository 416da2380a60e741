package driver

import (
	"math"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// sampleEveryNs spaces the readings of the heap, so that they cost next to nothing.
const sampleEveryNs = 4e6

// minPeakSamples is how many samples, at random points of a cycle, come within about a tenth of its peak.
const minPeakSamples = 8

// The gauges come first, so that sampling can read them alone.
const (
	liveBytes = iota
	goalBytes
	objectBytes
	cycles
	gauges // how many of the above there are
)

const (
	dedicatedSeconds = gauges + iota
	idleMarkSeconds
	assistSeconds
	pauseCPUSeconds
	userSeconds
	scavengeSeconds
	allocBytes
	allocObjects
	limiterCycle
	pauseHistogram
	allMetrics
)

var metricNames = [allMetrics]string{
	liveBytes:        "/gc/heap/live:bytes",
	goalBytes:        "/gc/heap/goal:bytes",
	objectBytes:      "/memory/classes/heap/objects:bytes",
	cycles:           "/gc/cycles/total:gc-cycles",
	dedicatedSeconds: "/cpu/classes/gc/mark/dedicated:cpu-seconds",
	idleMarkSeconds:  "/cpu/classes/gc/mark/idle:cpu-seconds",
	assistSeconds:    "/cpu/classes/gc/mark/assist:cpu-seconds",
	pauseCPUSeconds:  "/cpu/classes/gc/pause:cpu-seconds",
	userSeconds:      "/cpu/classes/user:cpu-seconds",
	scavengeSeconds:  "/cpu/classes/scavenge/total:cpu-seconds",
	allocBytes:       "/gc/heap/allocs:bytes",
	allocObjects:     "/gc/heap/allocs:objects",
	limiterCycle:     "/gc/limiter/last-enabled:gc-cycle",
	pauseHistogram:   "/sched/pauses/total/gc:seconds",
}

// meter reads the runtime's counters.
type meter struct {
	// hiddenBytes is the profiler's part of the heap, which no figure includes.
	hiddenBytes int64
	rss         rssMeter
	dueNs       atomic.Int64

	// mu guards the rest, which whichever thread takes a sample updates.
	mu      sync.Mutex
	samples [allMetrics]metrics.Sample
	pauses  pauseLog
	// before holds the counters at the end of the last iteration, so that nothing falls between two.
	before       [allMetrics]int64
	pausesBefore []uint64

	count, liveSum, goalSum, peakBytes int64
}

func newMeter() *meter {
	m := &meter{rss: openRSSMeter(), pauses: newPauseLog()}
	for i, name := range metricNames {
		m.samples[i].Name = name
	}
	metrics.Read(m.samples[:])
	m.pausesBefore = make([]uint64, len(m.samples[pauseHistogram].Value.Float64Histogram().Counts))
	return m
}

// value returns the last reading of a metric, with seconds as nanoseconds.
func (m *meter) value(metric int) int64 {
	v := m.samples[metric].Value
	if v.Kind() == metrics.KindFloat64 {
		return int64(math.Round(v.Float64() * 1e9))
	}
	return int64(v.Uint64())
}

func (m *meter) gauge(metric int) int64 {
	metrics.Read(m.samples[:gauges])
	return m.value(metric) - m.hiddenBytes
}

func (m *meter) liveBytes() int64 { return m.gauge(liveBytes) }
func (m *meter) goalBytes() int64 { return m.gauge(goalBytes) }

// reset forgets everything up to now.
func (m *meter) reset() {
	var discarded Report
	m.end(&discarded, 0)
}

func (m *meter) begin() {
	m.count, m.liveSum, m.goalSum, m.peakBytes = 0, 0, 0, 0
	m.rss.reset()
}

// offer takes a sample if one is due. Threads call it between requests: a
// goroutine of its own would wake and disturb the scheduler.
func (m *meter) offer(nowNs int64) (sampled bool) {
	if nowNs < m.dueNs.Load() || !m.mu.TryLock() {
		return false
	}
	m.dueNs.Store(nowNs + sampleEveryNs)
	metrics.Read(m.samples[:gauges])
	m.accumulate()
	m.pauses.keepUp(m.value(cycles))
	m.mu.Unlock()
	return true
}

func (m *meter) accumulate() {
	m.count++
	m.liveSum += m.value(liveBytes)
	m.goalSum += m.value(goalBytes)
	m.peakBytes = max(m.peakBytes, m.value(objectBytes))
}

func (m *meter) change(metric int) int64 {
	now := m.value(metric)
	change := now - m.before[metric]
	m.before[metric] = now
	return change
}

// endPhase returns what an iteration has come to so far.
func (m *meter) endPhase(r *Report) Progress {
	metrics.Read(m.samples[:pauseHistogram])
	m.pauses.read()
	since := func(metric int) int64 { return m.value(metric) - m.before[metric] }
	return Progress{
		WallNs: r.WallNs, ProcessCPUNs: r.ProcessCPUNs, Cycles: since(cycles), AllocBytes: since(allocBytes),
		GCNs:         since(dedicatedSeconds) + since(idleMarkSeconds) + since(assistSeconds) + since(pauseCPUSeconds),
		PauseTotalNs: int64(m.pauses.stats.PauseTotal) - m.pauses.totalBeforeNs,
	}
}

// end fills in the report of an iteration that began at startNs.
func (m *meter) end(r *Report, startNs int64) {
	metrics.Read(m.samples[:])
	m.accumulate()
	r.DedicatedNs, r.IdleMarkNs, r.AssistNs = m.change(dedicatedSeconds), m.change(idleMarkSeconds), m.change(assistSeconds)
	r.PauseCPUNs, r.UserNs, r.ScavengeNs = m.change(pauseCPUSeconds), m.change(userSeconds), m.change(scavengeSeconds)
	r.Cycles, r.AllocBytes, r.AllocObjects = m.change(cycles), m.change(allocBytes), m.change(allocObjects)
	r.LimiterOn = min(1, m.change(limiterCycle))
	r.LiveBytes = m.liveSum/m.count - m.hiddenBytes
	r.HeapGoalBytes, r.PeakHeapBytes = m.goalSum/m.count-m.hiddenBytes, m.peakBytes-m.hiddenBytes
	// A few samples that fall between cycles say nothing of the peak.
	if r.Cycles > 0 && m.count < minPeakSamples {
		r.PeakHeapBytes = -1
	}
	r.PeakRSSBytes = m.rss.peakBytes()

	histogram := m.samples[pauseHistogram].Value.Float64Histogram()
	for i, count := range histogram.Counts {
		if count > m.pausesBefore[i] {
			r.PauseCount += int64(count - m.pausesBefore[i])
			r.PauseMaxNs = int64(1e9 * histogram.Buckets[min(i+1, len(histogram.Buckets)-2)])
		}
	}
	copy(m.pausesBefore, histogram.Counts)
	m.pauses.drain(r, startNs)
}
