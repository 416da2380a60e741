package reports

import (
	"bufio"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/record"
)

// placeForOtherRows returns where to move an iterations.csv, or "". It must move if writing the run's own would lose
// rows: it may be another run's, or the only whole copy beside a damaged journal.
func (r *report) placeForOtherRows(dir string) (string, error) {
	path := filepath.Join(dir, record.IterationsFile)
	if r.Run.ReadFrom(path) || r.Run.ReadFrom(dir) && len(r.Run.Damage) == 0 && summary.Incomplete(r.Run) == "" {
		return "", nil
	}
	lost, err := r.wouldLoseRows(path)
	for n := 1; lost && err == nil; n++ {
		kept := filepath.Join(dir, fmt.Sprintf("iterations.kept-%d.csv", n))
		_, err = os.Lstat(kept)
		if errors.Is(err, fs.ErrNotExist) {
			r.Run.Damage = append(r.Run.Damage, fmt.Sprintf("%s held rows that this run lacks, and is kept as %s", path, filepath.Base(kept)))
			return kept, nil
		}
	}
	return "", err
}

func (r *report) wouldLoseRows(path string) (bool, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer file.Close()

	// Hashes keep a million rows in a few megabytes.
	seed, ours := maphash.MakeSeed(), map[uint64]bool{}
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(r.Run.WriteIterations(writer)) }()
	for lines := bufio.NewScanner(reader); lines.Scan(); {
		ours[maphash.Bytes(seed, lines.Bytes())] = true
	}
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		if !ours[maphash.Bytes(seed, lines.Bytes())] {
			return true, nil
		}
	}
	// What cannot be read to its end is not known to be ours.
	return lines.Err() != nil, nil
}
