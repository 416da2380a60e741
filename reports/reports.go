// Package reports writes a run's findings, tables, plots and pages, and compares
// runs, from their results alone. It knows nothing of how anything ran.
//
// [Write] and [Compare] are what the commands report and compare call, and an error names an option by its flag.
package reports

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/results"
)

// WriteOption changes what [Write] does.
type WriteOption func(*writeSettings)

type writeSettings struct {
	baseline  string
	terminal  io.Writer
	everyCell bool
	warn      func(string)
}

func settingsOf(options []WriteOption) writeSettings {
	s := writeSettings{terminal: io.Discard, warn: func(string) {}}
	for _, option := range options {
		option(&s)
	}
	return s
}

// Baseline names the collector that ratios are to. The default is the first measured one, and the first model.
func Baseline(collector string) WriteOption {
	return func(s *writeSettings) { s.baseline = collector }
}

// Summary prints each workload's answer and a short table to w, and then where the report is.
func Summary(w io.Writer) WriteOption {
	return func(s *writeSettings) { s.terminal = w }
}

// EveryCell makes [Summary] print all of the cells, with all of their chief figures.
func EveryCell() WriteOption {
	return func(s *writeSettings) { s.everyCell = true }
}

// OnWarning calls warn with a line for each note on the run, and for each kind of warning on its cells.
func OnWarning(warn func(line string)) WriteOption {
	return func(s *writeSettings) { s.warn = warn }
}

// Write writes report.md, report.html, summary.csv, iterations.csv, bench.txt, the plots and the tables into dir,
// which must not hold another run. An empty dir stands for the run's own folder, or NAME-report beside NAME.csv.
// The file that the run was read from is never changed.
func Write(run *results.Run, dir string, options ...WriteOption) error {
	s := settingsOf(options)
	// A copy, since a report adds its own notes to the damage.
	records := *recordsOf(run)
	records.Damage = slices.Clip(records.Damage)
	dir, err := reportDir(&records, dir)
	if err != nil {
		return err
	}
	r, err := newReport(&records, s.baseline)
	if err != nil {
		return err
	}
	// The files come first: whatever read the output may have gone with the Ctrl-C.
	filesErr := r.writeFiles(dir)
	text, warnings := r.summary(s.everyCell)
	_, tableErr := io.WriteString(s.terminal, text)
	for _, warning := range warnings {
		s.warn(warning)
	}
	if err := cmp.Or(filesErr, tableErr); err != nil {
		return err
	}
	fmt.Fprintf(s.terminal, "Report: %s.md and %s.html\n", escape.Terminal(filepath.Join(dir, reportName)), reportName)
	return nil
}

func recordsOf(run *results.Run) *record.Run { return record.Unwrap((*record.Handle)(run)) }

// reportDir picks where a run's reports go, which must not be another run's folder.
func reportDir(run *record.Run, out string) (string, error) {
	switch {
	case out == "" && run.Manifest != nil:
		return run.Source, nil
	case out == "":
		out = strings.TrimSuffix(run.Source, filepath.Ext(run.Source)) + "-report"
	}
	if _, err := os.Stat(filepath.Join(out, record.JournalFile)); err == nil && !run.ReadFrom(out) {
		return "", fault.Inputf("%s holds a run, whose own reports would be overwritten; give --out another folder", out)
	}
	return out, nil
}
