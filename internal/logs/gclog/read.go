package gclog

import (
	"compress/flate"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"time"

	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/logs/unwrap"
)

// An Input is a file of a log, or an archive of them.
type Input = unwrap.Input

// Read calls emit for each event of one log, about in the order in which they
// ended. The event is valid until emit returns.
//
// The inputs may be a rotated set in any order, and may hold one JVM's
// safepoints apart from its collections. A log without events is no error.
func Read(ctx context.Context, inputs []Input, emit func(*Event)) (Summary, error) {
	var summary Summary
	files, err := unwrap.Expand(ctx, inputs)
	if err != nil {
		return summary, err
	}
	main, companion, err := arrange(files)
	if err != nil {
		return summary, err
	}
	a := newTrack(main, &summary)
	b := newTrack(companion, &summary)
	defer a.close()
	defer b.close()
	merge(a, b, emit)
	return summary, errors.Join(a.err, b.err)
}

// A track reads files that follow one another in time.
type track struct {
	parser
	current source
	waiting []source
	lines   *lineReader
	// numbers has those of the lines in the file, where they are read in another order.
	numbers []int64
	closer  io.Closer
	taken   int
	stops   stops
	done    bool
	// coveredBefore is how much of the process's time came before the current file.
	coveredBefore time.Duration
	err           error
}

func newTrack(sources []source, summary *Summary) *track {
	return &track{parser: parser{summary: summary, seed: maphash.MakeSeed()}, waiting: sources}
}

// next returns an event that is valid until the next call, or nil at the end.
func (t *track) next() *Event {
	for {
		for t.taken == len(t.queue) {
			if t.done {
				return nil
			}
			t.queue, t.taken = t.queue[:0], 0
			t.advance()
		}
		t.taken++
		if e := &t.queue[t.taken-1]; !t.stops.isRepeat(e) {
			return e
		}
		t.summary.Repeats++
	}
}

func (t *track) advance() {
	if t.lines != nil {
		if line, ok := t.lines.next(); ok {
			t.line = t.lines.number
			if t.line <= int64(len(t.numbers)) {
				t.line = t.numbers[t.line-1]
			}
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
	if err != nil {
		return textfile.Explain(next.name, err)
	}
	t.closer = content
	text, err := unwrap.Lines(content)
	if err != nil {
		return textfile.Explain(next.name, err)
	}
	if text.Damage != "" {
		t.warn("%s: %s, so later events are missing. Export it again.", next.name, text.Damage)
	}
	t.summary.Repeats += text.Repeats
	text = t.putInOrder(text)
	t.lines, t.numbers = newLineReader(text), text.Numbers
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
		t.warn("%s begins %v before the file before it ends. If one process wrote both, what they share may count twice: trim one.",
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
		t.warn("%s:%d: the compressed stream ends early, so later events are missing. Copy the file again.", t.file, t.line)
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
