package record

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"
)

func TestValuesHoldWhatWasSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var values Values
		want := map[Metric]float64{}
		for range rapid.IntRange(0, 200).Draw(t, "sets") {
			m := rapid.SampledFrom(Metrics()).Draw(t, "metric")
			want[m] = float64(rapid.Int32().Draw(t, "value")) / 8
			values.Set(m, want[m])
		}
		var read Values
		encoded, _ := values.MarshalJSON()
		if err := read.UnmarshalJSON(encoded); err != nil {
			t.Fatal(err)
		}
		for _, m := range Metrics() {
			if value, set := want[m]; set && read.Get(m) != value || !set && !math.IsNaN(read.Get(m)) {
				t.Fatalf("%s is %v, want %v (set: %v)", m, read.Get(m), value, set)
			}
		}
	})
}

func journalOf(t *testing.T, forks int) (dir string, j *Journal) {
	t.Helper()
	dir = t.TempDir()
	if err := (&Manifest{FormatVersion: FormatVersion, Cells: []PlannedCell{{}}}).Write(dir); err != nil {
		t.Fatal(err)
	}
	j, err := OpenJournal(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = j.Close() })
	for i := range forks {
		if err := j.Append(&Fork{Fork: i, Outcome: Outcome{Status: OK}}); err != nil {
			t.Fatal(err)
		}
	}
	return dir, j
}

func TestAJournalCutAnywhereKeepsItsWholeForks(t *testing.T) {
	dir, _ := journalOf(t, 2)
	path := filepath.Join(dir, JournalFile)
	whole, _ := os.ReadFile(path)
	for size := 0; size <= len(whole); size++ {
		if err := os.WriteFile(path, whole[:size], 0o666); err != nil {
			t.Fatal(err)
		}
		before, err := OpenFolder(dir)
		if err != nil {
			t.Fatal(err)
		}
		j, err := OpenJournal(dir)
		if err == nil {
			err = errors.Join(j.Append(&Fork{Fork: 9, Outcome: Outcome{Status: OK}}), j.Close())
		}
		after, readErr := OpenFolder(dir)
		want := strings.Count(string(whole[:min(size+1, len(whole))]), "\n")
		if err != nil || readErr != nil || len(before.Forks) != want || len(after.Forks) != want+1 || len(after.Damage) > 0 {
			t.Fatalf("cut at %d: %d forks, then %d with damage %q (errors: %v, %v)", size, len(before.Forks), len(after.Forks), after.Damage, err, readErr)
		}
	}
}

// fullDisk writes half of what it is given.
type fullDisk struct{ storage }

func (f fullDisk) WriteAt(data []byte, at int64) (int, error) {
	n, _ := f.storage.WriteAt(data[:len(data)/2], at)
	return n, syscall.ENOSPC
}

func TestAFullDiskLeavesTheJournalAsItWas(t *testing.T) {
	dir, j := journalOf(t, 2)
	j.file = fullDisk{j.file}
	if err := j.Append(&Fork{Fork: 2, Outcome: Outcome{Status: OK}}); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
	if run, err := OpenFolder(dir); err != nil || len(run.Forks) != 2 || len(run.Damage) > 0 {
		t.Errorf("got %+v, %v", run, err)
	}
}
