package target

import (
	"maps"
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/mmu"
	"github.com/gcbench/gcbench/internal/record"
)

var utilisationWindows = map[time.Duration]record.Metric{
	time.Millisecond:       record.MMU1ms,
	10 * time.Millisecond:  record.MMU10ms,
	100 * time.Millisecond: record.MMU100ms,
}

// RecordStops stores every stop of the world in an iteration, in order, and
// the minimum mutator utilisation that they leave. The wall time must be set.
func RecordStops(it *record.Iteration, stops []record.Pause) {
	it.Pauses = stops[:min(len(stops), record.MaxPausesKept)]
	intervals := make([]mmu.Stop, len(stops))
	for i, stop := range stops {
		intervals[i] = mmu.Stop{Start: time.Duration(stop[0]), End: time.Duration(stop[0] + stop[1])}
	}
	span := time.Duration(it.Values.Get(record.Wall) * float64(time.Second))
	for _, point := range mmu.Curve(intervals, span, slices.Collect(maps.Keys(utilisationWindows))) {
		it.Values.Set(utilisationWindows[point.Window], point.Utilisation)
	}
}
