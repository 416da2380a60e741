// Package archive finds the runs in a folder of runs, and puts them in order.
package archive

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/gcbench/gcbench/internal/analyze/benchfile"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/record"
)

// Entry is a run folder, a CSV file or a file of go test or JMH, not yet read.
type Entry struct {
	Name, Path string
	// Created is zero if the run does not say.
	Created time.Time

	imported bool
}

func exists(parts ...string) bool {
	_, err := os.Stat(filepath.Join(parts...))
	return err == nil
}

func isRunFolder(dir string) bool {
	return exists(dir, record.ManifestFile) || exists(dir, record.JournalFile) || exists(dir, record.IterationsFile)
}

// IsFolderOfRuns reports whether path is a folder that is not itself a run.
func IsFolderOfRuns(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && !isRunFolder(path)
}

// List returns the runs in dir, oldest first: by their start if every one
// states it, and otherwise by name, with night2 before night10.
func List(dir string) ([]Entry, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, fault.Inputf("%w; give a folder that holds run folders", textfile.Explain(dir, err))
	}
	var entries, others []Entry
	for _, file := range files {
		e := Entry{Name: file.Name(), Path: filepath.Join(dir, file.Name())}
		stem, isReport := strings.CutSuffix(e.Path, "-report")
		switch {
		case strings.HasPrefix(e.Name, "."):
		case e.Name == "history.csv" && exists(dir, "history.html"):
		case isReport && exists(stem+".csv"):
			// The report of a CSV file holds a copy of it.
		case strings.EqualFold(filepath.Ext(e.Name), ".csv") && !file.IsDir():
			e.Name = strings.TrimSuffix(e.Name, filepath.Ext(e.Name))
			entries = append(entries, e)
		case isRunFolder(e.Path):
			if m, err := record.ReadManifest(e.Path); err == nil { // opening the run reports a bad one
				e.Created = m.Created
			}
			entries = append(entries, e)
		default:
			others = append(others, e)
		}
	}
	// Beside gcbench's own runs, such a file is a log or an export.
	if len(entries) == 0 {
		entries = importable(others)
	}
	if len(entries) == 0 {
		return nil, fault.Inputf("%s holds no run; give a folder of run folders, or of %s files, go test -bench output or JMH's JSON", dir, record.IterationsFile)
	}
	dated := allDated(entries)
	names := collate.New(language.Und, collate.Numeric)
	slices.SortStableFunc(entries, func(a, b Entry) int {
		if dated {
			return cmp.Or(a.Created.Compare(b.Created), names.CompareString(a.Name, b.Name))
		}
		return names.CompareString(a.Name, b.Name)
	})
	return entries, nil
}

func allDated(entries []Entry) bool {
	return !slices.ContainsFunc(entries, func(e Entry) bool { return e.Created.IsZero() })
}

// importable returns the files of go test and JMH among the entries, with their dates.
func importable(entries []Entry) (files []Entry) {
	for _, e := range entries {
		if benchfile.Is(e.Path) {
			files = append(files, Entry{Name: e.Name, Path: e.Path, Created: benchfile.Date(e.Path), imported: true})
		}
	}
	return files
}

// OrderWarning returns a warning if the entries are files of another tool whose order is a guess, or "".
func OrderWarning(dir string, entries []Entry) string {
	if len(entries) < 2 || !entries[0].imported || allDated(entries) {
		return ""
	}
	return "the files in " + dir + " are taken in the order of their names, as not all have a date; put one such as 2026-03-01 in each name"
}
