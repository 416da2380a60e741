// Package reports writes a run's tables, plots and pages from its results
// alone. It knows nothing of how anything ran.
package reports

import (
	"io"
	"path/filepath"
	"slices"

	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/reports/summary"
)

// The files that Write adds to a run folder.
const (
	SummaryFile  = "summary.csv"
	MarkdownFile = "report.md"
)

// Report is a run and its summary.
type Report struct {
	Run   *record.Run
	Cells []*summary.Cell
}

// New summarises a run.
func New(run *record.Run) *Report { return &Report{run, summary.Of(run)} }

// Write writes every report into dir. It leaves iterations.csv alone if that is what the run was read from.
func (r *Report) Write(dir string) error {
	write := func(name string, content func(io.Writer) error) error {
		return record.WriteFile(filepath.Join(dir, name), content)
	}
	if !r.Run.ReadFrom(filepath.Join(dir, record.IterationsFile)) {
		if err := write(record.IterationsFile, r.Run.WriteIterations); err != nil {
			return err
		}
	}
	if err := write(SummaryFile, func(w io.Writer) error { return summary.WriteCSV(w, r.Cells, r.Run.VaryKeys) }); err != nil {
		return err
	}
	sections := r.sections()
	for _, s := range sections {
		if figure := r.heapFigure(s); len(figure.Panels) > 0 {
			s.plot = "plots/" + s.fileStem() + ".svg"
			if err := write(s.plot, figure.WriteSVG); err != nil {
				return err
			}
		}
	}
	return write(MarkdownFile, func(w io.Writer) error { return r.writeMarkdown(w, sections) })
}

// notes returns what the reader must know about the run as a whole.
func (r *Report) notes() []string {
	notes := slices.Clone(r.Run.Damage)
	if gap := summary.Incomplete(r.Run); gap != "" {
		notes = append(notes, gap)
	}
	if m := r.Run.Manifest; m != nil {
		notes = append(notes, m.Warnings...)
	}
	return notes
}
