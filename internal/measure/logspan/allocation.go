package logspan

import (
	"math"
	"sort"

	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/record"
)

// allocation is what a log shows of a span's new objects.
type allocation struct {
	// allocatedBytes are those of coveredNs of the span's time.
	allocatedBytes, coveredNs float64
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

// setAllocation takes what the log leaves out to be like what it shows, if that is at least half.
// It leaves alone a figure that the runtime has counted.
func (s *Span) setAllocation(v *record.Values) {
	if s.shared {
		return
	}
	if lengthNs := float64(s.EndNs - s.StartNs); !v.Has(record.AllocBytes) && s.Cycles > 0 && 2*s.coveredNs >= lengthNs && s.allocatedBytes > 0 {
		v.Set(record.AllocBytes, math.Round(s.allocatedBytes*max(1, lengthNs/s.coveredNs)))
	}
	if s.detailed > 0 && 2*s.detailed >= s.young {
		scale := float64(s.young) / float64(s.detailed)
		v.Set(record.SurvivedBytes, math.Round(scale*float64(max(0, s.survivedBytes))))
		v.Set(record.PromotedBytes, math.Round(scale*float64(max(0, s.promotedBytes))))
	}
}
