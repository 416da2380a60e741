package gclog

import (
	"compress/flate"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/base/textfile"
)

// An Input is one file of a log, as text or gzip.
type Input struct {
	Name string
	// Reader holds the content. If it is nil, Name is a path to open.
	Reader io.Reader
}

// Read calls emit for each event of one log, about in the order in which they
// ended. The event is valid until emit returns.
//
// The inputs may be a rotated set in any order, and may hold one JVM's
// safepoints apart from its collections. A log without events is no error.
func Read(ctx context.Context, inputs []Input, emit func(*Event)) (Summary, error) {
	var summary Summary
	main, companion, err := arrange(ctx, inputs)
	if err != nil {
		return summary, err
	}
	a := newTrack(ctx, main, &summary)
	b := newTrack(ctx, companion, &summary)
	defer a.close()
	defer b.close()
	merge(a, b, emit)
	return summary, errors.Join(a.err, b.err)
}

// A track reads files that follow one another in time.
type track struct {
	parser
	ctx     context.Context
	current source
	waiting []source
	lines   *lineReader
	closer  io.Closer
	taken   int
	done    bool
	// coveredBefore is how much of the process's time came before the current file.
	coveredBefore time.Duration
	err           error
}

func newTrack(ctx context.Context, sources []source, summary *Summary) *track {
	return &track{parser: parser{summary: summary}, ctx: ctx, waiting: sources}
}

// next returns an event that is valid until the next call, or nil at the end.
func (t *track) next() *Event {
	for t.taken == len(t.queue) {
		if t.done {
			return nil
		}
		t.queue, t.taken = t.queue[:0], 0
		t.advance()
	}
	t.taken++
	return &t.queue[t.taken-1]
}

func (t *track) advance() {
	if t.lines != nil {
		if line, ok := t.lines.next(); ok {
			t.line = t.lines.number
			t.readLine(line)
			return
		}
		t.err = t.endFile()
	}
	if t.err == nil && len(t.waiting) > 0 {
		t.err = t.beginFile()
		return
	}
	t.finish()
	t.done = true
}

func (t *track) beginFile() error {
	next := t.waiting[0]
	t.waiting, t.file = t.waiting[1:], next.name
	t.summary.Files = append(t.summary.Files, next.name)
	t.checkContinuity(next)
	t.current, t.fileHasEvents = next, false
	content, err := next.open()
	if err == nil {
		t.closer = content
		t.lines, err = newLineReader(interruptible{t.ctx, content})
	}
	if err != nil {
		return textfile.Explain(next.name, err)
	}
	return nil
}

func (t *track) warn(format string, args ...any) {
	t.summary.Warnings = append(t.summary.Warnings, fmt.Sprintf(format, args...))
}

// checkContinuity notices files that overlap, and a missing one where events have no numbers.
func (t *track) checkContinuity(next source) {
	// In a shorter file, one lull in the application would pass for a gap.
	const minLinesForGap = 50
	gap, ok := next.first.Sub(t.last)
	covered, _ := t.last.Sub(t.first)
	length := covered - t.coveredBefore
	t.coveredBefore = max(0, covered+gap)
	switch {
	case !ok || next.fromStart:
	case gap < 0 && !t.isLate(next.first, -gap):
		t.warn("%s begins %v before the file before it ends. If one process wrote both, what they share counts twice: trim one.",
			next.name, -gap.Round(time.Millisecond))
	// Files of a set have like sizes, so a missing one is about as long as the last.
	case !t.highestID.Known && length > 0 && gap > length/2 && t.line > minLinesForGap:
		t.warn("%s begins %v after the file before it ends. If a file of the set is missing, shares and rates are too low: add it.",
			next.name, gap.Round(time.Millisecond))
	}
}

func (t *track) endFile() error {
	err := t.lines.err
	t.summary.Lines += t.lines.number
	t.summary.LongLines += t.lines.longLines
	t.close()
	if t.current.probed && !t.fileHasEvents {
		t.warn("%s has no GC events.", t.file)
	} else if t.current.probed && !t.current.hasAny {
		t.warn("%s has no GC events near its beginning, so its place among the files is a guess.", t.file)
	}
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		t.warn("%s:%d: the gzip stream ends early, so later events are missing. Copy the file again.", t.file, t.line)
	case corrupt, errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader):
		return fmt.Errorf("%s:%d: the gzip stream is damaged (%w); copy the file again", t.file, t.line, err)
	case !errors.Is(err, io.EOF):
		return textfile.Explain(t.file, err)
	}
	return nil
}

func (t *track) close() {
	if t.closer != nil {
		_ = t.closer.Close() // it was only read
	}
	t.lines, t.closer = nil, nil
}

// interruptible ends a read of an endless input when its context does.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(buffer []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(buffer)
}

// Inputs returns what a command's arguments name: files, patterns, or "-" for standard input.
func Inputs(args []string, stdin io.Reader) []Input {
	var inputs []Input
	if slices.Contains(args, "-") {
		inputs = append(inputs, Input{Name: "standard input", Reader: stdin})
	}
	for _, arg := range args {
		if arg == "-" {
			continue
		}
		paths := []string{arg}
		// The shells of Windows leave patterns to the program.
		if _, err := os.Stat(arg); err != nil {
			if matches, _ := filepath.Glob(arg); len(matches) > 0 {
				paths = matches
			}
		}
		for _, path := range paths {
			inputs = append(inputs, Input{Name: path})
		}
	}
	return inputs
}
