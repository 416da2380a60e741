package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

// An answer is what a person would say of one workload: what GC costs, which heap to choose, and how sure that is.
type answer struct {
	*workloadReport
	// cells are those of one group: the measured ones, if it has any.
	cells []*cell
	// candidates are those among them whose collectors collect, if any does.
	candidates []*cell
	// shape is the curve of the collector whose chosen heap is the cheapest.
	shape analysis.Shape
	// from is the default or the smallest heap on it, and choice the one past which memory stops paying. Both are nil if none fits.
	from, choice *cell
	// rivals are the other collectors' cells at the chosen heap.
	rivals []*cell
}

// mainGroup is the one with the most cells, and of equals the last, which in a gate is the new side.
func (s *workloadReport) mainGroup() *analysis.Group {
	groups := slices.Clone(s.Groups)
	slices.Reverse(groups)
	return slices.MaxFunc(groups, func(a, b *analysis.Group) int { return len(a.Cells) - len(b.Cells) })
}

func (s *workloadReport) newAnswer() *answer {
	a := &answer{workloadReport: s, cells: s.mainGroup().Cells}
	if measured := lists.Filter(a.cells, func(c *cell) bool { return !c.Modelled() }); len(measured) > 0 {
		a.cells = measured
	}
	curves := analysis.Curves(a.cells)
	// One that never collects is the cheapest by design, and says nothing of what GC costs.
	if slices.ContainsFunc(a.cells, collects) {
		curves = lists.Filter(curves, func(curve []*cell) bool {
			return slices.ContainsFunc(curve, collects) || !slices.ContainsFunc(curve, (*cell).Fits)
		})
	}
	a.candidates = slices.Concat(curves...)
	for _, curve := range curves {
		shape := analysis.ShapeOf(curve, s.cost)
		if len(shape.Fitting) == 0 {
			continue
		}
		if from, choice := choose(shape, s.cost); a.choice == nil || choice.Get(s.cost).Value < a.choice.Get(s.cost).Value {
			a.shape, a.from, a.choice = shape, from, choice
		}
	}
	if a.choice != nil {
		a.rivals = lists.Filter(a.candidates, func(c *cell) bool { return c != a.choice && strings.EqualFold(c.Heap, a.choice.Heap) })
	}
	return a
}

// choose returns a curve's default or smallest heap, and the one past which memory stops paying.
func choose(shape analysis.Shape, cost record.Metric) (from, choice *cell) {
	cells := shape.Fitting
	from, choice = cells[max(0, slices.IndexFunc(cells, (*cell).IsDefault))], cmp.Or(shape.Plateau.From, cells[len(cells)-1])
	// A larger heap is worth naming only if it pays by itself.
	if first := slices.Index(cells, choice); first > slices.Index(cells, from) {
		choice = cells[first+max(0, slices.IndexFunc(cells[first:], func(c *cell) bool { return shape.Step(from, c).Pays() }))]
		if choice.Get(cost).Value >= from.Get(cost).Value {
			choice = from
		}
	}
	return from, choice
}

// collects is true also of a cell that fits and has no figure for it.
func collects(c *cell) bool { return c.Fits() && c.Get(record.GCCPU).Value != 0 }

// text is a few sentences, and then any caveat that could change them.
func (a *answer) text() string {
	switch {
	case a.Run.IsTuning():
		return "This run is a tuning, and advice.txt has its verdict."
	case a.choice == nil && slices.ContainsFunc(a.cells, (*cell).Fits):
		return a.Name + " has no figure above 0 for " + metricTitle(a.cost) + "."
	case a.choice == nil:
		return fmt.Sprintf("%s ran in none of the heaps: %s.", a.Name, list(lists.Distinct(a.cells, func(c *cell) string { return string(c.Status) })))
	}
	return strings.Join(lists.Filter([]string{a.share(), a.heap(), a.beyond(), a.ranking(), a.smaller(), a.caveat()}, func(s string) bool { return s != "" }), " ")
}

// heapName is the setting as a person would say it.
func heapName(c *cell) string {
	switch {
	case strings.EqualFold(c.Heap, "default"):
		return "the default"
	case c.GOGC() > 0:
		return strings.ToUpper(c.Heap)
	}
	return c.Heap
}

func (a *answer) share() string {
	where := "at " + heapName(a.from)
	if len(analysis.Curves(a.Cells)) > 1 {
		where += " under " + a.from.Series
	}
	if len(a.Groups) > 1 {
		where += " (" + a.from.Group.Conditions() + ")"
	}
	text := fmt.Sprintf("%s takes %s of %s %s", a.Name, table.Quantity(a.from.Get(a.cost), record.Seconds), metricTitle(a.cost), where)
	if share := a.from.Get(record.GCShare); share.Known() {
		text = fmt.Sprintf("%s spends %s of its CPU on GC %s", a.Name, percentWithin(share), where)
	}
	fails := a.shape.FailsLarger
	if a.shape.Fails != nil {
		fails = append([]*cell{a.shape.Fails}, fails...)
	}
	if len(fails) > 0 {
		text += ", and fails at " + list(lists.Map(fails, heapName))
	}
	return text + "."
}

// percentWithin writes "24% (21 to 27)", with the limits rounded outwards.
func percentWithin(e stats.Interval) string {
	steps := 1.0
	if max(math.Abs(e.Value), math.Abs(e.Hi)) < 0.03 {
		steps = 10
	}
	number := func(share float64, round func(float64) float64) string {
		// cmp.Or turns -0 into 0.
		return strconv.FormatFloat(cmp.Or(round(100*steps*share)/steps, 0), 'f', -1, 64)
	}
	text := number(e.Value, math.Round) + "%"
	if e.Bounded() && !math.IsInf(e.Hi-e.Lo, 0) && e.Hi-e.Lo > 1e-9 {
		text += fmt.Sprintf(" (%s to %s)", number(e.Lo, math.Floor), number(e.Hi, math.Ceil))
	}
	return text
}

// negated turns a change into a saving.
func negated(e stats.Interval) stats.Interval {
	return stats.Interval{Value: -e.Value, Lo: -e.Hi, Hi: -e.Lo}
}

// ranking sets the cheapest collector against the next, at the chosen heap.
func (a *answer) ranking() string {
	tied, dearer := analysis.Cheapest(append([]*cell{a.choice}, a.rivals...), a.cost)
	lead := "At " + heapName(a.choice)
	if a.choice == a.from {
		lead = "There"
	}
	switch {
	case len(tied) > 1 && !analysis.GapBetween(tied[0], tied[1], a.cost).Testable():
		return fmt.Sprintf("%s, %s took the least %s.", lead, tied[0].Series, metricTitle(a.cost))
	case len(tied) > 1:
		return fmt.Sprintf("%s, %s take the least %s, and cannot be told apart.", lead, list(lists.Map(tied, seriesOf)), metricTitle(a.cost))
	case len(dearer) > 0:
		return fmt.Sprintf("%s, %s takes the least %s, and %s, the next, takes %s more.", lead, tied[0].Series, metricTitle(a.cost),
			dearer[0].Series, percentWithin(analysis.GapBetween(tied[0], dearer[0], a.cost).Change()))
	case len(a.rivals) > 0 && !slices.ContainsFunc(a.rivals, (*cell).Fits):
		return fmt.Sprintf("%s, only %s runs.", lead, a.choice.Series)
	}
	return ""
}

// smaller names another collector that does about as well in much less memory, which no ranking at one heap shows.
func (a *answer) smaller() string {
	const mostMemory = 2.0 / 3
	near := lists.Filter(a.candidates, func(c *cell) bool {
		return c.Fits() && c.Series != a.choice.Series && bytesOf(c) <= mostMemory*bytesOf(a.choice) &&
			analysis.GapBetween(a.choice, c, a.cost).Change().Value < analysis.WorthSaving
	})
	if len(near) == 0 {
		return ""
	}
	c := slices.MinFunc(near, func(x, y *cell) int { return cmp.Compare(bytesOf(x), bytesOf(y)) })
	change, direction := analysis.GapBetween(a.choice, c, a.cost).Change(), "more"
	if change.Value < 0 {
		change, direction = negated(change), "less"
	}
	return fmt.Sprintf("%s at %s needs only %s MiB, for %s %s %s.", c.Series, heapName(c), mebibytes(bytesOf(c)), percentWithin(change), direction, metricTitle(a.cost))
}

func bytesOf(c *cell) float64 {
	_, bytes := memoryOf(c)
	return bytes
}

func mebibytes(bytes float64) string {
	if bytes < 10*units.MiB {
		return fmt.Sprintf("%.1f", bytes/units.MiB)
	}
	return fmt.Sprintf("%.0f", bytes/units.MiB)
}

// memoryOf returns the name and the size of the best measure of a cell's memory. The size may be NaN.
func memoryOf(c *cell) (name string, bytes float64) {
	if rss := c.Get(record.PeakRSS); rss.Known() {
		return "RSS", rss.Value
	}
	if c.HeapBytes > 0 {
		return "the heap", float64(c.HeapBytes)
	}
	return "the heap", c.Get(record.PeakHeap).Value
}

// heap says what the chosen heap buys.
func (a *answer) heap() string {
	if a.choice == a.from {
		return ""
	}
	change := a.shape.Step(a.from, a.choice).Gap.Change()
	verb, moves := "cuts", "raises"
	if change.Value < 0 {
		change = negated(change)
	} else {
		verb = "raises"
	}
	lead := "Choose"
	// The change may go either way, and by enough to matter.
	if change.Lo < 0 && change.Hi > analysis.WorthSaving {
		lead = "The best guess is"
	}
	text := fmt.Sprintf("%s %s, which %s %s by %s", lead, heapName(a.choice), verb, metricTitle(a.cost), percentWithin(change))
	name, was := memoryOf(a.from)
	if _, now := memoryOf(a.choice); was > 0 && now > 0 {
		if now < was {
			moves = "lowers"
		}
		text += fmt.Sprintf(" and %s %s from %s to %s MiB", moves, name, mebibytes(was), mebibytes(now))
	}
	return text + "."
}

// beyond says what more memory than the chosen heap would save.
func (a *answer) beyond() string {
	plateau := a.shape.Beyond(a.choice)
	most := math.Ceil(-100 * plateau.Gap.Change().Lo)
	switch {
	case a.shape.Last.From == nil:
		return ""
	case plateau.From == nil && len(a.shape.FailsLarger) > 0:
		return "No larger heap ran without a failure."
	case plateau.From == nil:
		return "No larger heap was tried."
	case !plateau.Gap.Testable():
		return "More memory saved under " + units.Percent(analysis.WorthSaving) + "."
	case most <= 0:
		return "More memory than that saves nothing."
	case most <= 100*analysis.WorthSaving:
		return fmt.Sprintf("More memory than that saves under %.0f%%.", most)
	case plateau.Gap.Change().Hi < 0:
		return fmt.Sprintf("More memory than that saves only %s.", percentWithin(negated(plateau.Gap.Change())))
	}
	return fmt.Sprintf("More memory is not shown to help, but might save up to %.0f%%.", most)
}

// readingNote says how to read the answers.
func (r *report) readingNote() string {
	var sentences []string
	if slices.ContainsFunc(r.answers, func(a *answer) bool { return a.from != nil && len(a.from.Forks) > 1 }) {
		sentences = append(sentences, "Brackets are 95% intervals.")
	}
	if slices.ContainsFunc(r.Cells, func(c *cell) bool { return strings.HasSuffix(strings.ToLower(c.Heap), "x") }) {
		basis := "live size"
		if m := r.Run.Manifest; m != nil && m.Sweep.HeapBasis == "minheap" {
			basis = "least heap"
		}
		sentences = append(sentences, "A heap of 2x is twice the "+basis+".")
	}
	if r.usesTrends() {
		sentences = append(sentences, "Savings are fitted over all the heaps.")
	}
	return strings.Join(sentences, " ")
}

func (r *report) usesTrends() bool {
	return slices.ContainsFunc(r.answers, func(a *answer) bool { return a.shape.HasTrend() })
}
