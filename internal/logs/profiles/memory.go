package profiles

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/google/pprof/profile"
)

// Amount is some memory. In a heap profile both figures are scaled up from samples.
type Amount struct{ Bytes, Objects int64 }

// Usage is what was allocated, and what was live at the last collection. A histogram knows only Live.
type Usage struct{ Allocated, Live Amount }

func (u *Usage) add(v Usage) {
	u.Allocated.Bytes += v.Allocated.Bytes
	u.Allocated.Objects += v.Allocated.Objects
	u.Live.Bytes += v.Live.Bytes
	u.Live.Objects += v.Live.Objects
}

// Memory is what a heap profile or a class histogram shows.
type Memory struct {
	Usage
	// Sites are in order of name. In a histogram each is a class.
	Sites []Site
	// Sizes are in rising order. In a histogram each class counts at its mean size.
	Sizes []Size
	// SampleBytes is the mean distance between samples, or 0 where every object is counted.
	SampleBytes int64
	// Profiler is the profiler's own memory, which is in none of the other figures.
	Profiler Usage
	// Partial says that a histogram lacks its smaller classes, so that its total is too low.
	Partial bool
	// Interval is above 0 in a delta profile, whose Live is only a change, and may be negative.
	Interval time.Duration
}

// Since returns how each site's figures have changed from an earlier profile or histogram.
func (m *Memory) Since(earlier *Memory) *Memory {
	t := newTally()
	for _, s := range m.Sites {
		t.add(s.Place, 0, s.Usage)
	}
	for _, s := range earlier.Sites {
		// What a cut histogram lacks may only have been below the cut.
		if _, listed := t.sites[s.Place]; listed || !m.Partial {
			t.add(s.Place, 0, Usage{Amount{-s.Allocated.Bytes, -s.Allocated.Objects}, Amount{-s.Live.Bytes, -s.Live.Objects}})
		}
	}
	if earlier.Partial {
		maps.DeleteFunc(t.sites, func(p Place, _ Usage) bool {
			return !slices.ContainsFunc(earlier.Sites, func(s Site) bool { return s.Place == p })
		})
	}
	change := t.memory()
	change.Sizes, change.SampleBytes, change.Partial = nil, m.SampleBytes, m.Partial || earlier.Partial
	return change
}

// Place is a line of source, or just the name of a class.
type Place struct {
	Name, File string
	Line       int64
}

// A Site is a place that allocates.
type Site struct {
	Place
	Usage
}

// A Size is the objects of one size.
type Size struct {
	ObjectBytes int64
	Usage
}

// tally adds up a Memory.
type tally struct {
	sites map[Place]Usage
	sizes map[int64]Usage
}

func newTally() tally { return tally{map[Place]Usage{}, map[int64]Usage{}} }

func (t tally) add(place Place, objectBytes int64, u Usage) {
	site, size := t.sites[place], t.sizes[objectBytes]
	site.add(u)
	size.add(u)
	t.sites[place], t.sizes[objectBytes] = site, size
}

func (t tally) memory() *Memory {
	m := &Memory{}
	for place, usage := range t.sites {
		m.Sites = append(m.Sites, Site{place, usage})
		m.add(usage)
	}
	slices.SortFunc(m.Sites, func(a, b Site) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	for _, size := range slices.Sorted(maps.Keys(t.sizes)) {
		m.Sizes = append(m.Sizes, Size{size, t.sizes[size]})
	}
	return m
}

func readHeap(p *profile.Profile) (*Memory, error) {
	allocBytes, allocObjects := column(p, "alloc_space"), column(p, "alloc_objects")
	liveBytes, liveObjects := column(p, "inuse_space"), column(p, "inuse_objects")
	if allocObjects < 0 || liveObjects < 0 {
		return nil, errors.New("is a heap profile without counts of objects; give one as Go's runtime/pprof writes it")
	}
	t, owner := newTally(), OwnerIn(p)
	var profiler Usage
	for _, s := range p.Sample {
		u := Usage{Amount{s.Value[allocBytes], s.Value[allocObjects]}, Amount{s.Value[liveBytes], s.Value[liveObjects]}}
		if u == (Usage{}) {
			continue
		}
		frames := framesOf(s)
		if isProfiler(frames) {
			profiler.add(u)
			continue
		}
		// Scaling rounds the count of large objects down, so the label is the better size.
		size := u.Allocated.Bytes / max(1, u.Allocated.Objects)
		if label := s.NumLabel["bytes"]; len(label) > 0 {
			size = label[0]
		}
		t.add(owner.Blame(frames), size, u)
	}
	m := t.memory()
	m.Interval, m.Profiler = time.Duration(p.DurationNanos), profiler
	if p.Period > 1 {
		m.SampleBytes = p.Period
	}
	return m, nil
}
