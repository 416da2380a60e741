package gclog

import "time"

// stampRounding is the most by which a stamp in milliseconds is off.
const stampRounding = time.Millisecond / 2

// merge interleaves a log with one of the same JVM's safepoints.
func merge(main, companion *track, emit func(*Event)) {
	var mainProcess, companionProcess int
	nextCompanion := func() *Event {
		for {
			e := companion.next()
			if e == nil || e.Kind != Begin && e.Kind != End {
				return e
			}
			if e.Kind == Begin {
				companionProcess++
			}
		}
	}
	other := nextCompanion()
	for e := main.next(); e != nil; e = main.next() {
		begun := mainProcess > 0
		if e.Kind == Begin {
			mainProcess++
		}
		for begun && other != nil && goesBefore(other, e, companionProcess-mainProcess) {
			emit(other)
			other = nextCompanion()
		}
		emit(e)
	}
	for ; other != nil; other = nextCompanion() {
		emit(other)
	}
}

// goesBefore reports whether an event of the companion, which is processesAhead
// of the main track, goes before e.
func goesBefore(other, e *Event, processesAhead int) bool {
	if !other.At.Known() {
		return true
	}
	a, b := other.At.Add(other.Duration.Value), e.At.Add(e.Duration.Value)
	switch {
	case other.Kind == SafepointRow && (e.Kind == Safepoint || e.Kind == Pause):
		// A row goes before its own safepoint's lines, as it does in one file.
		a, b = other.At, e.At.Add(3*stampRounding)
	case e.Kind == Pause:
		// A safepoint must follow its pauses, whose ends rounding can put after its own.
		b = e.At.Add(e.Duration.Value/2 - stampRounding)
	case e.Kind != Begin && e.Kind != End && e.Kind != Cycle:
		return false // the other kinds can overtake a pause that is still being read
	}
	switch {
	case a.HasWall && b.HasWall:
		return a.Wall < b.Wall
	case processesAhead != 0:
		return processesAhead < 0
	}
	return a.HasUptime && b.HasUptime && a.Uptime < b.Uptime
}
