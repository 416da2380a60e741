package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/document"
	"github.com/gcbench/gcbench/internal/render/table"
)

// workloadTables are those of each workload, in order. One that returns nil is left out.
var workloadTables = []struct {
	// stem ends the names of its files.
	stem     string
	build    func(*workloadReport) *table.Table
	fileOnly bool
}{
	{stem: "cost", build: (*workloadReport).costTable},
	{stem: "operation", build: (*workloadReport).operationTable},
	{stem: "overhead", build: (*workloadReport).overheadTable},
	{stem: "ratios", build: (*workloadReport).ratioTable},
	{stem: "turns", build: func(s *workloadReport) *table.Table { return s.turnsTable("In turns", s.Cells) }},
	{stem: "cpu", build: (*workloadReport).cpuTable},
	{stem: "latency", build: (*workloadReport).latencyTable},
	{stem: "kinds", build: (*workloadReport).kindTable},
	{stem: "phases", build: (*workloadReport).phaseTable},
	{stem: "counters", build: (*workloadReport).counterTable},
	{stem: "memory", build: (*workloadReport).memoryTable},
	{stem: "survival", build: (*workloadReport).survivalTable},
	{stem: "scaling", build: (*workloadReport).scalingTable},
	{stem: "amdahl", build: (*workloadReport).amdahlTable},
	{stem: "steadiness", build: (*workloadReport).steadinessTable},
	{stem: "warmup", build: (*workloadReport).warmupTable, fileOnly: true},
}

func (s *workloadReport) tables() (tables []*document.Table) {
	for _, kind := range workloadTables {
		if t := kind.build(s); t != nil {
			tables = append(tables, &document.Table{Table: t, Stem: document.Stem(s.Name) + "." + kind.stem, FileOnly: kind.fileOnly})
		}
	}
	return tables
}

func (s *workloadReport) costTable() *table.Table {
	t := costTable("Cost", s.Cells, record.GCCores, record.ProcessCores)
	t.Add(table.Numbers("idle cores", s.Cells, analysis.IdleCores))
	t.Note = "For one iteration, ± the 95% interval over forks. Idle cores are those that the cell was given and did not use."
	return t
}

// operationTable has a Go benchmark's figures as go test gives them, or a server's for each unit of work. It is nil for any other workload.
func (s *workloadReport) operationTable() *table.Table {
	return figureTable("For one operation", s.Cells, func(cells []*cell) (columns []table.Column) {
		for _, m := range []record.Metric{record.Wall, record.ProcessCPU, record.GCCPU, record.AllocBytes, record.AllocObjects} {
			columns = append(columns, table.Numbers(metricTitle(m), cells, func(c *cell) stats.Interval {
				if c.BenchmarkN() == 0 {
					return stats.Unknown()
				}
				return c.At(1, m)
			}).In(m.Definition().Unit))
		}
		return columns
	}, "An iteration's figures over its b.N, or over the work that its load did.")
}

func (s *workloadReport) overheadTable() *table.Table {
	return figureTable("Lower-bound overhead", s.Cells, func(cells []*cell) (columns []table.Column) {
		for i, overheads := range []map[*cell]analysis.Quotient{s.cpuOverhead, s.wallOverhead} {
			name := []string{"CPU", "wall"}[i]
			columns = append(columns,
				table.Numbers(name+" overhead", cells, func(c *cell) stats.Interval { return overheads[c].Excess() }).In(record.Share).As(table.Tenths),
				table.Numbers(name+" baseline", cells, func(c *cell) stats.Interval {
					if overheads[c].Baseline == nil {
						return stats.Unknown()
					}
					return overheads[c].Under.Interval()
				}).In(record.Seconds),
				table.Text(name+" baseline from", cells, func(c *cell) string { return nameOf(overheads[c].Baseline) }))
		}
		return columns
	}, "Overhead is total ÷ baseline − 1, so it counts the implicit costs too. The baseline is the least CPU outside GC, or the least wall time outside pauses, "+
		"of any cell of the same runtime. The true overhead is at least this; only noise makes it negative. A baseline too noisy to be told from 0 leaves no upper limit."+s.belowOwnCost())
}

// belowOwnCost explains an overhead that is less than the cell's own GC CPU over the rest, which it can never really be.
func (s *workloadReport) belowOwnCost() string {
	const visible = 0.001
	below := lists.Filter(s.Cells, func(c *cell) bool {
		share := c.Get(record.GCShare).Value
		return s.cpuOverhead[c].Excess().Value < share/(1-share)-visible
	})
	if len(below) == 0 {
		return ""
	}
	share := below[0].Get(record.GCShare).Value
	return fmt.Sprintf(" In %s, the CPU overhead is below what the cell's own GC CPU adds, which for %s is %s. The baseline comes from half of the forks, and those were slower by chance, so take the higher figure.",
		units.Count(len(below), "cell"), nameOf(below[0]), units.PrecisePercent(share/(1-share)))
}

var ratioMetrics = []record.Metric{record.ProcessCPU, record.GCCPU, record.Wall}

func (s *workloadReport) ratioTable() *table.Table {
	return figureTable("Ratios to the baseline", s.Cells, func(cells []*cell) []table.Column {
		columns := []table.Column{table.Text("baseline", cells, func(c *cell) string { return labelled(s.ratios[record.ProcessCPU][c].Baseline) })}
		for _, m := range ratioMetrics {
			columns = append(columns, table.Numbers(metricTitle(m)+" ratio", cells, func(c *cell) stats.Interval { return s.ratios[m][c].Ratio() }).As(table.Limits))
		}
		return append(columns, table.Text("in turns", cells, func(c *cell) string {
			return list(lists.Map(lists.Filter(ratioMetrics, func(m record.Metric) bool { return s.ratios[m][c].InTurns != nil }), metricTitle))
		}))
	}, "Each cell over the baseline collector at the same heap, with its 95% interval.")
}

func (s *workloadReport) cpuTable() *table.Table {
	return figureTable("Where the CPU went", s.Cells, func(cells []*cell) []table.Column {
		hidden := func(bound bool) func(*cell) stats.Interval {
			return func(c *cell) stats.Interval {
				if share, atLeast := analysis.ShareOutsidePauses(c); atLeast == bound {
					return share
				}
				return stats.Unknown()
			}
		}
		return slices.Concat(
			metricColumns(cells, record.GCPauseCPU, record.GCAssistCPU, record.GCConcurrentCPU, record.GCIdleCPU),
			[]table.Column{
				table.Numbers("outside pauses", cells, hidden(false)).In(record.Share),
				table.Numbers("outside pauses, at least", cells, hidden(true)).In(record.Share),
			},
			metricColumns(cells, record.ImplicitCPU, record.CacheCPU, record.JITCPU, record.SampledGCShare))
	}, "Pause, assist and concurrent CPU are parts of GC CPU. Implicit and cache costs lie in the application's own time.")
}

func (s *workloadReport) latencyTable() *table.Table {
	return figureTable("Pauses and latency", s.Cells, func(cells []*cell) []table.Column {
		return metricColumns(cells, record.PauseTotal, record.PauseMax, record.StallTotal, record.PausesPerRequestMax,
			record.MMU10ms, record.LatencyP50, record.LatencyP99, record.LatencyP999, record.LoadLatency)
	}, "Percentiles are of all the forks' requests together. A longest or least figure is the mean of each fork's own. MMU is the minimum mutator utilisation.")
}

// frontiers returns one for each basis that has cells to trade off.
func frontiers(g *analysis.Group) []analysis.Frontier {
	all := lists.Map(analysis.ByBasis(g.Cells), analysis.FrontierOf)
	return lists.Filter(all, func(f analysis.Frontier) bool { return len(f.Cells) > 1 })
}

func (s *workloadReport) survivalTable() *table.Table {
	cells := lists.Filter(s.Cells, func(c *cell) bool { return c.Get(record.SurvivedBytes).Known() })
	return figureTable("What survives", cells, func(cells []*cell) []table.Column {
		return metricColumns(cells, record.AllocBytes, record.SurvivedBytes, record.PromotedBytes)
	}, "")
}

func (s *workloadReport) memoryTable() *table.Table {
	places := map[*cell]string{}
	for _, g := range s.Groups {
		for _, f := range frontiers(g) {
			for _, c := range f.Cells {
				switch better := f.BeatenBy[c]; {
				case better == nil:
					places[c] = "on it, by " + f.Measure
				case analysis.GapBetween(better, c, record.ProcessCPU).Shown(1):
					places[c] = "beaten by " + nameOf(better)
				default:
					places[c] = "not shown to cost more than " + nameOf(better)
				}
			}
		}
	}
	return figureTable("Memory, and the frontier", s.Cells, func(cells []*cell) []table.Column {
		return append(metricColumns(cells, record.AllocBytes, record.LiveBytes, record.PeakHeap, record.PeakRSS),
			table.Text("frontier", cells, func(c *cell) string { return places[c] }))
	}, "A cell is on the frontier if no other of its basis takes less CPU in no more memory.")
}

func (s *workloadReport) scalingTable() *table.Table {
	var all []*cell
	speedUps, efficiencies := map[*cell]stats.Interval{}, map[*cell]stats.Interval{}
	for _, scaling := range s.Scalings() {
		for _, c := range scaling {
			all, speedUps[c] = append(all, c), scaling.SpeedUp(c)
			efficiencies[c] = speedUps[c].Times(float64(scaling[0].CPUs) / float64(c.CPUs))
		}
	}
	return figureTable("Scaling over cores", all, func(cells []*cell) []table.Column {
		return append(metricColumns(cells, record.Wall),
			table.Numbers("speed-up", cells, func(c *cell) stats.Interval { return speedUps[c] }).As(table.Limits),
			table.Numbers("efficiency", cells, func(c *cell) stats.Interval { return efficiencies[c] }).In(record.Share),
			table.Numbers("idle cores", cells, analysis.IdleCores))
	}, "Speed-up is over the fewest CPUs, and efficiency is speed-up for each added multiple of them.")
}

func (s *workloadReport) amdahlTable() *table.Table {
	var firsts []*cell
	scalings := map[*cell]analysis.Scaling{}
	for _, scaling := range s.Scalings() {
		firsts, scalings[scaling[0]] = append(firsts, scaling[0]), scaling
	}
	return figureTable("Amdahl's law", firsts, func(cells []*cell) []table.Column {
		columns := []table.Column{table.Counts("up to cpus", cells, func(c *cell) int { return scalings[c][len(scalings[c])-1].CPUs })}
		for _, m := range []record.Metric{record.Wall, record.PauseTotal} {
			columns = append(columns,
				table.Numbers(metricTitle(m)+": serial share", cells, func(c *cell) stats.Interval { return scalings[c].Fit(m).SerialShare }).In(record.Share).As(table.Tenths),
				table.Numbers(metricTitle(m)+": worst miss", cells, func(c *cell) stats.Interval { return stats.Point(scalings[c].Fit(m).WorstMiss) }).In(record.Share).As(table.Tenths))
		}
		return columns
	}, "The fit is time = serial + parallel ÷ cores. Its interval covers noise, not misfit: a large miss, or a share outside 0 to 100%, means that the law does not hold. Two counts of CPUs always fit.")
}

func (s *workloadReport) steadinessTable() *table.Table {
	variances := map[*cell]analysis.Variance{}
	for _, c := range s.Cells {
		variances[c] = analysis.VarianceOf(c, s.cost)
	}
	return figureTable("Warm-up and variance", s.Cells, func(cells []*cell) []table.Column {
		return []table.Column{
			table.Text("warm-up classes", cells, func(c *cell) string {
				classes := lists.GroupBy(s.warmups[c], func(w analysis.Warmup) stats.WarmupClass { return w.Class })
				return strings.Join(lists.Map(classes, func(same []analysis.Warmup) string { return fmt.Sprintf("%d %s", len(same), same[0].Class) }), ", ")
			}),
			table.Numbers("between iterations", cells, func(c *cell) stats.Interval { return stats.Point(variances[c].Iteration) }).In(record.Share).As(table.Tenths),
			table.Numbers("between forks", cells, func(c *cell) stats.Interval { return stats.Point(variances[c].Fork) }).In(record.Share).As(table.Tenths),
			table.Numbers("best iterations", cells, func(c *cell) stats.Interval { return stats.Point(variances[c].BestIterations) }).As(table.Whole),
		}
	}, fmt.Sprintf("Of %s. A fork of under %d iterations is unclassified. Each level has the standard deviation that it adds, as a share of the mean. "+
		"The best number of iterations in a fork gives the narrowest interval for the time.", metricTitle(s.cost), stats.MinClassified))
}

func (s *workloadReport) warmupTable() *table.Table {
	forks := slices.Concat(lists.Map(s.Cells, func(c *cell) []analysis.Warmup { return s.warmups[c] })...)
	if len(forks) == 0 {
		return nil
	}
	t := cellTable("Warm-up of each fork", lists.Map(forks, func(w analysis.Warmup) *cell { return w.Cell }))
	t.Add(table.Counts("fork", forks, func(w analysis.Warmup) int { return w.Fork.Fork }),
		table.Text("class", forks, func(w analysis.Warmup) string { return string(w.Class) }),
		table.Numbers("steady from iteration", forks, func(w analysis.Warmup) stats.Interval {
			if w.Class == stats.Unclassified || w.Class == stats.NoSteadyState {
				return stats.Unknown()
			}
			return stats.Point(float64(w.SteadyFrom))
		}).As(table.Whole))
	return t
}
