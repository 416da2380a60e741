package driver

import (
	"strconv"

	"github.com/gcbench/gcbench/internal/analyze/histogram"
	"github.com/gcbench/gcbench/internal/model/program"
)

// Report is the raw account of one iteration. A count is −1 where it is unknown.
type Report struct {
	WallNs, ProcessCPUNs int64
	// StartNs is on the sampler's clock, and SystemCPUNs is the kernel's part of ProcessCPUNs. Only Linux has them.
	StartNs, SystemCPUNs int64
	// MutatorCPUNs is that of the threads that serve requests. It is negative unless the program has a loop.
	MutatorCPUNs int64
	// The runtime's classes of time on a P. They move only when a cycle ends,
	// so they cover the cycles that ended in this iteration.
	DedicatedNs, IdleMarkNs, AssistNs, PauseCPUNs, UserNs, ScavengeNs int64

	Cycles, PauseCount, PauseTotalNs, PauseMaxNs int64
	AllocBytes, AllocObjects                     int64
	// LiveBytes and HeapGoalBytes are means over the iteration, and PeakHeapBytes the most that was seen.
	LiveBytes, HeapGoalBytes, PeakHeapBytes int64
	PeakRSSBytes, MemoryLimitBytes          int64
	// LimiterOn is 1 if the runtime's cap on GC CPU acted.
	LimiterOn int64
	// CyclesMet and MaxCyclesMet count the cycles that ended during the first RequestsLogged requests.
	RequestsLogged, CyclesMet, MaxCyclesMet int64

	Checksum uint64
	Latency  histogram.Sparse
	// CyclePauses holds, for each cycle, when it ended and the sum of its two pauses, in nanoseconds.
	CyclePauses [][2]int64
	// KindLatency and Phases are empty unless the program has several.
	KindLatency []histogram.Sparse
	Phases      []Progress
}

// Progress is an iteration's account from its start to the end of a phase.
type Progress struct {
	WallNs, ProcessCPUNs, PauseTotalNs int64
	// GCNs adds up the collector's classes of time on a P.
	GCNs               int64
	Cycles, AllocBytes int64
}

// CPUSeconds returns the process's CPU time.
func (r Report) CPUSeconds() float64 { return float64(r.ProcessCPUNs) / 1e9 }

// Static buffers stay out of the measured heap, and cost no memory until they are used.
var (
	latencies     [program.MaxThreads]histogram.Dense
	latencyBuffer [histogram.Buckets][2]int64
	lineBuffer    [1 << 22]byte

	kindLatencies     [program.MaxKinds]histogram.Dense
	kindLatencyBuffer [program.MaxKinds][histogram.Buckets][2]int64
	kindBuffer        [program.MaxKinds]histogram.Sparse
	phaseBuffer       [program.MaxPhases]Progress
)

// appendMessage writes the report as encoding/json would, which cannot do so without allocating.
func (r *Report) appendMessage(out []byte) []byte {
	out = strconv.AppendUint(append(out, `{"iteration":{"Checksum":`...), r.Checksum, 10)
	out = appendCounts(out, []count{
		{"WallNs", r.WallNs}, {"ProcessCPUNs", r.ProcessCPUNs}, {"MutatorCPUNs", r.MutatorCPUNs},
		{"StartNs", r.StartNs}, {"SystemCPUNs", r.SystemCPUNs},
		{"DedicatedNs", r.DedicatedNs}, {"IdleMarkNs", r.IdleMarkNs}, {"AssistNs", r.AssistNs},
		{"PauseCPUNs", r.PauseCPUNs}, {"UserNs", r.UserNs}, {"ScavengeNs", r.ScavengeNs},
		{"Cycles", r.Cycles}, {"PauseCount", r.PauseCount}, {"PauseTotalNs", r.PauseTotalNs}, {"PauseMaxNs", r.PauseMaxNs},
		{"AllocBytes", r.AllocBytes}, {"AllocObjects", r.AllocObjects},
		{"LiveBytes", r.LiveBytes}, {"HeapGoalBytes", r.HeapGoalBytes},
		{"PeakHeapBytes", r.PeakHeapBytes}, {"PeakRSSBytes", r.PeakRSSBytes}, {"MemoryLimitBytes", r.MemoryLimitBytes},
		{"LimiterOn", r.LimiterOn},
		{"RequestsLogged", r.RequestsLogged}, {"CyclesMet", r.CyclesMet}, {"MaxCyclesMet", r.MaxCyclesMet},
	})
	out = appendPairs(appendKey(out, "Latency"), r.Latency)
	out = appendPairs(appendKey(out, "CyclePauses"), r.CyclePauses)
	out = append(appendKey(out, "KindLatency"), '[')
	for i, latency := range r.KindLatency {
		out = appendPairs(appendComma(out, i), latency)
	}
	out = append(appendKey(append(out, ']'), "Phases"), '[')
	for i := range r.Phases {
		out = r.Phases[i].appendTo(appendComma(out, i))
	}
	return append(out, "]}}\n"...)
}

func (p *Progress) appendTo(out []byte) []byte {
	out = strconv.AppendInt(append(out, `{"WallNs":`...), p.WallNs, 10)
	out = appendCounts(out, []count{
		{"ProcessCPUNs", p.ProcessCPUNs}, {"PauseTotalNs", p.PauseTotalNs}, {"GCNs", p.GCNs},
		{"Cycles", p.Cycles}, {"AllocBytes", p.AllocBytes},
	})
	return append(out, '}')
}

type count struct {
	name  string
	value int64
}

func appendCounts(out []byte, counts []count) []byte {
	for _, c := range counts {
		out = strconv.AppendInt(appendKey(out, c.name), c.value, 10)
	}
	return out
}

// appendComma goes before item i of a list.
func appendComma(out []byte, i int) []byte {
	if i == 0 {
		return out
	}
	return append(out, ',')
}

func appendKey(out []byte, name string) []byte {
	return append(append(append(out, `,"`...), name...), `":`...)
}

func appendPairs(out []byte, pairs [][2]int64) []byte {
	out = append(out, '[')
	for i, pair := range pairs {
		out = strconv.AppendInt(append(appendComma(out, i), '['), pair[0], 10)
		out = append(strconv.AppendInt(append(out, ','), pair[1], 10), ']')
	}
	return append(out, ']')
}
