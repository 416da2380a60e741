package reports

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/chart"
	"github.com/gcbench/gcbench/internal/render/document"
	"github.com/gcbench/gcbench/internal/render/table"
	"github.com/gcbench/gcbench/results"
)

// WriteFigures writes into dir the figures and tables that the YAML file at path asks for, from the cells of some runs.
// Each comes with its data and a caption, and method.tex describes the runs. Of the options, [Summary] lists what was
// written, and [OnWarning] gets the notes on the runs.
func WriteFigures(runs []*results.Run, path, dir string, options ...WriteOption) error {
	settings := settingsOf(options)
	spec, err := readPaperSpec(path)
	if err != nil {
		return err
	}
	p, method, err := newPaper(runs, settings.warn)
	if err != nil {
		return err
	}
	files := map[string]func(io.Writer) error{"method.tex": textOf(document.LaTeXHeader() + method)}
	var d yamldoc.Decoder
	for _, e := range slices.Concat(spec.figures, spec.tables) {
		isFigure := slices.Contains(spec.figures, e)
		s := p.selectFor(&d, e, isFigure)
		if s == nil {
			continue
		}
		var caption string
		if isFigure {
			var page chart.Page
			page, caption = s.figure()
			files[e.name+".pdf"], files[e.name+".svg"] = page.WritePDF, page.WriteSVGWithFont
		} else {
			var t *table.Table
			t, caption = s.table()
			files[e.name+".tex"] = textOf(document.LaTeXHeader() + "% It needs \\usepackage{booktabs}.\n" + t.LaTeX(e.widthPt))
			files[e.name+".md"] = textOf(document.MarkdownHeader() + t.Markdown() + "\n" + document.MarkdownParagraph(caption) + "\n")
		}
		files[e.name+".csv"], files[e.name+".caption.tex"] = s.writeCSV, textOf(document.LaTeXHeader()+escape.LaTeX(caption)+"%\n")
	}
	if err := d.Err(); err != nil {
		return fault.Input(err)
	}
	p.warnOfIdleLabels(spec, path, settings.warn)
	names := slices.Sorted(maps.Keys(files))
	if err := checkPaperDir(dir, names, runs); err != nil {
		return err
	}
	for _, name := range names {
		if err := record.WriteFile(filepath.Join(dir, name), files[name]); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(settings.terminal, "Wrote %s and %s into %s, each with its data and a caption, and method.tex.\n",
		units.Count(len(spec.figures), "figure"), units.Count(len(spec.tables), "table"), escape.Terminal(dir))
	return err
}

// warnOfIdleLabels does not refuse them, since one file may serve runs with different collectors.
func (p *paper) warnOfIdleLabels(spec *paperSpec, path string, warn func(string)) {
	known := slices.Concat(p.keys, lists.Map(record.Metrics(), record.Metric.String), []string{geomeanName})
	for _, key := range p.keys {
		known = append(known, p.choices(key, p.cells)...)
	}
	labels := map[string]string{}
	for _, e := range slices.Concat(spec.figures, spec.tables) {
		maps.Copy(labels, e.labels)
	}
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		if !slices.ContainsFunc(known, func(other string) bool { return strings.EqualFold(name, other) }) {
			warn(fmt.Sprintf("%s: labels: these runs have no column or value %q, so that label is not used", path, name))
		}
	}
}

// checkPaperDir keeps an exhibit with a name such as "iterations" from replacing a run's own file, which gcbench wrote too.
func checkPaperDir(dir string, names []string, runs []*results.Run) error {
	_, err := os.Stat(filepath.Join(dir, record.JournalFile))
	if err == nil || slices.ContainsFunc(runs, func(run *results.Run) bool {
		return slices.ContainsFunc(names, func(name string) bool { return recordsOf(run).ReadFrom(filepath.Join(dir, name)) })
	}) {
		return fault.Inputf("%s holds a run, whose files could be overwritten; give --out another folder", dir)
	}
	return document.CheckOwned(dir, names...)
}

// newPaper also returns a paragraph of LaTeX on the method of each run.
func newPaper(runs []*results.Run, warn func(string)) (p *paper, method string, err error) {
	p = &paper{runOf: map[*cell]string{}, hostOf: map[*cell]string{}, keys: []string{workloadKey, collectorKey, heapKey, cpusKey}}
	nameOfRun := func(run *results.Run) string { return filepath.Base(recordsOf(run).Source) }
	if len(lists.Distinct(runs, nameOfRun)) < len(runs) {
		nameOfRun = func(run *results.Run) string { return filepath.ToSlash(recordsOf(run).Source) }
	}
	var methods []string
	for _, run := range runs {
		r, err := newReport(recordsOf(run), "")
		if err != nil {
			return nil, "", err
		}
		for _, c := range r.Cells {
			p.cells, p.runOf[c] = append(p.cells, c), nameOfRun(run)
			if m := r.Run.Manifest; m != nil && !c.Modelled() {
				p.hostOf[c] = m.Host.String()
			}
		}
		for _, note := range r.notes() {
			warn(nameOfRun(run) + ": " + note)
		}
		p.keys, methods = append(p.keys, r.Run.VaryKeys...), append(methods, escape.LaTeX(r.method())+"\n")
	}
	if len(lists.Distinct(p.cells, func(c *cell) string { return p.hostOf[c] })) > 1 {
		warn("the runs were measured on unlike hosts, so a difference between them need not be the collectors'")
	}
	p.keys = append(lists.Distinct(p.keys, strings.Clone), runKey, basisKey)
	p.hues = huesOf(p.choices(collectorKey, p.cells), p.cells)
	return p, strings.Join(methods, "\n"), nil
}
