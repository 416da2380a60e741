package tune

import (
	"fmt"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// Advice is the outcome of a tuning. Its fields are those of advice.json.
type Advice struct {
	FormatVersion  int             `json:"format_version"`
	Command        []string        `json:"command"`
	Runtime        command.Runtime `json:"runtime"`
	RuntimeVersion string          `json:"runtime_version,omitempty"`
	CPUs           int             `json:"cpus"`
	BudgetSeconds  float64         `json:"budget_s"`
	ElapsedSeconds float64         `json:"elapsed_s"`
	Forks          int             `json:"forks"`
	LiveBytes      *float64        `json:"live_bytes,omitempty"`
	Verdict        Verdict         `json:"verdict"`
	// Setting is what to paste. It is empty unless the verdict is Saves or Fits.
	Setting string `json:"setting,omitempty"`
	// Candidate is the search's winner, whatever became of it. CPUSaving is its, as a share of the default's CPU, over Pairs.
	Candidate string    `json:"candidate,omitempty"`
	Pairs     int       `json:"pairs,omitempty"`
	CPUSaving *Estimate `json:"cpu_saving,omitempty"`
	// InTurns says that those pairs took turns.
	InTurns bool `json:"in_turns,omitempty"`
	// PerUnitOfWork says that the ranking and CPUSaving are of the CPU for each unit of the load's work.
	PerUnitOfWork bool     `json:"per_unit_of_work,omitempty"`
	Warnings      []string `json:"warnings,omitempty"`

	tuner *tuner
}

// Estimate is a value and its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Lo    float64 `json:"lo"`
	Hi    float64 `json:"hi"`
}

// advise sums up the forks so far. whole says that the tuning ran to its end.
func (t *tuner) advise(whole bool) *Advice {
	a := &Advice{FormatVersion: record.FormatVersion, Runtime: t.runtime, Verdict: Unconfirmed, PerUnitOfWork: t.countsWork, tuner: t}
	if whole {
		a.Verdict = t.verdict()
	}
	if why := t.fixedTime(); why != "" {
		a.warnf("%s", why)
		if a.Verdict == KeepDefault {
			a.Verdict = NotFixedWork
		}
	}
	if size := t.liveBytes(); !math.IsNaN(size) {
		a.LiveBytes = &size
	}
	all := append([]*point{t.base}, t.tried...)
	// Warnings come from the forks that the advice rests on.
	decisive := []*point{t.base}
	if p := t.pairs; p != nil {
		all, decisive = append(all, p.base, p.winner), []*point{p.base, p.winner}
		a.Candidate, a.Pairs = p.winner.text, p.complete()
		_, a.InTurns = p.ofCPU()
		if change := p.cpuChange(); change.Bounded() && !math.IsInf(change.Hi, 0) && a.Verdict != Unconfirmed && a.Verdict != NotFixedWork {
			a.CPUSaving = &Estimate{-change.Value, -change.Hi, -change.Lo}
		}
		if done := min(p.base.forks(), p.winner.forks()); done < p.planned && whole && len(p.winner.failures()) == 0 {
			a.warnf("only %d of the %d pairs planned were completed, as forks failed or were slower than in the search", done, p.planned)
		}
	}
	for _, p := range all {
		a.Forks += p.forks()
	}
	if a.Verdict == Saves || a.Verdict == Fits {
		a.Setting = a.Candidate
		a.warnOfSetting(t.pairs.winner)
	}
	a.warnOfSchedule()
	a.warnOfDeafness()
	a.warnOfForks(decisive)
	return a
}

func (a *Advice) warnf(format string, args ...any) {
	a.Warnings = append(a.Warnings, fmt.Sprintf(format, args...))
}

// closeLimit is the multiple of the live size below which a limit is close to it. GC CPU goes
// as live ÷ (heap − live), so from here a live heap that grows by half has three times the cost.
const closeLimit = 2

func (a *Advice) warnOfSetting(winner *point) {
	t := a.tuner
	live, limit := t.liveBytes(), float64(winner.HeapBytes)
	switch {
	case limit > 0 && limit < closeLimit*live:
		fate := "the collector will run nearly all the time, and the soft limit will be passed all the same"
		if t.runtime == command.JVM {
			fate = "the JVM will collect ever more often, and then run out of memory"
		}
		a.warnf("the limit of %s is close to the live size of %s: if that grows, %s; allow more memory if you can", units.Bytes(limit), units.Bytes(live), fate)
	case limit > 0 && math.IsNaN(live):
		a.warnf("the default showed no live size, so the limit of %s may be close to it; try the setting on your largest input", units.Bytes(limit))
	case limit > 0 && winner.GOGC <= 0:
		a.warnf("a fixed limit does not grow with the input; tune again if the live size nears %s", units.Bytes(limit/closeLimit))
	}
	switch cycles := winner.average(measuredCycles); {
	case cycles == 0:
		a.warnf("with this setting the program never collected while it was measured, so a larger input or a longer run will save less")
	case cycles < target.MinCycles && winner.trials[0].partial:
		// Every fork's cycles fall in about the same places, so the interval cannot show this.
		a.warnf("with this setting only %s GC cycles fell in a fork's measured iterations, so the saving may be off by the cost of one; measure more iterations, or longer ones", units.Short(cycles))
	}
	if bound, got := t.goals.MaxLatency.Seconds(), winner.mean(latency); bound > 0 && got.Hi > bound {
		a.warnf("the latency is under its target of %s on average, but its interval reaches %s; raise --budget to narrow it", units.Seconds(bound), units.Seconds(got.Hi))
	}
}

func (a *Advice) warnOfSchedule() {
	// A wider interval than this hides the difference between two good settings.
	const wideShare = 0.05
	t := a.tuner
	switch {
	case t.whyNoTurns != "":
		a.warnf("forks ran alone, since %s", t.whyNoTurns)
	case !t.inTurns && a.CPUSaving != nil && a.CPUSaving.Hi-a.CPUSaving.Lo > wideShare && t.whyAlone(0) == "":
		a.warnf("the interval is wide; if two copies of the program can run at once, --schedule turns cancels most of the host's noise")
	}
}

// warnOfDeafness warns of a Go program that collects as often whatever GOGC is.
func (a *Advice) warnOfDeafness() {
	const (
		highGOGC  = 400 // this should take three quarters of the cycles away
		stillLeft = 0.9
	)
	cycles, t := metric(record.GCCycles), a.tuner
	usual := t.base.average(cycles)
	high := slices.DeleteFunc(slices.Clone(t.tried), func(p *point) bool { return p.GOGC < highGOGC || p.MemoryLimitBytes > 0 })
	if usual >= target.MinCycles && len(high) > 0 && !slices.ContainsFunc(high, func(p *point) bool { return !(p.average(cycles) > stillLeft*usual) }) {
		a.warnf("the program collects as often whatever GOGC is, so it or its wrapper may set GOGC or a limit itself, or call runtime.GC; remove that, and tune again")
	}
}

// warnOfForks passes on the forks' own warnings, once for each kind.
func (a *Advice) warnOfForks(points []*point) {
	// A good setting collects seldom, and the advice rests on process CPU, not on GC's share of it.
	told := []warning.Code{warning.CoarseAllocation, warning.FewCycles, warning.NeverCollected, warning.Profile, warning.NoSampler}
	var trials []trial
	for _, p := range points {
		trials = append(trials, p.trials...)
	}
	for _, t := range trials {
		for _, w := range t.Warnings {
			if slices.Contains(told, warning.Code(w.Code)) {
				continue
			}
			told = append(told, warning.Code(w.Code))
			count := len(trials) - len(slices.DeleteFunc(slices.Clone(trials), func(other trial) bool { return warning.Code(w.Code).In(other.Warnings) }))
			a.warnf("%s (%d of %s warned of this)", w.Message, count, units.Count(len(trials), "fork"))
		}
	}
	for _, p := range points {
		if failed := p.failures(); len(failed) > 0 {
			a.warnf("with %s, %d of %s ended in %s: %s", p.text, len(failed), units.Count(len(p.trials), "fork"), failed[0].Status, failed[0].Reason)
		}
	}
}

// saving returns CPUSaving as an interval.
func (a *Advice) saving() stats.Interval {
	if s := a.CPUSaving; s != nil {
		return stats.Interval(*s)
	}
	return stats.Point(math.NaN())
}
