package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

// operationTable has a Go benchmark's figures as go test gives them. It is nil for any other workload.
func (s *workloadReport) operationTable() *table.Table {
	return figureTable("For one operation", s.Cells, func(cells []*cell) (columns []table.Column) {
		for _, m := range []record.Metric{record.Wall, record.ProcessCPU, record.GCCPU, record.AllocBytes, record.AllocObjects} {
			columns = append(columns, table.Numbers(metricTitle(m), cells, func(c *cell) stats.Interval {
				if c.BenchmarkN() == 0 {
					return stats.Unknown()
				}
				return c.Get(m).Times(1 / c.BenchmarkN())
			}).In(m.Definition().Unit))
		}
		return columns
	}, "An iteration's figures over its b.N.")
}

// runtimesOf lists the versions that a collector ran on. The user's own programs bring theirs with them.
func runtimesOf(m *record.Manifest, collector string) []string {
	cells := analysis.Only(m.Cells, func(c record.PlannedCell) bool { return c.Collector == collector })
	versions := mapped(cells, func(c record.PlannedCell) string { return c.Runtime })
	if i := slices.IndexFunc(m.Collectors, func(c record.Collector) bool { return c.Name == collector }); i >= 0 {
		versions = slices.Insert(versions, 0, m.Collectors[i].Runtime)
	}
	return distinct(versions, strings.TrimSpace)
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
	benchmarks := analysis.Only(m.Cells, func(c record.PlannedCell) bool { return c.Operations > 0 })
	counts := distinct(benchmarks, func(c record.PlannedCell) string { return fmt.Sprintf("%d for %s", c.Operations, c.Workload) })
	if len(counts) > 0 {
		sentences = append(sentences, "A benchmark's iteration is what its timer covers, with b.N fixed at "+list(counts)+".")
	}
	if m.Against != nil {
		base, now := m.Against.Sides()
		sentences = append(sentences, fmt.Sprintf("We ran %s back to back with %s in each round.", now, base))
	}
	return sentences
}
