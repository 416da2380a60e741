package analysis

import (
	"time"

	"github.com/gcbench/gcbench/internal/analyze/mmu"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// Utilisation returns the minimum mutator utilisation for each window: the
// mean, over forks, of each fork's worst. A window is unknown if it is longer
// than an iteration. If some stops were not stored, only the windows that have a column are known.
func Utilisation(c *Cell, windows []time.Duration) []stats.Interval {
	byWindow, whole := make([][]float64, len(windows)), len(c.Forks) > 0
	for _, fork := range c.Forks {
		worst, complete := worstWindows(fork, windows)
		whole = whole && complete
		for i, window := range windows {
			if value, found := worst[window]; found {
				byWindow[i] = append(byWindow[i], value)
			}
		}
	}
	columns := map[time.Duration]record.Metric{
		time.Millisecond: record.MMU1ms, 10 * time.Millisecond: record.MMU10ms, 100 * time.Millisecond: record.MMU100ms,
	}
	curve := make([]stats.Interval, len(windows))
	for i, window := range windows {
		curve[i] = stats.Unknown()
		if m, found := columns[window]; found && !whole {
			curve[i] = c.Get(m)
		} else if whole && len(byWindow[i]) == len(c.Forks) {
			curve[i] = stats.Mean(byWindow[i]).Within(0, 1)
		}
	}
	return curve
}

func worstWindows(fork *record.Fork, windows []time.Duration) (worst map[time.Duration]float64, complete bool) {
	worst = map[time.Duration]float64{}
	for i := range fork.Iterations {
		it := &fork.Iterations[i]
		if it.Warmup {
			continue
		}
		// A target sets the utilisation only if it saw every stop. A bare CSV has it without the stops.
		shortest := it.Values.Get(record.MMU1ms)
		if !it.Values.Has(record.MMU1ms) || len(it.Pauses) >= record.MaxPausesKept || len(it.Pauses) == 0 && shortest < 1 {
			return nil, false
		}
		stops := lists.Map(it.Pauses, func(p record.Pause) mmu.Stop {
			return mmu.Stop{Start: time.Duration(p[0]), End: time.Duration(p[0] + p[1])}
		})
		for _, point := range mmu.Curve(stops, time.Duration(it.Values.Get(record.Wall)*float64(time.Second)), windows) {
			if value, found := worst[point.Window]; !found || point.Utilisation < value {
				worst[point.Window] = point.Utilisation
			}
		}
	}
	return worst, true
}
