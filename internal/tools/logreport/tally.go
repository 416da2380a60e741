package logreport

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/histogram"
	"github.com/gcbench/gcbench/internal/base/textfile"
)

const (
	// maxGroups bounds memory, as thread names can be endless.
	maxGroups = 64
	// maxExact durations, half a mebibyte, give exact percentiles. More go by histogram.
	maxExact = 1 << 16
	// maxTextBytes shows the whole of an ordinary GC line.
	maxTextBytes = 240

	overflowName = "(all others)"
	unnamed      = "(not named)"
)

// copyText copies text out of the log, as valid UTF-8 of bounded length.
func copyText(text string) string {
	text = textfile.Valid(text)
	if len(text) > maxTextBytes {
		return strings.ToValidUTF8(text[:maxTextBytes], "") + "…"
	}
	return strings.Clone(text)
}

func (t *Totals) add(d time.Duration) {
	t.Count++
	t.Total += Millis(d)
	t.Max = max(t.Max, Millis(d))
}

// groups sums durations by name. A log has few names, so a search beats a map.
type groups struct {
	names  []string
	totals []Totals
	rest   Totals
}

func (g *groups) add(name string, d time.Duration) {
	name = name[:min(len(name), 2*maxTextBytes)]
	i := slices.Index(g.names, name)
	if i < 0 {
		i = len(g.names)
		if i == maxGroups {
			g.rest.add(d)
			return
		}
		g.names, g.totals = append(g.names, strings.Clone(name)), append(g.totals, Totals{})
	}
	g.totals[i].add(d)
}

// sorted returns the groups, the costliest first.
func (g *groups) sorted() []Group {
	all := []Group{}
	for i, name := range g.names {
		all = append(all, Group{cmp.Or(copyText(name), unnamed), g.totals[i]})
	}
	slices.SortFunc(all, func(a, b Group) int {
		return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name))
	})
	if g.rest.Count > 0 {
		all = append(all, Group{overflowName, g.rest})
	}
	return all
}

// A tally gathers a [Distribution].
type tally struct {
	Totals
	// logged says that the log has such events, if only outside the chosen time.
	logged      bool
	names       groups
	causes      groups
	toSafepoint Totals
	exact       []time.Duration
	buckets     histogram.Dense
}

func (t *tally) add(name string, d time.Duration) {
	t.Totals.add(d)
	t.names.add(name, d)
	t.buckets.Record(int64(d))
	if len(t.exact) < maxExact {
		t.exact = append(t.exact, d)
	}
}

// forget drops what the log did not time: the longest and the percentiles, and perhaps the totals.
func (d *Distribution) forget(totals bool) {
	if d == nil {
		return
	}
	d.P50, d.P90, d.P99, d.P999 = nil, nil, nil, nil
	drop := func(t *Totals) {
		t.Max = unknown
		if totals {
			t.Total = unknown
		}
	}
	drop(&d.Totals)
	for _, groups := range [][]Group{d.ByName, d.ByCause} {
		for i := range groups {
			drop(&groups[i].Totals)
		}
	}
}

func (t *tally) distribution() *Distribution {
	if !t.logged {
		return nil
	}
	slices.Sort(t.exact)
	buckets := t.buckets.AppendTo(nil)
	percentile := func(perMille int64) *Millis {
		seconds := buckets.QuantileSeconds(float64(perMille) / 1000)
		if math.IsNaN(seconds) {
			return nil
		}
		if t.Count <= maxExact {
			return new(Millis(t.exact[(t.Count*perMille+999)/1000-1]))
		}
		return new(min(Millis(seconds*float64(time.Second)), t.Max))
	}
	return &Distribution{
		Totals: t.Totals, ByName: t.names.sorted(), ByCause: t.causes.sorted(),
		P50: percentile(500), P90: percentile(900), P99: percentile(990), P999: percentile(999),
	}
}
