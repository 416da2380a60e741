package reports

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/document"
	"github.com/gcbench/gcbench/internal/render/table"
)

// reportName is the stem of the Markdown and of the page.
const reportName = "report"

type cell = analysis.Cell

// report is a run and its summary.
type report struct {
	Run *record.Run
	*analysis.Study

	collectors []string
	// hues gives each collector the place of its colour.
	hues                      map[string]int
	answers                   []*answer
	cpuOverhead, wallOverhead map[*cell]analysis.Quotient
	ratios                    map[record.Metric]map[*cell]analysis.Quotient
}

// newReport summarises a run. The baseline is the collector that ratios are to, or "" for the first of each basis.
func newReport(run *record.Run, baseline string) (*report, error) {
	r := &report{Run: run, Study: analysis.Of(run), ratios: map[record.Metric]map[*cell]analysis.Quotient{}}
	// The manifest has every shard's collectors, so that their colours agree.
	if m := run.Manifest; m != nil {
		r.collectors = lists.Distinct(m.Collectors, func(c record.Collector) string { return c.Name })
	}
	// A report needs every cell's estimates, so they are worked out side by side.
	var estimating sync.WaitGroup
	for _, c := range r.Cells {
		if !slices.Contains(r.collectors, c.Collector) {
			r.collectors = append(r.collectors, c.Collector)
		}
		estimating.Go(func() { c.Get(record.Wall) })
	}
	estimating.Wait()
	if baseline != "" && !slices.ContainsFunc(r.collectors, func(name string) bool { return strings.EqualFold(name, baseline) }) {
		return nil, fault.Inputf("--baseline: %s", suggest.Unknown("collector", baseline, r.collectors))
	}
	r.cpuOverhead = analysis.Overheads(r.Groups, record.ProcessCPU, record.GCCPU)
	r.wallOverhead = analysis.Overheads(r.Groups, record.Wall, record.PauseTotal)
	for _, m := range ratioMetrics {
		r.ratios[m] = analysis.Ratios(r.Groups, baseline, r.collectors, m)
	}
	r.hues = huesOf(r.collectors, r.Cells)
	r.answers = lists.Map(r.Workloads, func(w *analysis.Workload) *answer { return r.newWorkloadReport(w).newAnswer() })
	return r, nil
}

// huesOf numbers the collectors in order, but gives a model the number of its real twin.
func huesOf(collectors []string, cells []*cell) map[string]int {
	hues := map[string]int{}
	for i, name := range collectors {
		hues[name] = i
	}
	firsts := lists.FirstOfEach(cells, func(c *cell) string { return c.Collector })
	var imitated []string
	for _, model := range lists.Filter(firsts, func(c *cell) bool { return c.Modelled() && c.Imitates() != "" }) {
		// A second variant of one model keeps its own.
		if i := slices.IndexFunc(firsts, func(c *cell) bool { return !c.Modelled() && c.Imitates() == model.Imitates() }); i >= 0 && !slices.Contains(imitated, model.Imitates()) {
			hues[model.Collector], imitated = hues[firsts[i].Collector], append(imitated, model.Imitates())
		}
	}
	return hues
}

func summaries(cells []*cell) []*summary.Cell {
	return lists.Map(cells, func(c *cell) *summary.Cell { return c.Cell })
}

// writeFiles writes every report into dir. It leaves iterations.csv alone if that is what the run was read from.
func (r *report) writeFiles(dir string) error {
	var group errgroup.Group
	write := func(name string, content func(io.Writer) error) {
		group.Go(func() error { return record.WriteFile(filepath.Join(dir, filepath.FromSlash(name)), content) })
	}
	const summaryFile, benchFile, methodFile = "summary.csv", "bench.txt", "tables/method.tex"
	rows := filepath.Join(dir, record.IterationsFile)
	kept, err := r.placeForOtherRows(dir)
	if err != nil {
		return err
	}
	outline := r.outline()
	others := []string{summaryFile, benchFile, methodFile}
	if compare.HasSides(r.Run) {
		others = append(others, commentFile)
	}
	if err := outline.Check(dir, reportName, others...); err != nil {
		return err
	}
	if kept != "" {
		if err := os.Rename(rows, kept); err != nil {
			return err
		}
	}
	if !r.Run.ReadFrom(rows) {
		write(record.IterationsFile, r.Run.WriteIterations)
	}
	write(summaryFile, func(w io.Writer) error { return summary.WriteCSV(w, summaries(r.Cells), r.Run.VaryKeys) })
	write(benchFile, r.writeBench)
	if compare.HasSides(r.Run) {
		write(commentFile, r.writeComment)
	}
	write(methodFile, textOf(document.LaTeXHeader()+escape.LaTeX(r.method())+"\n"))
	return cmp.Or(outline.Write(dir, reportName), group.Wait())
}

func textOf(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

// outline puts the answers first, then the findings, then each workload's plots and tables, the warnings and the method.
func (r *report) outline() *document.Section {
	root := &document.Section{Title: "gcbench report"}
	if m := r.Run.Manifest; m != nil {
		root.Title += ": " + m.Sweep.Name
	}
	answers := &document.Section{Title: "Answers", SideBySide: true, Sections: lists.Map(r.answers, (*answer).section), Notes: labelledAs("", r.readingNote())}
	verdict, comparison := r.gateSections()
	root.Alerts = withStops(r.notes())
	findings := &document.Section{Title: "Findings"}
	var details []*document.Section
	for _, a := range r.answers {
		if items := a.findings(); len(items) > 0 {
			findings.Sections = append(findings.Sections, &document.Section{Title: a.Name, Tag: table.Tag{Workload: a.Name}, Items: items})
		}
		details = append(details, a.workloadReport.section())
	}
	across := &document.Section{Title: "Across workloads", Tables: r.runTables()}
	for _, s := range slices.Concat([]*document.Section{verdict, answers, comparison, findings, across}, details, []*document.Section{r.timelines(), r.warningSection(), r.methodSection()}) {
		if len(s.Sections)+len(s.Tables)+len(s.Figures)+len(s.Paragraphs)+len(s.Alerts) > 0 {
			root.Sections = append(root.Sections, s)
		}
	}
	return root
}

// workloadReport is one workload of a report, with the analyses that several of its parts share.
type workloadReport struct {
	*report
	*analysis.Workload
	cost    record.Metric
	warmups map[*cell][]analysis.Warmup
	// leftOut counts the plots that were not drawn.
	leftOut int
}

func (r *report) newWorkloadReport(w *analysis.Workload) *workloadReport {
	s := &workloadReport{report: r, Workload: w, cost: analysis.CostMetric(w.Cells), warmups: map[*cell][]analysis.Warmup{}}
	for _, c := range w.Cells {
		s.warmups[c] = analysis.Warmups(c, s.cost)
	}
	return s
}

func (s *workloadReport) section() *document.Section {
	section := &document.Section{Title: s.Name, Tag: table.Tag{Workload: s.Name}, Figures: s.figures(), Tables: s.tables()}
	if s.leftOut > 0 {
		section.Alerts = []string{fmt.Sprintf("At most %d plots of a kind are drawn, which leaves out %d. The tables have every cell.", maxFiguresOfKind, s.leftOut)}
	}
	return section
}

// notes returns what the reader must know about the run as a whole.
func (r *report) notes() []string {
	notes := slices.Clone(r.Run.Damage)
	if gap := summary.Incomplete(r.Run); gap != "" {
		notes = append(notes, gap)
	}
	hasPercentile := func(f *record.Fork) bool {
		return len(f.Measured(record.LatencyP50))+len(f.Measured(record.LatencyP99))+len(f.Measured(record.LatencyP999)) > 0
	}
	if r.Run.Manifest == nil && slices.ContainsFunc(r.Run.Forks, hasPercentile) {
		notes = append(notes, "its latency percentiles are left out, since they cannot be averaged; the run folder has the histograms to pool")
	}
	if m := r.Run.Manifest; m != nil {
		notes = append(notes, m.Warnings...)
		if slices.ContainsFunc(m.Parts, func(p record.Part) bool { return len(p.Measured) > 0 && !p.Host.Like(m.Host) }) {
			notes = append(notes, "its workloads were measured on unlike hosts, so compare their ratios and not their seconds")
		}
	}
	return notes
}

func (r *report) warningSection() *document.Section {
	section := &document.Section{Title: "Warnings"}
	for _, c := range summary.Concerns(summaries(r.Cells)) {
		kind := &document.Section{Title: c.Code}
		for i, on := range c.Cells {
			kind.Items = append(kind.Items, fmt.Sprintf("On %s: %s.", on, c.Messages[i]))
		}
		section.Sections = append(section.Sections, kind)
	}
	return section
}
