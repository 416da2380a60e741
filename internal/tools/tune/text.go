package tune

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

// Text writes the advice for a terminal, less its warnings: the frontier, the confirmation and what to do.
func (a *Advice) Text() string {
	var words []string
	for _, arg := range a.Command {
		words = append(words, escape.Shell(arg))
	}
	t := a.tuner
	paragraphs := []string{
		fmt.Sprintf("%s\n%s on %s. %s in %s. %s", strings.Join(words, " "), cmp.Or(a.RuntimeVersion, string(a.Runtime)),
			units.Count(a.CPUs, "CPU"), units.Count(a.Forks, "fork"), units.Seconds(a.ElapsedSeconds), a.liveText()),
		"Search, measured. " + t.searchTable(),
	}
	if a.Pairs > 0 {
		lead := fmt.Sprintf("Confirmation, measured on %s of fresh forks, with 95%% intervals.", units.Count(a.Pairs, "pair"))
		if a.InTurns {
			lead = fmt.Sprintf("Confirmation, with 95%% intervals. The saving and the change in peak RSS are measured on %s of fresh forks in turns, and all else on these, which ran alone.", units.Count(a.Pairs, "pair"))
		}
		paragraphs = append(paragraphs, lead+"\n"+t.confirmationTable())
	}
	return escape.Terminal(strings.Join(append(paragraphs, a.conclusion()), "\n\n")) + "\n"
}

func (a *Advice) liveText() string {
	switch {
	case a.LiveBytes == nil:
		return "The live size is unavailable."
	case *a.LiveBytes == 0:
		return "Live size: under 1 MiB, measured."
	case a.Runtime == command.JVM:
		return fmt.Sprintf("Live size: %s, estimated.", units.Bytes(*a.LiveBytes))
	}
	return fmt.Sprintf("Live size: %s at its peak, measured.", units.Bytes(*a.LiveBytes))
}

// frontier returns the points that no other beats on both memory and CPU, from points by rising memory.
func frontier(points []*point) []*point {
	var kept []*point
	least := math.Inf(1)
	for _, p := range points {
		if used := p.rankedCPU(); used < least && len(p.failures()) == 0 && p.average(peakRSS) > 0 {
			kept, least = append(kept, p), used
		}
	}
	return kept
}

// figures makes a table of points. estimate says how much of each interval is shown.
func (t *tuner) figures(points []*point, estimate func(stats.Interval) stats.Interval) *table.Table {
	mean := func(title string, f figure, unit record.Unit) table.Column {
		return table.Numbers(title, points, func(p *point) stats.Interval { return estimate(p.mean(f)) }).In(unit)
	}
	ranked := func(p *point) stats.Interval {
		if len(p.turns) > 0 {
			return stats.Point(p.rankedCPU())
		}
		return estimate(p.mean(cpu))
	}
	cpuTitle := "CPU"
	if t.countsWork {
		cpuTitle = "CPU per unit"
	}
	tab := &table.Table{}
	tab.Add(
		table.Text("Setting", points, func(p *point) string { return p.text }),
		table.Counts("Forks", points, (*point).forks),
		mean("Peak RSS", peakRSS, record.Bytes), table.Numbers(cpuTitle, points, ranked).In(record.Seconds),
		mean("Work", work, record.Number), mean("Wall", metric(record.Wall), record.Seconds),
		mean("GC", metric(record.GCShare), record.Share),
		table.Numbers("Max pause", points, func(p *point) stats.Interval { return stats.Point(p.worst(longestPause)) }).In(record.Seconds),
		mean("Latency", latency, record.Seconds),
	)
	return tab
}

func (t *tuner) searchTable() string {
	points := append([]*point{t.base}, t.tried...)
	// A setting with no figure, whose forks all failed, comes first.
	slices.SortStableFunc(points, func(a, b *point) int { return cmp.Compare(a.average(peakRSS), b.average(peakRSS)) })
	best := frontier(points)
	// The search's forks are few, and chosen by how they came out, so an interval over them would mislead.
	tab := t.figures(points, func(i stats.Interval) stats.Interval { return stats.Point(i.Value) })
	tab.Columns = slices.Insert(tab.Columns, 0, table.Text("", points, func(p *point) string {
		if slices.Contains(best, p) {
			return "*"
		}
		return ""
	}))
	tab.Add(table.Text("Ruled out by", points, func(p *point) string { return t.goals.miss(p, searchHeadroom).text }))
	note := "A * marks the frontier: no other setting needs both less memory and less " + t.cpuName() + ".\n"
	if len(best) == 0 {
		note = "Peak RSS is unavailable, so there is no frontier.\n"
	}
	if len(t.base.turns) > 0 {
		note += "Where a setting took turns with the default, its CPU is the default's times their ratio. The other figures are of forks that ran alone.\n"
	}
	return note + strings.TrimRight(tab.Terminal(), "\n")
}

func (t *tuner) confirmationTable() string {
	// A fork whose partner never ran is in no ratio, so it is in no mean either.
	base, winner := t.pairs.base, t.pairs.winner
	n := min(len(base.trials), len(winner.trials))
	tab := t.figures([]*point{{setting: base.setting, trials: base.trials[:n]}, {setting: winner.setting, trials: winner.trials[:n]}}, func(i stats.Interval) stats.Interval { return i })
	return strings.TrimRight(tab.Terminal(), "\n")
}

// cpuName is what settings are ranked by.
func (t *tuner) cpuName() string {
	if t.countsWork {
		return "CPU for each unit of work"
	}
	return "CPU"
}

// percent writes a share with its interval: "12% [8%, 16%]".
func percent(share stats.Interval) string { return strings.ReplaceAll(table.Change(share), "+", "") }

func (a *Advice) conclusion() string {
	t := a.tuner
	switch a.Verdict {
	case Saves:
		return fmt.Sprintf("%s\nIt saves %s of the default's %s. %s\n%s", a.paste(), percent(a.saving()), t.cpuName(), a.otherChanges(), a.reason())
	case Fits:
		return fmt.Sprintf("%s\nIt keeps the bounds, and the default does not (%s). No saving of %s was confirmed: it changes by %s.\n%s",
			a.paste(), t.defaultMiss().text, t.cpuName(), table.Change(t.pairs.cpuChange()), a.otherChanges())
	case KeepDefault:
		text := "Keep the default: nothing was shown to beat it."
		if share := t.base.average(metric(record.GCShare)); !math.IsNaN(share) {
			text += fmt.Sprintf(" GC takes %s of its CPU.", units.Percent(share))
			if jitShare := t.base.average(metric(record.JITCPU)) / t.base.average(metric(record.ProcessCPU)); summary.JITMovesShare(share, jitShare) {
				text += fmt.Sprintf(" Without the JIT compiler's time, that is %s.", units.Percent(share/(1-jitShare)))
			}
		}
		return text + "\n" + a.whyNot()
	case NotFixedWork:
		return "No recommendation: the forks ran for a fixed time and did unlike amounts of work, so their CPU cannot show which setting is best."
	case NothingFits:
		return fmt.Sprintf("No setting keeps the bounds, nor does the default (%s). %s", t.defaultMiss().text, a.whyNot())
	}
	return "No recommendation: the tuning ended before a setting was confirmed, and the search's figures alone flatter the best."
}

func (a *Advice) paste() string {
	where := "Set this in the program's environment:"
	if a.Runtime == command.JVM {
		where = "Give java these flags, in place of any that choose a collector or size the heap:"
	}
	return fmt.Sprintf("%s\n\n  %s\n", where, a.Setting)
}

func (a *Advice) otherChanges() string {
	var changes []string
	alone := a.tuner.pairs
	most, _ := alone.ofCPU()
	for _, other := range []struct {
		name string
		figure
		from *pairs
	}{{"Wall time", metric(record.Wall), alone}, {"work done", work, alone}, {"peak RSS", peakRSS, most}, {"latency", latency, alone}} {
		if change := other.from.change(other.figure); change.Known() {
			changes = append(changes, other.name+" "+table.Change(change))
		}
	}
	return strings.Join(changes, ", ") + "."
}

func (a *Advice) reason() string {
	if bound := a.tuner.goals.MemoryBytes; bound > 0 {
		return fmt.Sprintf("Its highest peak RSS was %s, of the %s allowed.", units.Bytes(a.tuner.pairs.winner.withTurns().worst(peakRSS)), units.Bytes(bound))
	}
	return fmt.Sprintf("It is the knee of the settings tried, where each doubling of memory must save %s of CPU. --memory sets a bound instead.", units.Percent(kneeSaving))
}

// whyNot says what became of the best setting, where it is not recommended.
func (a *Advice) whyNot() string {
	t := a.tuner
	if t.pairs == nil {
		if bound := float64(t.goals.MemoryBytes); a.Verdict == NothingFits && bound > 0 && t.liveBytes() > (1-searchHeadroom)*bound {
			return fmt.Sprintf("The live size alone is %s.", units.Bytes(t.liveBytes()))
		}
		nearest := t.goals.rank(t.tried)[0]
		if m := t.goals.miss(nearest, searchHeadroom); m.factor > 0 {
			return fmt.Sprintf("The nearest was %s (%s).", nearest.text, m.text)
		}
		return fmt.Sprintf("No setting in the search saved enough %s to be worth its memory.", t.cpuName())
	}
	if m := t.goals.miss(t.pairs.winner, confirmHeadroom); m.factor > 0 {
		return fmt.Sprintf("The best of the search, %s, did not hold on fresh forks (%s).", a.Candidate, m.text)
	}
	text := fmt.Sprintf("On fresh forks the best of the search, %s, changed %s by %s.\n%s", a.Candidate, t.cpuName(), table.Change(t.pairs.cpuChange()), a.otherChanges())
	if saving := a.saving(); saving.Lo <= 0 && saving.Value >= leastSaving && t.pairs.planned < mostPairs {
		text += "\nA longer --budget would narrow the intervals, and might show a saving."
	}
	return text
}
