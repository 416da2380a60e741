package tune

import (
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/jvm"
	"github.com/gcbench/gcbench/internal/measure/target"
)

// space proposes settings, the most telling first, since a short budget tries only the first few.
type space interface {
	// coarse spans what could be set.
	coarse() []setting
	// fine follows up on the coarse points, which come best first.
	fine(ranked []*point) []setting
}

// room is the memory that settings are drawn from.
type room struct {
	liveBytes float64
	// ceilingBytes is the most RSS that a setting may aim at. bounded says that the user set it.
	ceilingBytes float64
	bounded      bool
}

// mostHeap is the multiple of the live size past which a collector has next to nothing left to save.
const mostHeap = 64

// heaps returns those multiples of the live size that are below most. A tiny live size counts as least.
func (r room) heaps(least, most float64, multiples ...float64) []float64 {
	var sizes []float64
	for _, multiple := range multiples {
		if size := multiple * max(r.liveBytes, least); size < most {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

// refit returns the heap that would bring a point's peak RSS to just under the ceiling.
func (r room) refit(p *point) float64 {
	const margin = 0.97 // RSS differs a little between forks
	return float64(p.HeapBytes) + margin*r.ceilingBytes - p.worst(peakRSS)
}

const (
	// goLeastHeap is the runtime's heapMinimum, which GOGC scales as it does a live heap.
	goLeastHeap = 4 * units.MiB
	// goOwnBytes and goOwnShare are what a limit counts beyond the heap, as fitted for the Go driver.
	goOwnBytes = 7 * units.MiB
	goOwnShare = 1.1
	// goUncountedBytes is a first guess at the RSS that a limit does not count, chiefly the executable.
	goUncountedBytes = 8 * units.MiB
)

type goSpace struct{ room }

// topLimit is the highest memory limit that should keep RSS under the ceiling.
func (g goSpace) topLimit() float64 {
	return max(g.ceilingBytes-goUncountedBytes, g.ceilingBytes/2)
}

// percents returns settings of GOGC. Under a bound on memory each has a limit too, in case the live heap grows.
func (g goSpace) percents(values ...int) []setting {
	var settings []setting
	for _, gogc := range values {
		switch fits := max(g.liveBytes, goLeastHeap)*(1+float64(gogc)/100) < g.ceilingBytes; {
		case g.bounded && (fits || gogc <= 100):
			settings = append(settings, goSetting(gogc, g.topLimit()))
		case fits || gogc < 100:
			settings = append(settings, goSetting(gogc, 0))
		}
	}
	return settings
}

func (g goSpace) limits(multiples ...float64) []setting {
	var settings []setting
	for _, heap := range g.heaps(goLeastHeap, (g.topLimit()-goOwnBytes)/goOwnShare, multiples...) {
		settings = append(settings, goSetting(target.GOGCOff, goOwnShare*heap+goOwnBytes))
	}
	return settings
}

func (g goSpace) coarse() []setting {
	var top []setting
	if g.bounded && g.topLimit() < mostHeap*max(g.liveBytes, goLeastHeap) {
		top = []setting{goSetting(target.GOGCOff, g.topLimit())}
	}
	return slices.Concat(top, g.percents(400, 200, 800), g.limits(4), g.percents(1600), g.limits(2.5, 8), g.percents(50))
}

func (g goSpace) fine(ranked []*point) []setting {
	var settings []setting
	for _, p := range ranked {
		if over := p.worst(peakRSS) > g.ceilingBytes; g.bounded && over && p.GOGC == target.GOGCOff && g.refit(p) > g.liveBytes {
			settings = append(settings, goSetting(target.GOGCOff, g.refit(p)))
			break
		}
	}
	// A program that allocates fast over a small live heap is still gaining at the top of the ladder.
	if len(ranked) > 0 && ranked[0].GOGC >= 1600 {
		settings = append(settings, g.percents(3200, 6400)...)
	}
	return slices.Concat(settings, g.limits(1.5))
}

const (
	// jvmLeastHeap keeps the smallest heaps above what G1's regions and ZGC's pages need.
	jvmLeastHeap = 16 * units.MiB
	// jvmOwnBytes is a first guess at a JVM's RSS beyond its heap: code, classes and stacks.
	jvmOwnBytes = 80 * units.MiB
	// jvmFinalists is how many collectors are tried on more than one heap.
	jvmFinalists = 2
)

type jvmSpace struct {
	room
	collectors []jvm.Choice
}

func (j jvmSpace) topHeap() float64 { return max(j.ceilingBytes-jvmOwnBytes, j.ceilingBytes/3) }

// coarse gives every collector one heap, roomy enough for the concurrent ones.
func (j jvmSpace) coarse() []setting {
	var settings []setting
	for _, c := range j.collectors {
		settings = append(settings, jvmSetting(c, min(4*max(j.liveBytes, jvmLeastHeap), j.topHeap())))
	}
	return settings
}

func (j jvmSpace) fine(ranked []*point) []setting {
	var ladders [][]setting
	for _, p := range ranked {
		i := slices.IndexFunc(j.collectors, func(c jvm.Choice) bool { return c.Name == p.collector })
		if i < 0 || len(ladders) == jvmFinalists {
			continue
		}
		top := j.refit(p)
		if math.IsNaN(top) {
			top = j.topHeap()
		}
		heaps := j.heaps(jvmLeastHeap, top, 8, 2, 16, 1.25)
		if j.bounded && top > j.liveBytes && top < mostHeap*max(j.liveBytes, jvmLeastHeap) {
			heaps = slices.Insert(heaps, 0, top)
		}
		var ladder []setting
		for _, heap := range heaps {
			ladder = append(ladder, jvmSetting(j.collectors[i], heap))
		}
		ladders = append(ladders, ladder)
	}
	// The finalists take turns, so that a short budget leaves out neither.
	var settings []setting
	for step := 0; slices.ContainsFunc(ladders, func(l []setting) bool { return step < len(l) }); step++ {
		for _, ladder := range ladders {
			if step < len(ladder) {
				settings = append(settings, ladder[step])
			}
		}
	}
	return settings
}
