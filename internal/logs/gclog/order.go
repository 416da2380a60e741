package gclog

import (
	"bytes"
	"hash/maphash"
	"io"
	"slices"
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
	// nameWords is for the envelope.
	nameWords int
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
	t.envelope.nameWords = t.nameWords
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
		v := envelope{nameWords: t.nameWords}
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

// A mark is an event that shows which way its log runs, and the line that it came from.
type mark struct {
	Event
	writer, line string
}

// steps counts how often a writer's next event of a kind is later, and earlier.
type steps struct {
	forward, back int
	// toPrevious says that the last step back was to the collection just before.
	toPrevious bool
}

// countSteps leaves out those in time that are within the slack.
func countSteps(marks []mark, slack time.Duration) (s steps) {
	type stream struct {
		writer string
		kind   Kind
	}
	last := map[stream]Event{}
	for _, m := range marks {
		before, seen := last[stream{m.writer, m.Kind}]
		last[stream{m.writer, m.Kind}] = m.Event
		step, timed := m.At.Sub(before.At)
		if !timed {
			step = time.Duration(m.ID.Value - before.ID.Value)
		} else if step.Abs() <= slack {
			continue
		}
		if seen && step > 0 {
			s.forward++
		} else if seen && step < 0 {
			s.back++
			s.toPrevious = m.ID.Known && m.Name == before.Name && m.ID.Value == before.ID.Value-1
		}
	}
	return s
}

// findDisorder reads some lines as they stand, and sees which way their events run, and how many there are.
func findDisorder(lines []string) (found disorder, events int) {
	p := parser{summary: &Summary{}, seed: maphash.MakeSeed(), disorder: disorder{byPID: numbersAreProcesses(lines)}}
	p.jstat.columns = findJstatColumns(lines)
	found = p.disorder
	var writers []string
	var marks []mark
	lastLine := map[Kind]int64{}
	for _, line := range lines {
		p.line++
		p.readLine(line)
		p.release()
		if p.writer != "" && (len(writers) == 0 || writers[len(writers)-1] != p.writer) {
			found.interleaved = found.interleaved || slices.Contains(writers, p.writer)
			writers = append(writers, p.writer)
		}
		for _, e := range p.queue {
			if (e.Kind == Pause || e.Kind == Cycle || e.Kind == Safepoint) && lastLine[e.Kind] != e.Line {
				marks, lastLine[e.Kind] = append(marks, mark{e, p.writer, lines[e.Line-1]}), e.Line
			}
		}
		p.queue = p.queue[:0]
	}
	if len(writers) < 2 {
		found.nameWords, marks = findNameWords(marks)
		found.interleaved = found.nameWords > 0
	}
	s := countSteps(marks, 0)
	// jstat's pauses are made up from its rows, so they run forward in any case.
	if p.jstat.forward+p.jstat.back > 0 {
		s.forward, s.back = p.jstat.forward, p.jstat.back
	}
	// A restart goes back too, but only once among many steps forward, and hardly to the collection just before.
	found.newestFirst = (s.back >= 2 || s.toPrevious) && s.back > 2*s.forward
	return found, len(marks)
}
