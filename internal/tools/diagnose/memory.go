package diagnose

import (
	"cmp"
	"slices"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/tools/intake"
)

// A ranking stops at maxSites, or at the first site with less than minSiteShare.
const (
	maxSites     = 5
	minSiteShare = 0.01
)

// minHeapSamples keeps the standard error of a heap profile's live size to a quarter.
const minHeapSamples = 16

// rank takes each site's Share as its weight, and returns nil if nothing has any.
func rank(sites []Site, basis Basis, source string) *Ranking {
	sites = slices.DeleteFunc(sites, func(s Site) bool { return s.Share <= 0 })
	if len(sites) == 0 {
		return nil
	}
	var total float64
	for _, s := range sites {
		total += s.Share
	}
	slices.SortFunc(sites, func(a, b Site) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Line, b.Line))
	})
	r := &Ranking{Basis: basis, Source: source}
	for i, s := range sites {
		s.Share /= total
		if i == maxSites || i > 0 && s.Share < minSiteShare {
			break
		}
		r.Sites = append(r.Sites, s)
	}
	return r
}

func rankMemory(m *profiles.Memory, of func(profiles.Usage) profiles.Amount, basis Basis, source string) (byBytes, byObjects *Ranking) {
	var bytes, objects []Site
	for _, s := range m.Sites {
		amount := of(s.Usage)
		site := Site{s.Name, s.File, s.Line, float64(amount.Bytes), amount.Bytes, amount.Objects}
		bytes = append(bytes, site)
		site.Share = float64(amount.Objects)
		objects = append(objects, site)
	}
	return rank(bytes, basis, source), rank(objects, basis, source)
}

func allocated(u profiles.Usage) profiles.Amount { return u.Allocated }
func live(u profiles.Usage) profiles.Amount      { return u.Live }

const heapProfile = "heap profile"

// heapBasis is Estimated for a profile whose figures are scaled up from samples.
func heapBasis(m *profiles.Memory) Basis {
	if m.SampleBytes > 0 {
		return Estimated
	}
	return Measured
}

// addMemory takes the later of two for what is live, and their difference for what was allocated and what grew.
func (e *evidence) addMemory(pair intake.Profiles) {
	m, isHistogram := pair.Latest.Memory, pair.Latest.Kind == profiles.Histogram
	if isHistogram {
		e.addHistogram(m)
	} else {
		e.addHeapProfile(m)
	}
	if pair.Earlier == nil {
		return
	}
	earlier, basis, source := pair.Earlier.Memory, heapBasis(m), "the two "+string(pair.Latest.Kind)+"s"
	change, l := m.Since(earlier), &e.Live
	if m.Interval > 0 || earlier.Interval > 0 {
		e.warnf("%s is left out, since a delta profile is a difference already", pair.Earlier.Name)
		return
	}
	l.Growth = &Figure{float64(change.Live.Bytes), basis, source}
	// A few samples more or less are chance.
	if change.Live.Bytes > minHeapSamples*m.SampleBytes {
		l.ByGrowth, _ = rankMemory(change, live, basis, source)
	}
	if isHistogram {
		return
	}
	if l.ByBytes != nil {
		shrunk := lists.Filter(change.Sites, func(s profiles.Site) bool { return s.Live.Bytes < 0 })
		l.Lasting = &Figure{float64(earlier.Live.Bytes), Estimated, "what both profiles hold"}
		for _, s := range shrunk {
			l.Lasting.Value += float64(s.Live.Bytes)
		}
	}
	switch {
	case change.Allocated.Bytes > 0 && !slices.ContainsFunc(change.Sites, func(s profiles.Site) bool { return s.Allocated.Bytes < 0 }):
		e.addAllocated(change, source)
	case change.Allocated.Bytes == 0:
		e.Allocation = Allocation{BytesPerSecond: e.Allocation.BytesPerSecond, ByCPU: e.Allocation.ByCPU, Notes: e.Allocation.Notes}
		e.warnf("no allocation was sampled: a heap profile moves only when a cycle ends; watch for longer, or put the program under load")
	default:
		e.warnf("the two heap profiles are not of one process, so what allocates is that of %s alone", pair.Latest.Name)
	}
}

// addHeapProfile comes after the log, whose live size it is checked against.
func (e *evidence) addHeapProfile(m *profiles.Memory) {
	if m.Allocated.Bytes <= 0 {
		e.warnf("the heap profile has no samples: it shows the heap as of the last collection, so call runtime.GC before writing it")
		return
	}
	e.addAllocated(m, heapProfile)
	if m.Interval > 0 {
		e.Allocation.BytesPerSecond = &Figure{float64(m.Allocated.Bytes) / m.Interval.Seconds(), heapBasis(m), heapProfile}
		e.warnf("the heap profile is a delta, which cannot say what is live; fetch it without seconds=")
		return
	}
	e.addLiveProfile(m)
}

func (e *evidence) addAllocated(m *profiles.Memory, source string) {
	a, basis := &e.Allocation, heapBasis(m)
	a.Bytes, a.Objects = &Figure{float64(m.Allocated.Bytes), basis, source}, &Figure{float64(m.Allocated.Objects), basis, source}
	a.ByBytes, a.ByObjects = rankMemory(m, allocated, basis, source)
}

func (e *evidence) addLiveProfile(m *profiles.Memory) {
	logged := e.Live.Bytes.or(0)
	if logged >= minHeapBytes && float64(m.Live.Bytes) < logged/2 {
		e.warnf("the heap profile holds %s live, against %s in the log: it was written after the program had dropped its data, so its live objects are left out",
			units.Bytes(m.Live.Bytes), units.Bytes(logged))
		return
	}
	e.addLive(m, heapBasis(m), heapProfile)
	if m.Live.Bytes < minHeapSamples*m.SampleBytes {
		e.Live.Notes = append(e.Live.Notes, "The profile has a sample for every "+units.Bytes(m.SampleBytes)+", so its figures for so small a heap are rough.")
	}
}

func (e *evidence) addLive(m *profiles.Memory, basis Basis, source string) {
	l := &e.Live
	if l.Bytes == nil || e.Runtime == jvmRuntime {
		l.Bytes = &Figure{float64(m.Live.Bytes), basis, source}
	}
	if m.Live.Objects <= 0 {
		return
	}
	l.Objects = &Figure{float64(m.Live.Objects), basis, source}
	l.ObjectBytes = &Figure{float64(m.Live.Bytes) / float64(m.Live.Objects), basis, source}
	l.ByBytes, l.ByObjects = rankMemory(m, live, basis, source)
}

func (e *evidence) addHistogram(m *profiles.Memory) {
	const source = "class histogram"
	if m.Partial {
		e.Live.ByBytes, e.Live.ByObjects = rankMemory(m, live, Measured, source+": the classes that it lists")
		e.warnf("the class histogram is cut short, so it gives no total; the classes that it lists hold %s", units.Bytes(m.Live.Bytes))
		return
	}
	if e.mostLiveBytes > 0 && float64(m.Live.Bytes) > 1.5*e.mostLiveBytes {
		e.Live.ByBytes, e.Live.ByObjects = rankMemory(m, live, Measured, source+", perhaps with garbage")
		e.warnf("the class histogram holds %s, against at most %s live in the log, so it counts garbage too or is of another time, and its total is left out; take it with jcmd PID GC.class_histogram, or jmap -histo:live",
			units.Bytes(m.Live.Bytes), units.Bytes(e.mostLiveBytes))
		return
	}
	e.addLive(m, Measured, source)
	if m.Live.Bytes == 0 {
		return
	}
	scanned := m.Live.Bytes
	for _, class := range m.Sites {
		if profiles.PointerFree(class.Name) {
			scanned -= class.Live.Bytes
		}
	}
	e.Live.Scanned = &Figure{float64(scanned) / float64(m.Live.Bytes), Estimated, source + ": all but arrays of primitives"}
	e.setJVMHeadroom()
}
