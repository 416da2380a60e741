package logspan

import (
	"math"
	"sort"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/record"
)

// allocation is what a log shows of a span's new objects.
type allocation struct {
	// allocatedBytes are those of coveredNs of the span's time.
	allocatedBytes, coveredNs float64
	// coveredToNs is the end of the last stretch, and mostBytes the largest.
	coveredToNs, mostBytes int64
	// estimatedBytes is the figure that was recorded from them, or 0.
	estimatedBytes float64
	// shared says that several processes wrote one log, so that its heap sizes cannot be told apart.
	shared bool
	// detailed counts the young collections that gave their generations' sizes.
	young, detailed              int
	survivedBytes, promotedBytes int64
}

// spread gives each span the part of a stretch's bytes that falls within it, by time.
func (l *Log) spread(stretch gclog.Stretch) {
	fromNs := int64(stretch.From)
	toNs := max(int64(stretch.To), fromNs+1)
	first := sort.Search(len(l.Spans), func(i int) bool { return l.Spans[i].EndNs > fromNs })
	for i := first; i < len(l.Spans) && l.Spans[i].StartNs < toNs; i++ {
		s := &l.Spans[i]
		withinNs := float64(min(toNs, s.EndNs) - max(fromNs, s.StartNs))
		s.allocatedBytes += float64(stretch.Bytes) * withinNs / float64(toNs-fromNs)
		s.coveredNs += withinNs
		s.coveredToNs, s.mostBytes = max(s.coveredToNs, min(toNs, s.EndNs)), max(s.mostBytes, stretch.Bytes)
	}
}

func (a *allocation) addSurvivors(e *gclog.Event) {
	// G1's mixed collections are young ones too, whose promotion the old regions that they free hide.
	if !e.IsYoung() && e.Name != "Mixed" {
		return
	}
	a.young++
	if heap := e.Heap; heap.PromotedBytes.Known {
		a.detailed++
		a.survivedBytes += heap.SurvivorBytes.Value + heap.PromotedBytes.Value
		a.promotedBytes += heap.PromotedBytes.Value
	}
}

// estimateBytes takes what the log leaves out to be like what it shows. It is unknown if that is under half.
func (s *Span) estimateBytes() (bytes float64, known bool) {
	if s.Cycles == 0 || s.allocatedBytes <= 0 {
		return 0, false
	}
	perNs := s.allocatedBytes / s.coveredNs
	bytes = max(s.allocatedBytes, perNs*float64(s.coveredToNs-s.StartNs))
	// However long it went on after its last collection, it did not allocate enough for another.
	bytes += min(perNs*float64(s.EndNs-s.coveredToNs), max(float64(s.mostBytes), bytes/float64(s.Cycles)))
	return math.Round(bytes), 2*s.allocatedBytes >= bytes
}

// WarnIfCoarse warns if the measured iterations' allocation rests on sizes that the log has rounded by much of a cycle.
func (l *Log) WarnIfCoarse(o *record.Outcome) {
	// A cycle's bytes are the difference of two sizes in whole MiB, so with fewer they may be a fifth off.
	const leastCycleBytes = 5 * units.MiB
	var bytes, cycles float64
	for i, s := range l.Spans {
		if s.estimatedBytes > 0 && !o.Iterations[i].Warmup {
			bytes, cycles = bytes+s.estimatedBytes, cycles+float64(s.Cycles)
		}
	}
	if bytes < leastCycleBytes*cycles {
		o.Warn(warn.CoarseAllocation(bytes / cycles))
	}
}

// setAllocation leaves alone a figure that the runtime has counted.
func (s *Span) setAllocation(v *record.Values) {
	if s.shared {
		return
	}
	if bytes, known := s.estimateBytes(); known && !v.Has(record.AllocBytes) {
		s.estimatedBytes = bytes
		v.Set(record.AllocBytes, bytes)
	}
	if s.detailed > 0 && 2*s.detailed >= s.young {
		scale := float64(s.young) / float64(s.detailed)
		v.Set(record.SurvivedBytes, math.Round(scale*float64(max(0, s.survivedBytes))))
		v.Set(record.PromotedBytes, math.Round(scale*float64(max(0, s.promotedBytes))))
	}
}
