package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/document"
)

// between writes the least and the greatest of some counts: "6 forks", or "4 to 6 forks".
func between(counts []int, noun string) string {
	least, most := slices.Min(counts), slices.Max(counts)
	if least == most {
		return units.Count(most, noun)
	}
	return fmt.Sprintf("%d to %s", least, units.Count(most, noun))
}

// method is a paragraph for a paper. It says only what the run's files show.
func (r *report) method() string {
	var sentences []string
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	m := r.Run.Manifest
	if m != nil {
		say("We used gcbench %s, with seed %d.", m.Gcbench, m.Sweep.Seed)
	}
	for _, cells := range analysis.ByBasis(r.Cells) {
		if cells[0].Modelled() {
			say("We simulated %s, in %s.", r.collectorList(cells), repetitions(cells))
			say("%s", strings.TrimSpace("The model has no noise: an interval over its forks covers the workload's randomness, and not the model's error. "+summary.ModelErrors(summaries(r.Cells))))
			continue
		}
		say("We measured %s%s.", r.collectorList(cells), r.hosts())
		say("Each configuration ran in %s.", repetitions(cells))
		if inTurns := lists.Filter(cells, tookTurns); len(inTurns) > 0 {
			say("Configurations that are compared also ran in %s each that took short turns on the same CPUs, one stopped while another ran. "+
				"Ratios of CPU time and allocation come from those, round by round, and all other figures from the forks that ran alone.",
				between(lists.Map(inTurns, func(c *cell) int { return len(c.Turns) }), "fork"))
		}
		if m == nil {
			continue
		}
		say("A fork is a fresh process, and %s.", r.forkOrder())
		if slices.ContainsFunc(cells, isPinned) {
			say("Forks were pinned to their CPUs.")
		}
		if slices.ContainsFunc(r.Run.Forks, func(f *record.Fork) bool { return f.LayoutSeed != 0 }) {
			say("Go programs were linked again for each round, with their functions in another random order.")
		}
		switch piloted := m.Pilot != nil || slices.ContainsFunc(m.Parts, func(p record.Part) bool { return p.Pilot != nil }); {
		case piloted && m.Sweep.Precision == 0:
			say("The number of rounds was as many as fit in %s, and did not depend on their results.", units.Seconds(m.Sweep.BudgetSeconds))
		case piloted:
			say("A separate pilot, whose forks are not in the results, fixed the number of forks, aiming at ±%s.", units.PrecisePercent(m.Sweep.Precision))
		}
	}
	if m != nil {
		sentences = append(sentences, programSentences(m)...)
	}
	sentences = append(sentences, r.sourceCaveats()...)
	say("The fork is the unit of analysis. Intervals are 95%%: Student's t over the forks' means, and Fieller's for shares and ratios. No outlier was dropped.")
	if analysis.Has(r.Cells, record.ProcessCPU) && analysis.Has(r.Cells, record.GCCPU) {
		say("Lower-bound overhead follows Cai et al. (2022); where there are several forks, its baseline was chosen on half of them and estimated on the rest.")
	}
	if failed := lists.Filter(r.Cells, func(c *cell) bool { return !c.Fits() }); len(failed) > 0 {
		say("In %d of the %d configurations a fork failed or passed its heap; those are marked, and left out of overheads, ratios and rankings.", len(failed), len(r.Cells))
	}
	sentences = append(sentences, lists.Map(summary.Concerns(summaries(r.Cells)), warningSentence)...)
	return strings.Join(sentences, " ")
}

// lesserDoubts word the common warnings that change no answer.
var lesserDoubts = map[string]string{
	"outlier": "one fork was far from the others", "few_cycles": "an iteration had few collections", "one_fork": "there was only one fork",
	"off_cpu": "threads waited for a CPU", "pause_cpu": "GC CPU may be overstated", "survivors": "some forks failed",
	"model_error": "the model missed its twin by more than it states", "heap_goal": "the heap was not the size asked for", "heap_rounded": "the heap was rounded",
	"oom": "the heap was too small", "over_limit": "the live data did not fit the heap", "timeout": "a fork timed out", "crashed": "a fork crashed",
	"profile": "there were few samples", "jit": "the JIT compiler was still at work", "not_pinned": "forks were not pinned",
}

// warningSentence says it in a reader's words, and gives the code to look up.
func warningSentence(c *summary.Concern) string {
	return fmt.Sprintf("In %s, %s (%s).", units.Count(len(c.Cells), "cell"), cmp.Or(doubts[c.Code], lesserDoubts[c.Code], "gcbench gave a warning"), c.Code)
}

func (r *report) forkOrder() string {
	if r.Run.IsTuning() {
		return "this was a tuning: the stage search ran each setting once and then the best ones again, so its means and intervals flatter those. " +
			"The stage confirm, if there is one, ran the winner and the default in fresh pairs, each in random order"
	}
	return "each round ran one fork of every configuration in random order"
}

func isPinned(c *cell) bool {
	return len(c.Forks) > 0 && c.Forks[0].AllowedCPUs != "" && !warning.NotPinned.In(c.Warnings)
}

func repetitions(cells []*cell) string {
	var forks, measured, warmups []int
	for _, c := range cells {
		forks = append(forks, len(c.Forks)+len(c.Failed))
		for _, fork := range c.Forks {
			warmup := lists.Count(fork.Iterations, func(it record.Iteration) bool { return it.Warmup })
			measured, warmups = append(measured, len(fork.Iterations)-warmup), append(warmups, warmup)
		}
	}
	text := between(forks, "fork")
	if len(measured) > 0 {
		text += " of " + between(measured, "iteration")
	}
	if len(warmups) > 0 && slices.Max(warmups) > 0 {
		text += ", after " + between(warmups, "warm-up iteration")
	}
	return text
}

// collectorList names the cells' collectors, with the versions of the real ones, and their workloads.
func (r *report) collectorList(cells []*cell) string {
	collectors := lists.Distinct(cells, func(c *cell) string { return c.Collector })
	if m := r.Run.Manifest; m != nil && !cells[0].Modelled() {
		for i, name := range collectors {
			if versions := runtimesOf(m, name); len(versions) > 0 {
				collectors[i] += " (" + list(versions) + ")"
			}
		}
	}
	return list(collectors) + " running " + list(lists.Distinct(cells, func(c *cell) string { return c.Workload }))
}

func (r *report) hosts() string {
	m := r.Run.Manifest
	if m == nil {
		return ""
	}
	parts := lists.Filter(m.Parts, func(p record.Part) bool { return len(p.Measured) > 0 })
	kinds := lists.GroupBy(parts, func(p record.Part) string { return p.Host.String() })
	if len(kinds) < 2 {
		return ", on " + m.Host.String()
	}
	return ", on " + list(lists.Map(kinds, func(same []record.Part) string {
		return fmt.Sprintf("%s (for %s)", same[0].Host, list(lists.Map(same, func(p record.Part) string { return list(p.Measured) })))
	}))
}

func (r *report) methodSection() *document.Section {
	section := &document.Section{Title: "Method", Paragraphs: []string{r.method()}}
	section.Items = []string{fmt.Sprintf("The run has %s in %s. Figures are for one iteration.", units.Count(len(r.Run.Forks), "fork"), units.Count(len(r.Cells), "cell"))}
	if m := r.Run.Manifest; m != nil {
		section.Items = append(section.Items, "Started on "+m.Created.Format("2006-01-02 15:04 MST")+".")
		for _, c := range m.Collectors {
			section.Items = append(section.Items, fmt.Sprintf("Collector %s is %s: %s, %s.", c.Name, c.Setup(), c.Basis, list(runtimesOf(m, c.Name))))
		}
	}
	if r.usesTrends() {
		section.Items = append(section.Items, "In the answers and findings, a change from one heap to another comes from a regression of all the curve's forks on GC's share, "+
			"unless a test of lack of fit rejects that line. So it can differ from the ratio of two rows.")
	}
	section.Items = append(section.Items, "An interval that is lopsided or has no bound is written as [lower, upper]; summary.csv has both limits of every one.")
	return section
}

// runtimesOf lists the versions that a collector ran on. The user's own programs bring theirs with them.
func runtimesOf(m *record.Manifest, collector string) []string {
	cells := lists.Filter(m.Cells, func(c record.PlannedCell) bool { return c.Collector == collector })
	versions := lists.Map(cells, func(c record.PlannedCell) string { return c.Runtime })
	if i := slices.IndexFunc(m.Collectors, func(c record.Collector) bool { return c.Name == collector }); i >= 0 {
		versions = slices.Insert(versions, 0, m.Collectors[i].Runtime)
	}
	return lists.Distinct(versions, strings.TrimSpace)
}

// programSentences say, for the method, how heaps and work were sized, and what the sides were.
func programSentences(m *record.Manifest) (sentences []string) {
	say := func(when func(record.PlannedCell) bool, sentence string) {
		if slices.ContainsFunc(m.Cells, when) {
			sentences = append(sentences, sentence)
		}
	}
	if m.Sweep.HeapBasis == "minheap" {
		say(func(c record.PlannedCell) bool { return c.BasisBytes > 0 }, "Heaps written as multiples are of the workload's minimum heap.")
	} else {
		say(func(c record.PlannedCell) bool { return c.BasisBytes > 0 && c.Build == "" }, "Heaps written as multiples are of the workload's nominal live size.")
		say(func(c record.PlannedCell) bool { return c.BasisBytes > 0 && c.Build != "" }, "A real program's multiples are of its peak live size, as stated or as one pilot run found it.")
	}
	benchmarks := lists.Filter(m.Cells, func(c record.PlannedCell) bool { return c.Operations > 0 })
	counts := lists.Distinct(benchmarks, func(c record.PlannedCell) string { return fmt.Sprintf("%d for %s", c.Operations, c.Workload) })
	if len(counts) > 0 {
		sentences = append(sentences, "A benchmark's iteration is what its timer covers, with b.N fixed at "+list(counts)+".")
	}
	if m.Against != nil {
		base, now := m.Against.Sides()
		sentences = append(sentences, fmt.Sprintf("Each round ran both %s and %s.", now, base))
	}
	return sentences
}
