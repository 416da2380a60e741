package gclog

import (
	"bytes"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/unwrap"
)

// The readers want one process at a time, from its oldest line, and each line once. This file sees to that ahead of them all.

// disorder is what the beginning of a file shows of the order of its lines.
type disorder struct {
	newestFirst, interleaved bool
	// byPID says that the number among the decorators tells processes apart. It may be a thread's.
	byPID bool
}

// putInOrder reads a file into memory, if its beginning shows that it cannot be read as it comes.
func (t *track) putInOrder(text unwrap.Text) unwrap.Text {
	const sniffBytes = 256 * kiB
	head, rest := unwrap.Peek(text.Reader, sniffBytes)
	opening := allLines(head)
	t.disorder = findDisorder(opening)
	text.Reader = io.MultiReader(bytes.NewReader(head), rest)
	if !t.newestFirst && !t.interleaved {
		return text
	}
	data, rest := unwrap.Peek(text.Reader, unwrap.MaxBytes)
	if len(data) == unwrap.MaxBytes {
		t.warn("%s is newest first, or mixes processes, and is over the %s that can be put in order. Sort or split it.", t.file, units.Bytes(unwrap.MaxBytes))
		t.interleaved, text.Reader = false, io.MultiReader(bytes.NewReader(data), rest)
		return text
	}
	lines := allLines(data)
	if t.newestFirst {
		t.jstat.columns = findJstatColumns(opening)
	}
	places := make([]int, len(lines))
	for i := range places {
		places[i] = i
	}
	if t.newestFirst {
		slices.Reverse(places)
	}
	if t.interleaved {
		var v envelope
		places = slices.Concat(lists.GroupBy(places, func(i int) string { return v.writerOf(lines[i], t.byPID) })...)
	}
	sorted, numbers := bytes.NewBuffer(data[:0]), make([]int64, len(lines))
	for i, place := range places {
		sorted.WriteString(lines[place])
		sorted.WriteByte('\n')
		numbers[i] = int64(place + 1)
		if place < len(text.Numbers) {
			numbers[i] = text.Numbers[place]
		}
	}
	return unwrap.Text{Reader: io.MultiReader(sorted, rest), Numbers: numbers}
}

func allLines(data []byte) (lines []string) {
	r := newLineReader(bytes.NewReader(data))
	for line, ok := r.next(); ok; line, ok = r.next() {
		lines = append(lines, line)
	}
	return lines
}

// findJstatColumns looks for a header ahead of the rows, since reversing or sorting them leaves it at either end.
func findJstatColumns(lines []string) []string {
	var v envelope
	for _, line := range lines {
		text, _ := v.open(line)
		if columns := jstatColumns(text); columns != nil {
			return columns
		}
	}
	return nil
}

// decoratorsIn reads those of a line that has left its envelope, behind any prefix.
func decoratorsIn(text string, k *calendar) (decorators, string) {
	d, message := readDecorators(text, k)
	if i := findDecorators(text, k); !d.recognised && i > 0 {
		return readDecorators(text[i:], k)
	}
	return d, message
}

func (v *envelope) writerOf(line string, byPID bool) string {
	text, _ := v.open(line)
	if !byPID {
		return v.writer
	}
	d, _ := decoratorsIn(text, &v.calendar)
	return v.writer + d.number
}

// findDisorder reads some lines as they stand, and sees which way their events run.
func findDisorder(lines []string) disorder {
	p := parser{summary: &Summary{}, disorder: disorder{byPID: numbersAreProcesses(lines)}}
	p.jstat.columns = findJstatColumns(lines)
	found := p.disorder
	type stream struct {
		writer string
		kind   Kind
	}
	var writers []string
	var forward, back int
	last := map[stream]Event{}
	for _, line := range lines {
		p.line++
		p.readLine(line)
		p.release()
		if p.writer != "" && (len(writers) == 0 || writers[len(writers)-1] != p.writer) {
			found.interleaved = found.interleaved || slices.Contains(writers, p.writer)
			writers = append(writers, p.writer)
		}
		for _, e := range p.queue {
			before, seen := last[stream{p.writer, e.Kind}]
			if e.Kind != Pause && e.Kind != Cycle && e.Kind != Safepoint || before.Line == e.Line {
				continue
			}
			last[stream{p.writer, e.Kind}] = e
			step, timed := e.At.Sub(before.At)
			if !timed {
				step = time.Duration(e.ID.Value - before.ID.Value)
			}
			if seen && step > 0 {
				forward++
			} else if seen && step < 0 {
				back++
			}
		}
		p.queue = p.queue[:0]
	}
	// jstat's pauses are made up from its rows, so they run forward in any case.
	if p.jstat.forward+p.jstat.back > 0 {
		forward, back = p.jstat.forward, p.jstat.back
	}
	// A restart goes back too, but only once among many steps forward.
	found.newestFirst = back >= 2 && back > 2*forward
	return found
}

// numbersAreProcesses reports whether lines with different numbers among their decorators cannot be of one JVM.
func numbersAreProcesses(lines []string) bool {
	var v envelope
	var last decorators
	pausedBy := map[string]string{}
	// Of one JVM's threads, only one logs young and full pauses, and the one that starts it logs none.
	pauses, alone := map[string]bool{}, false
	for _, line := range lines {
		text, _ := v.open(line)
		d, message := decoratorsIn(text, &v.calendar)
		if d.number == "" || d.tags == "" && !strings.HasPrefix(message, "GC(") {
			continue
		}
		// The process comes before the thread.
		if d.numbers > 1 {
			return true
		}
		if step, timed := d.at.Sub(last.at); timed && d.number != last.number && step < -time.Second && d.at.Uptime > 0 {
			return true
		}
		pauses[d.number] = pauses[d.number] || strings.Contains(message, " Pause ") || strings.Contains(message, " Collection (")
		alone = alone || strings.HasPrefix(message, "Using ") || strings.Contains(message, ") Pause Young")
		if id, rest, isPause := strings.Cut(message, ") Pause "); isPause && strings.HasSuffix(rest, "ms") {
			pause := id + readTitle(rest).name
			if other, seen := pausedBy[pause]; seen && other != d.number {
				return true
			}
			pausedBy[pause] = d.number
		}
		last = d
	}
	return alone && len(pauses) > 1 && !slices.Contains(slices.Collect(maps.Values(pauses)), false)
}

// recent holds the last few lines that timed something. A JVM that is told to log twice writes its second copy at once.
type recent struct {
	texts [4]string
	at    [4]Stamp
	next  int
}

// isRepeat reports whether a line has just been read, and counts it if so. It must have a stamp or a number, in its text or beside it.
func (p *parser) isRepeat(text string, at Stamp) bool {
	r := &p.recent
	for i := range r.texts {
		// Two brief phases or safepoints can leave the same line, so those count only in a log that repeats others too.
		if r.texts[i] != text || p.summary.Repeats == 0 && (strings.Contains(text, " User=") || strings.HasSuffix(text, " seconds")) {
			continue
		}
		if apart, timed := at.Sub(r.at[i]); timed && apart.Abs() <= 2*stampRounding || !timed && (!at.Known() || strings.HasPrefix(text, "GC(")) {
			p.summary.Repeats++
			return true
		}
	}
	r.texts[r.next], r.at[r.next], r.next = text, at, (r.next+1)%len(r.texts)
	return false
}
