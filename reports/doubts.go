package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// enoughCycles is the fewest that the targets take without a warning.
const enoughCycles = 5

// doubts word the warnings that can change an answer. The rest are listed further down.
var doubts = map[string]string{
	"busy_host": "the host was busy", "steal": "the host was busy", "throttled": "a CPU quota held it back",
	"never_collected": "it never collected", "old_uncollected": "no old collection ran, so that cost is missing",
	"gc_limiter": "Go let the heap pass its limit", "own_settings": "the program sets its own heap", "checksum": "the cells did unlike work",
	"no_steady_state": "it never warmed up", "jit_in_share": "the JIT compiler dilutes GC's share", "extrapolated": "the model extrapolates",
}

func (a *answer) caveat() string {
	var reasons []string
	if a.choice.Modelled() {
		reasons = append(reasons, "this is modelled")
		if stated := a.choice.StatedError(); stated != "" && !a.choice.Extrapolates() {
			reasons[0] += ", with a usual error of " + stated + " in GC CPU"
		} else if factor := a.choice.Get(record.ModelWallFactor); factor.Known() && !a.choice.Extrapolates() {
			reasons[0] += fmt.Sprintf(", and on many cores only ratios of its wall times were checked, which were off by a factor of %.2f", factor.Value)
		}
	} else if len(a.choice.Forks) < 2 {
		reasons = append(reasons, "one fork gives no interval")
	}
	if doubt := a.fewCycles(); doubt != "" {
		reasons = append(reasons, doubt)
	}
	for _, w := range slices.Concat(a.from.Warnings, a.choice.Warnings) {
		reasons = append(reasons, doubts[w.Code])
	}
	if reasons = lists.Distinct(reasons, strings.Clone); len(reasons) == 0 {
		return ""
	}
	return "Take care: " + strings.Join(reasons, "; ") + "."
}

// fewCycles goes by a fork's sum. The warning of that name also marks short iterations, whose sum is sound.
func (a *answer) fewCycles() string {
	for _, c := range []*cell{a.from, a.choice} {
		cycles := stats.Median(lists.Map(c.Forks, func(f *record.Fork) float64 { return f.Sum(record.GCCycles) }))
		switch {
		case !c.Get(record.GCCycles).Known() || cycles >= enoughCycles:
		case cycles == 0 && c == a.from:
			return doubts["never_collected"]
		default:
			return fmt.Sprintf("at %s a fork saw %s, too few to price them", heapName(c), units.Count(int(cycles), "collection"))
		}
	}
	return ""
}
