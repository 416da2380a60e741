package sites

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/record"
)

const (
	// siteErrors is how many standard errors a function must grow by. By chance one in 4,000 does, and a profile has dozens.
	siteErrors = 3.5
	// lineErrors is the same for a line. It is less, as its function is known to have grown.
	lineErrors = 2
	// minSiteShare and minLineShare, of the growth, keep out what is certain but trifling.
	minSiteShare, minLineShare = 0.05, 0.2
	// minGrowth, as a part of the whole cost, is above what pools and maps move from one process to the next.
	minGrowth = 0.005
	maxSites  = 5
)

// Pair is the two sides of a cell.
type Pair struct {
	Base, New *Profile
	// Operations is how many an iteration has, or 0 for a command.
	Operations int64
	// CPUError is the relative standard error of the ratio of the CPU times that were shared out.
	CPUError float64
}

// Grown returns the functions that cost more in the new side, for each measure whose whole did.
func (p Pair) Grown() []record.Site {
	grown := []record.Site{}
	for _, m := range p.New.measures {
		if slices.Contains(p.Base.measures, m) {
			grown = append(grown, p.grownIn(m)...)
		}
	}
	return grown
}

func (p Pair) grownIn(m record.Measure) (grown []record.Site) {
	was := lists.Filter(p.Base.samples, func(s sample) bool { return s.measure == m })
	now := lists.Filter(p.New.samples, func(s sample) bool { return s.measure == m })
	scaleError := 0.0
	if m == record.SiteCPU || m == record.SiteAllocCPU {
		scaleError = p.CPUError
	}
	whole := sum(now).value - sum(was).value
	least := minGrowth * sum(now).value
	if whole <= least {
		return nil
	}
	function := func(s sample) string { return declared(s.site.Name) }
	operations := float64(max(1, p.Operations))
	for _, g := range growths(group(was, function), group(now, function), scaleError, siteErrors) {
		if g.amount() < max(least, minSiteShare*whole) || len(grown) == maxSites {
			break
		}
		file, lines := p.grownLines(g, scaleError)
		grown = append(grown, record.Site{
			Measure: m, Function: g.key, File: file, Lines: lines, Share: g.amount() / whole,
			Base: sum(g.was).value / operations, New: sum(g.now).value / operations, StandardError: g.standardError / operations,
		})
	}
	return grown
}

// grownLines matches a function's lines by their text, since their numbers move.
func (p Pair) grownLines(function growth, scaleError float64) (file string, lines []int64) {
	textIn := func(source *Source) func(sample) string {
		return func(s sample) string { return cmp.Or(source.text(s.site), fmt.Sprint(s.site.File, s.site.Line)) }
	}
	var places []profiles.Place
	for _, g := range growths(group(function.was, textIn(p.Base.source)), group(function.now, textIn(p.New.source)), scaleError, lineErrors) {
		if g.amount() >= minLineShare*function.amount() {
			places = append(places, lists.Map(g.now, func(s sample) profiles.Place { return s.site })...)
		}
	}
	file = function.now[0].site.File
	if len(places) > 0 {
		file = places[0].File
	}
	for _, place := range places {
		if place.File == file && place.Line > 0 && !slices.Contains(lines, place.Line) {
			lines = append(lines, place.Line)
		}
	}
	return file, lines
}

// growth is a function or a line, with its samples on each side.
type growth struct {
	key           string
	was, now      []sample
	standardError float64
}

func newGrowth(key string, was, now []sample, scaleError float64) growth {
	before := sum(was)
	return growth{key, was, now, math.Hypot(math.Sqrt(before.variance+sum(now).variance), scaleError*before.value)}
}

func (g growth) amount() float64 { return sum(g.now).value - sum(g.was).value }

// growths returns the groups that grew by that many standard errors, the most first.
// One that is new, and costs what one that has gone did, was only renamed or reworded.
func growths(was, now map[string][]sample, scaleError, errors float64) (grown []growth) {
	gone := lists.Filter(slices.Sorted(maps.Keys(was)), func(key string) bool { return now[key] == nil })
	for _, key := range slices.Sorted(maps.Keys(now)) {
		g := newGrowth(key, was[key], now[key], scaleError)
		if g.amount() <= errors*g.standardError {
			continue
		}
		renamed := slices.IndexFunc(gone, func(old string) bool {
			same := newGrowth(key, was[old], now[key], scaleError)
			return g.was == nil && math.Abs(same.amount()) <= max(errors*same.standardError, minGrowth*g.amount())
		})
		if renamed >= 0 {
			gone = slices.Delete(gone, renamed, renamed+1)
			continue
		}
		grown = append(grown, g)
	}
	slices.SortStableFunc(grown, func(a, b growth) int { return cmp.Compare(b.amount(), a.amount()) })
	return grown
}

func group(samples []sample, key func(sample) string) map[string][]sample {
	keys := map[profiles.Place]string{}
	groups := map[string][]sample{}
	for _, s := range samples {
		if _, found := keys[s.site]; !found {
			keys[s.site] = key(s)
		}
		groups[keys[s.site]] = append(groups[keys[s.site]], s)
	}
	return groups
}

func sum(samples []sample) (total cost) {
	for _, s := range samples {
		total = total.plus(s.cost)
	}
	return total
}
