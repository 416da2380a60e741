package gclog

import (
	"bytes"
	"hash/maphash"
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
	// The application's own output may fill the beginning.
	const leastSniffBytes, mostSniffBytes, enoughEvents = 256 * kiB, 16 * miB, 16
	var opening []string
	for size, events := int64(leastSniffBytes), 0; size <= mostSniffBytes && events < enoughEvents; size *= 8 {
		head, rest := unwrap.Peek(text.Reader, size)
		text.Reader, opening = io.MultiReader(bytes.NewReader(head), rest), allLines(head)
		if t.disorder, events = findDisorder(opening); int64(len(head)) < size {
			break
		}
	}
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

// findDisorder reads some lines as they stand, and sees which way their events run, and how many there are.
func findDisorder(lines []string) (found disorder, events int) {
	p := parser{summary: &Summary{}, seed: maphash.MakeSeed(), disorder: disorder{byPID: numbersAreProcesses(lines)}}
	p.jstat.columns = findJstatColumns(lines)
	found = p.disorder
	type stream struct {
		writer string
		kind   Kind
	}
	var writers []string
	var forward, back int
	var toPrevious bool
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
			last[stream{p.writer, e.Kind}], events = e, events+1
			step, timed := e.At.Sub(before.At)
			if !timed {
				step = time.Duration(e.ID.Value - before.ID.Value)
			}
			if seen && step > 0 {
				forward++
			} else if seen && step < 0 {
				back++
				toPrevious = e.ID.Known && e.Name == before.Name && e.ID.Value == before.ID.Value-1
			}
		}
		p.queue = p.queue[:0]
	}
	// jstat's pauses are made up from its rows, so they run forward in any case.
	if p.jstat.forward+p.jstat.back > 0 {
		forward, back = p.jstat.forward, p.jstat.back
	}
	// A restart goes back too, but only once among many steps forward, and hardly to the collection just before.
	found.newestFirst = (back >= 2 || toPrevious) && back > 2*forward
	return found, events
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
