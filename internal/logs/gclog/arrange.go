package gclog

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/base/lists"
)

const (
	// probeEvents are enough to show what kinds of event a file has.
	probeEvents = 1000
	// copyEvents equal events show that one file is a copy of another.
	copyEvents = 8
)

// A source is an input with what its beginning shows.
type source struct {
	name string
	open func() (io.ReadCloser, error)

	probed                                bool
	first                                 Stamp
	firstID                               Maybe[int64]
	fromStart                             bool
	hasCollections, hasSafepoints, hasAny bool
	opening                               []fingerprint
	// collections are the same in two logs of one process, whatever their tags and decorators.
	collections []collection
}

type collection struct{ id, beforeBytes, afterBytes, durationNs int64 }

type fingerprint struct {
	at       Stamp
	duration time.Duration
}

// arrange puts the inputs in order of time. The companion holds those that log
// nothing but safepoints, where the others lack them.
func arrange(files []Input) (main, companion []source, err error) {
	sources := lists.Map(files, func(file Input) source { return source{name: file.Name, open: file.Open} })
	if len(sources) < 2 {
		return sources, nil, nil
	}
	for i := range sources {
		sources[i].probe(files[i].Head())
	}
	if err := refuseCopies(sources); err != nil {
		return nil, nil, err
	}
	anyCollections := slices.ContainsFunc(sources, func(s source) bool { return s.hasCollections })
	together := slices.ContainsFunc(sources, func(s source) bool { return s.hasCollections && s.hasSafepoints })
	for _, s := range sources {
		if s.hasAny && anyCollections && !s.hasCollections && (!s.hasSafepoints || !together) {
			companion = append(companion, s)
		} else {
			main = append(main, s)
		}
	}
	sortByTime(main)
	sortByTime(companion)
	for _, s := range companion {
		first := main[slices.IndexFunc(main, func(s source) bool { return s.hasCollections })]
		if _, ok := s.first.Sub(first.first); !ok && s.hasSafepoints {
			return nil, nil, fmt.Errorf("%s and %s have no clock in common, so pauses cannot be matched with their safepoints; "+
				"read them one at a time, or log both with the uptime", first.name, s.name)
		}
	}
	return main, companion, nil
}

// probe reads the beginning of a source. A fault in it comes again, with its line, in the real reading.
func (s *source) probe(head []byte) {
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(head)), nil }
	t := newTrack([]source{{name: s.name, open: open}}, &Summary{})
	for range probeEvents {
		e := t.next()
		if e == nil {
			break
		}
		if e.Kind == Begin && !s.hasAny {
			s.fromStart = t.fromStart
		}
		s.note(e)
	}
	s.probed = true
}

func (s *source) note(e *Event) {
	if e.Kind == Unread {
		return
	}
	s.hasAny = true
	// Lines are in the order of their events' ends.
	if !s.first.Known() && e.Kind != Begin {
		s.first = e.At.Add(e.Duration.Value)
	}
	if !s.firstID.Known {
		s.firstID = e.ID
	}
	switch e.Kind {
	case Begin, End, Timeout:
		return
	case Safepoint:
		s.hasSafepoints = true
	case Pause, Concurrent, Cycle:
		s.hasCollections = true
	}
	if e.ID.Known && e.Heap.AfterBytes.Known && e.Duration.Value > 0 && len(s.collections) < copyEvents {
		s.collections = append(s.collections, collection{e.ID.Value, e.Heap.BeforeBytes.Value, e.Heap.AfterBytes.Value, int64(e.Duration.Value)})
	}
	if len(s.opening) < copyEvents {
		s.opening = append(s.opening, fingerprint{e.At, e.Duration.Value})
	}
}

func refuseCopies(sources []source) error {
	for i, a := range sources {
		for _, b := range sources[:i] {
			if beginAlike(a.opening, b.opening, 1) || beginAlike(a.collections, b.collections, copyEvents/2) {
				return fmt.Errorf("%s and %s begin with the same events, which would count twice; leave one of them out", b.name, a.name)
			}
		}
	}
	return nil
}

func beginAlike[T comparable](a, b []T, least int) bool {
	n := min(len(a), len(b))
	return n >= least && slices.Equal(a[:n], b[:n])
}

// sortByTime orders files by the best key that all of them have.
func sortByTime(sources []source) {
	keys := []func(source) (int64, bool){
		func(s source) (int64, bool) { return int64(s.first.Wall), s.first.HasWall },
		func(s source) (int64, bool) { return int64(s.first.Uptime), s.first.HasUptime },
		func(s source) (int64, bool) { return s.firstID.Value, s.firstID.Known },
	}
	for _, key := range keys {
		if slices.ContainsFunc(sources, func(s source) bool { _, ok := key(s); return s.hasAny && !ok }) {
			continue
		}
		slices.SortFunc(sources, func(a, b source) int {
			keyA, _ := key(a)
			keyB, _ := key(b)
			return cmp.Or(cmp.Compare(keyA, keyB), cmp.Compare(a.name, b.name))
		})
		return
	}
}
