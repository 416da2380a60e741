package record

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/textfile"
)

// storage is the part of a file that a journal needs.
type storage interface {
	io.WriterAt
	io.Closer
	Sync() error
	Truncate(size int64) error
}

// Journal appends forks to a run folder's journal.
type Journal struct {
	path      string
	file      storage
	sizeBytes int64
}

// OpenJournal opens or creates the journal, and mends a last line that a crash left torn.
func OpenJournal(dir string) (*Journal, error) {
	path := filepath.Join(dir, JournalFile)
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, textfile.Explain(path, err)
	}
	j := &Journal{path: path, file: file}
	if err := j.mendEnd(file); err != nil {
		return nil, cmp.Or(textfile.Explain(path, err), file.Close())
	}
	return j, nil
}

func (j *Journal) mendEnd(file io.Reader) error {
	lines := bufio.NewReader(file)
	for {
		line, err := lines.ReadBytes('\n')
		switch {
		case err == nil:
			j.sizeBytes += int64(len(line))
		case !errors.Is(err, io.EOF):
			return err
		case json.Valid(line):
			// Only the newline is missing, and readers count this fork.
			j.sizeBytes += int64(len(line))
			return j.write([]byte{'\n'})
		default:
			return j.file.Truncate(j.sizeBytes)
		}
	}
}

// Append stores forks durably, in one write. If it fails, the journal is as it was.
func (j *Journal) Append(forks ...*Fork) error {
	var lines []byte
	for _, fork := range forks {
		fork.FormatVersion = FormatVersion
		line, err := json.Marshal(fork)
		if err != nil {
			return textfile.Explain(j.path, err)
		}
		lines = append(append(lines, line...), '\n')
	}
	if err := j.write(lines); err != nil {
		return textfile.Explain(j.path, err)
	}
	return nil
}

func (j *Journal) write(data []byte) error {
	_, err := j.file.WriteAt(data, j.sizeBytes)
	if err == nil {
		err = j.file.Sync()
	}
	if err != nil {
		return cmp.Or(err, j.file.Truncate(j.sizeBytes))
	}
	j.sizeBytes += int64(len(data))
	return nil
}

// Close closes the journal.
func (j *Journal) Close() error { return j.file.Close() }

// Open reads a run folder, or a bare iterations.csv.
func Open(path string) (*Run, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fault.Inputf("%w; give a run folder or an %s", textfile.Explain(path, err), IterationsFile)
	}
	if !info.IsDir() {
		return readIterationsFile(path)
	}
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(path, name))
		return !errors.Is(err, fs.ErrNotExist)
	}
	switch {
	case !exists(JournalFile) && exists(IterationsFile):
		return readIterationsFile(filepath.Join(path, IterationsFile))
	case !exists(ManifestFile) && !exists(JournalFile):
		return nil, fault.Inputf("%s: not a run folder, as it has no %s; give the folder that 'gcbench run' wrote", path, ManifestFile)
	}
	return OpenFolder(path)
}

// OpenFolder reads a run folder from its manifest and journal.
func OpenFolder(dir string) (*Run, error) {
	manifest, err := ReadManifest(dir)
	if err != nil {
		return nil, err
	}
	run := &Run{Manifest: manifest, VaryKeys: manifest.Sweep.VaryKeys, Source: dir}
	path := filepath.Join(dir, JournalFile)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return run, nil
	}
	if err != nil {
		return nil, fault.Input(textfile.Explain(path, err))
	}
	defer file.Close()
	if err := run.readJournal(path, textfile.Decode(file)); err != nil {
		return nil, err
	}
	run.sortByPlan()
	return run, nil
}

type forkID struct {
	cell string
	fork int
}

func (r *Run) readJournal(path string, journal io.Reader) error {
	seen := map[forkID]int{}
	planned := map[string]*Resolved{}
	for _, cell := range r.Manifest.Cells {
		planned[cell.Key()] = &cell.Resolved
	}
	var firstForeign string
	number := 0
	for line := range decodeLines(journal) {
		fork, readErr := line.fork, line.readErr
		number++
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return textfile.Explain(path, readErr)
		}
		where := fmt.Sprintf("%s:%d", path, number)
		if err := checkVersion(where, fork.FormatVersion); err != nil {
			return err
		}
		id := forkID{fork.Key(), fork.Fork}
		foreign := r.whyForeign(fork, planned[id.cell])
		switch {
		case len(bytes.TrimSpace(line.text)) == 0:
		case line.err != nil && readErr != nil:
			r.Damage = append(r.Damage, where+": the last line is torn, so its fork is left out; run --resume repeats it")
		case line.err != nil || fork.FormatVersion < 1 || !slices.Contains(Statuses, fork.Status):
			r.Damage = append(r.Damage, where+": the line is damaged, so its fork is left out; run --resume repeats it")
		case fork.hasNegativeTime():
			r.Damage = append(r.Damage, where+": the line has a negative time, so its fork is left out; run --resume repeats it")
		case foreign != "":
			firstForeign = cmp.Or(firstForeign, where+": "+foreign)
			r.Damage = append(r.Damage, where+": "+foreign+", so its fork is left out; to join runs, use merge")
		case seen[id] > 0:
			r.Damage = append(r.Damage, fmt.Sprintf("%s: the line repeats the fork on line %d, and is left out", where, seen[id]))
		default:
			seen[id] = number
			r.Forks = append(r.Forks, fork)
		}
	}
	if len(r.Forks) == 0 && firstForeign != "" {
		return fault.Inputf("%s, and no line is of this run; restore the folder's own %s, or give its %s instead", firstForeign, JournalFile, IterationsFile)
	}
	return nil
}

// hasNegativeTime looks at the times that are read from clocks, and not those worked out as differences of others.
func (f *Fork) hasNegativeTime() bool {
	return slices.ContainsFunc(f.Iterations, func(it Iteration) bool {
		return slices.ContainsFunc([]Metric{Wall, ProcessCPU, GCCPU, PauseTotal, PauseMax}, func(m Metric) bool { return it.Values.Get(m) < 0 })
	})
}

// whyForeign says what shows that a fork is of another run than the manifest's, or returns "".
// Where neither has an id, only the planned cell can show it.
func (r *Run) whyForeign(fork *Fork, planned *Resolved) string {
	const another = "the line is from another run than " + ManifestFile
	switch {
	case fork.RunID != r.Manifest.RunID:
		return another + ", which has another run_id"
	case planned == nil:
		return fmt.Sprintf("%s, which has no cell %s", another, fork.Cell)
	case planned.ProgramHash != fork.ProgramHash:
		return fmt.Sprintf("%s, where %s is another program", another, fork.Workload)
	case planned.HeapBytes != fork.HeapBytes && !r.IsTuning():
		return fmt.Sprintf("%s, where the heap %s has another size", another, fork.Heap)
	}
	return ""
}

// journalLine is a line, and what came of reading and of decoding it.
type journalLine struct {
	text         []byte
	fork         *Fork
	readErr, err error
}

// decodeLines yields the lines in order, up to the one whose reading fails. It
// decodes a batch at a time on every core, as that is most of the work of a large report.
func decodeLines(journal io.Reader) iter.Seq[*journalLine] {
	const batchBytes, bufferBytes = 16 << 20, 1 << 16
	return func(yield func(*journalLine) bool) {
		lines := bufio.NewReaderSize(journal, bufferBytes)
		for ended := false; !ended; {
			var batch []*journalLine
			var decoding sync.WaitGroup
			for size := 0; size < batchBytes && !ended; {
				line := &journalLine{fork: new(Fork)}
				line.text, line.readErr = lines.ReadBytes('\n')
				batch = append(batch, line)
				size += len(line.text) + bufferBytes // each line counts for its goroutine's stack too
				ended = line.readErr != nil
				decoding.Go(func() { line.err = json.Unmarshal(line.text, line.fork) })
			}
			decoding.Wait()
			for _, line := range batch {
				if !yield(line) {
					return
				}
			}
		}
	}
}

// sortByPlan undoes the random order of the rounds.
func (r *Run) sortByPlan() {
	planned := map[string]int{}
	for i, cell := range r.Manifest.Cells {
		planned[cell.Key()] = i
	}
	place := make(map[*Fork]int, len(r.Forks))
	for _, fork := range r.Forks {
		place[fork] = planned[fork.Key()]
	}
	slices.SortStableFunc(r.Forks, func(a, b *Fork) int { return cmp.Or(place[a]-place[b], a.Fork-b.Fork) })
}
