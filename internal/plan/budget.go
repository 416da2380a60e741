package plan

import (
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

const (
	// benchmarkBudget is the default for each benchmark of a gate. With gcbench's start and end, one takes under a minute.
	benchmarkBudget = 55 * time.Second
	// Each round has a layout of its own, and so many short rounds tell more than a few long ones.
	wantedRounds = 24
	// measuringShare is about the part of a budget that is left after building, linking and starting forks.
	measuringShare = 0.6
	// Below shortBenchTime an iteration has few cycles, and below leastBenchTime few turns.
	shortBenchTime, leastBenchTime = 150 * time.Millisecond, 50 * time.Millisecond
)

// fillBudget has a gate take as many forks as fit in its budget, unless the sweep says how many.
func (s *Draft) fillBudget(notef func(format string, args ...any)) {
	// Other shards' cells count here, so that all shards run their forks alike and can be merged.
	measured := lists.Filter(s.Cells, func(c *Cell) bool { return c.Basis == record.Measured })
	onlyBenchmarks := !slices.ContainsFunc(measured, func(c *Cell) bool { return c.Own == nil || !c.Own.IsBenchmark() })
	defaultFor := func(cells []*Cell) time.Duration {
		return benchmarkBudget * time.Duration(len(lists.GroupBy(cells, func(c *Cell) string { return c.Workload })))
	}
	budget, allShards := s.Budget, s.Budget*time.Duration(max(1, s.Shard.Count))
	switch given := s.root.Get("forks"); {
	case s.Against == nil || len(measured) == 0:
		return
	case given != nil && s.sweep.Forks != AutoForks:
		if budget > 0 {
			notef("the sweep states forks: %d, so the budget does not choose their number", s.Forks)
		}
		return
	case budget == 0 && (given != nil || !onlyBenchmarks):
		return
	case budget == 0:
		budget, allShards = defaultFor(s.measuredCells()), defaultFor(measured)
		s.leastPairs = defaultForks
	}
	if len(s.measuredCells()) > 0 {
		s.Precision, s.BudgetSeconds = 0, budget.Seconds()
	}
	if onlyBenchmarks {
		s.shortenForks(time.Duration(measuringShare * float64(allShards) / float64(wantedRounds*len(measured))))
	}
}

// shortenForks fits a benchmark's fork into about that time, as far as the sweep leaves its settings open.
func (s *Draft) shortenForks(forkTime time.Duration) {
	openIterations := s.root.Get("iterations") == nil
	if openIterations {
		s.Iterations = 2
	}
	benchTime := forkTime / time.Duration(s.Iterations+max(1, s.ForkSchedule.Warmup))
	// Each iteration starts after a collection, so short ones would see no GC. One long one, in half as many rounds, does.
	if benchTime < shortBenchTime && openIterations && s.root.Get("warmup") == nil {
		s.Iterations, s.ForkSchedule.Warmup = 1, 0
		s.Warmup = s.ForkSchedule.WarmupText()
		benchTime = 2 * forkTime
	}
	s.ForkSchedule.Measured = s.Iterations
	for _, w := range s.Own {
		w.Shorten(max(leastBenchTime, benchTime))
	}
}

// LeastRounds is the fewest that a run takes, whatever its budget: two of each kind give an interval.
func (p *Plan) LeastRounds() int {
	pairs := max(2, p.leastPairs)
	if p.AloneEvery == 0 {
		return pairs
	}
	return pairs + max(2, pairs/2)
}

// SetRounds gives every measured cell a fork in each of that many rounds.
func (p *Plan) SetRounds(rounds int) {
	p.Forks = rounds
	for _, c := range p.measuredCells() {
		c.Forks = rounds
	}
}
