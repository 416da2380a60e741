package gclog

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// This file tells apart the processes that share a log, where no prefix that the envelope knows does so.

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

// findNameWords returns how many words of an unknown prefix name a line's writer, or 0, and the marks
// with those names. They are the fewest by which events that ran both ways come to run one way.
func findNameWords(marks []mark) (int, []mark) {
	const maxWords, minEventsEach = 16, 3
	strays := func(marks []mark) int {
		// One process's own events are out of order by the rounding of their stamps.
		s := countSteps(marks, 2*time.Millisecond)
		return min(s.forward, s.back)
	}
	mixed := strays(marks)
	if mixed < 2 {
		return 0, marks
	}
	named := slices.Clone(marks)
	for words := 1; words <= maxWords; words++ {
		v, writers := envelope{nameWords: words}, map[string]bool{}
		for i := range named {
			named[i].writer = v.writerOf(named[i].line, false)
			writers[named[i].writer] = true
		}
		// Any of the processes may restart.
		if len(writers)*minEventsEach <= len(marks) && 4*strays(named) < mixed {
			return words, named
		}
	}
	return 0, marks
}

// nameIn returns the first words of a line that are no time and no part of an event.
func (v *envelope) nameIn(line string) string {
	if d, _ := readDecorators(line, &v.calendar); d.recognised {
		return ""
	}
	if i := findDecorators(line, &v.calendar); i > 0 {
		line = line[:i]
	}
	for _, opening := range [...]string{"GC(", " @", "[GC", "[Full GC", "Total time"} {
		line, _, _ = strings.Cut(line, opening)
	}
	words := slices.DeleteFunc(strings.FieldsFunc(line, func(c rune) bool { return c == ' ' || c == '\t' || c == ':' }), isStampLike)
	return strings.Join(words[:min(len(words), v.nameWords)], " ")
}
