package command

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/marks"
	"github.com/gcbench/gcbench/internal/measure/proctree"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// moment is a time, and what the program had used by then.
type moment struct {
	atNs int64
	proctree.Reading
}

// window is one iteration.
type window struct {
	from, to moment
	warmup   bool
	// wallNs is set where it is not the whole of the window.
	wallNs         int64
	latencySeconds *float64
	// work is how much the load says that it did, or 0.
	work float64
	// mark is set if the program marked the iteration itself.
	mark *marks.Mark
}

func (w window) cpuSeconds() float64 { return float64(w.to.CPUNs-w.from.CPUNs) / 1e9 }

// whole is the window from the program's start to its end.
func (a *attempt) whole() window {
	exit := a.process.Exit
	w := window{from: moment{atNs: exit.StartNs}, to: moment{exit.EndNs, a.last}}
	w.to.CPUNs = exit.UserNs + exit.SystemNs
	if !a.last.Aliased {
		w.to.PeakRSSBytes = max(exit.PeakRSSBytes, a.last.PeakRSSBytes)
	}
	return w
}

// findWindows settles what the iterations were, unless a load has.
func (a *attempt) findWindows() {
	switch {
	case len(a.Load) > 0:
		return
	case a.IterationEnd != nil:
		a.takePatterns()
	default:
		a.takeMarks()
	}
	if len(a.windows) > 0 {
		a.chooseWarmup()
	} else if a.Status == record.OK {
		a.windows = []window{a.whole()}
	}
}

// minPatternSeconds is the shortest iteration that a line's way through a pipe, up to a few milliseconds, leaves about right.
const minPatternSeconds = 0.05

func (a *attempt) takePatterns() {
	whole := a.whole()
	switch found := a.lines.windows; {
	case a.lines.tooMany:
		a.fail(record.Crashed, "over %s match the pattern %s for an iteration's end; narrow it", units.Count(maxIterations, "line"), a.IterationEnd)
	case len(found) == 0 && a.lines.opened == nil:
		a.fail(record.Crashed, "no line matches the pattern %s for an iteration's start; mend it%s", a.IterationStart, a.out.ending())
	case len(found) == 0:
		a.fail(record.Crashed, "no line matches the pattern %s for an iteration's end; mend it%s", a.IterationEnd, a.out.ending())
	case found[len(found)-1].from.atNs >= whole.to.atNs:
		a.fail(record.Crashed, "the lines around an iteration came only after %s had ended, so they time nothing; have it flush each line as it writes it, and make its iterations longer", a.Args[0])
	default:
		a.windows = found
	}
	short := 0
	for i := range a.windows {
		w := &a.windows[i]
		w.from.atNs = max(w.from.atNs, whole.from.atNs)
		// The last line may be read after the program has gone.
		if w.to.atNs >= whole.to.atNs {
			w.to = whole.to
		}
		if float64(w.to.atNs-w.from.atNs)/1e9 < minPatternSeconds {
			short++
		}
	}
	if short > 0 {
		a.Warn(warn.ShortIterations(short, len(a.windows), minPatternSeconds))
	}
}

func (a *attempt) takeMarks() {
	all, err := marks.Read(filepath.Join(a.scratch, marksFile))
	switch {
	case err != nil:
		a.fail(record.Crashed, "the program's marks cannot be read: %v", err)
		return
	case len(all) > maxIterations:
		a.fail(record.Crashed, "the program marked over %s; mark longer ones", units.Count(maxIterations, "iteration"))
		return
	}
	slices.SortFunc(all, func(a, b marks.Mark) int { return cmp.Compare(a.StartNs, b.StartNs) })
	whole := a.whole()
	for i := range all {
		if i > 0 && all[i].StartNs < all[i-1].EndNs {
			a.windows = nil
			a.Warn(warn.OverlappingMarks())
			return
		}
		// Only the whole run's reading is known, which serves for ratios and peaks.
		w := whole
		w.from.atNs, w.to.atNs, w.to.CPUNs, w.mark = all[i].StartNs, all[i].EndNs, all[i].ProcessCPUNs, &all[i]
		a.windows = append(a.windows, w)
	}
}

// chooseWarmup says which of the iterations that the program ran on its own are warm-up.
func (a *attempt) chooseWarmup() {
	count := a.fork.Schedule.Warmup
	if count == target.AutoWarmup {
		var costs []float64
		for _, w := range a.windows {
			costs = append(costs, w.cpuSeconds())
		}
		count = child.WarmupOf(costs)
	}
	a.failedWarmup = count > len(a.windows)
	if count >= len(a.windows) && a.Status == record.OK {
		a.Warn(warn.ShortWarmup(len(a.windows), count))
		count = len(a.windows) - 1
	}
	for i := range a.windows {
		a.windows[i].warmup = i < count
	}
}
