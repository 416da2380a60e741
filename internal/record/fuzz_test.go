package record

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gcbench/gcbench/internal/base/fault"
)

const fixture = "../../results/testdata/format-1"

// fuzzFile opens a run in which one file is the fuzzer's. It must be refused as bad input, or read.
func fuzzFile(f *testing.F, name string, open func(dir string) (*Run, error)) {
	// Three lines of each have every kind of field, and leave the fuzzer little to shrink.
	const lines = 3
	dir := f.TempDir()
	for _, file := range []string{ManifestFile, JournalFile, IterationsFile} {
		data, err := os.ReadFile(filepath.Join(fixture, file))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, file), data, 0o666)
		}
		if err != nil {
			f.Fatal(err)
		}
		if parts := bytes.SplitAfterN(data, []byte("\n"), lines+1); file == name {
			f.Add(bytes.Join(parts[:min(lines, len(parts))], nil))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
		run, err := open(dir)
		if err != nil {
			if fault.ExitCode(err) != fault.ExitBadInput {
				t.Fatalf("not refused as input: %v", err)
			}
			return
		}
		for _, fork := range run.Forks {
			if !slices.Contains(Statuses, fork.Status) {
				t.Fatalf("read the status %q", fork.Status)
			}
		}
	})
}

func FuzzJournal(f *testing.F) { fuzzFile(f, JournalFile, OpenFolder) }

func FuzzCSV(f *testing.F) {
	fuzzFile(f, IterationsFile, func(dir string) (*Run, error) { return Open(filepath.Join(dir, IterationsFile)) })
}
