package diagnose

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// Where no samples show them, barriers and sweeping are taken to add this part to what marking costs. The range runs from none to twice that.
const usualImplicitPart = 0.25

// The unseen part is what cycles cost the program in its own code: in the barrier's inlined
// checks, in caches that marking has emptied, and in pools and stacks that have to grow again.
// It was about a tenth of their own cost in goimports and in go list, which are not among the programs that check the prediction.
const usualUnseenPart, maxUnseenPart = 0.1, 0.5

func (d *Diagnosis) predictGo(roomBytes float64) {
	p := d.pacing
	if p == nil {
		if d.CPU.Share == nil {
			return
		}
		// Above Go's least heap, the ratio of two headrooms is that of the settings, whatever is live.
		p = &pacing{gogc: defaultGOGC, steady: cycle{liveBytes: units.GiB}}
		d.note("The headroom is unknown, so today's is taken to be that of GOGC=100 with no limit.")
	}
	cost := d.costOfCycles(p)
	_, heapBytes := p.under(p.today())
	add := func(setting string, headroom policy) {
		ratio, bytes := p.under(headroom)
		prompted := 1 - d.CPU.Unprompted.or(0)
		whole := func(part float64) float64 { return 1 - prompted*(1-part) }
		s := Setting{Setting: setting, Basis: Modelled, CostRatio: Range{whole(ratio.Value), whole(ratio.Lo), whole(ratio.Hi)}}
		if len(d.Settings) == 0 {
			s.Today, s.CostRatio = true, Range{1, 1, 1}
		}
		if cost != nil {
			s.CPUSaving = saving(*cost, s.CostRatio)
		}
		if d.pacing != nil {
			s.MemoryBytes = new(int64(d.besideHeap(heapBytes) + bytes))
		}
		d.Settings = append(d.Settings, s)
	}
	add(d.todayOnGo(p), p.today())
	for _, gogc := range []float64{100, 200, 400, 800} {
		if gogc != p.gogc {
			add(fmt.Sprint("GOGC=", gogc), byGOGC(gogc))
		}
	}
	given := slices.ContainsFunc(d.Environment, func(item string) bool { return strings.HasPrefix(item, "GOGC=") })
	if p.gogc == 0 {
		d.note("A limit, an unusual GOGC or the program itself sets today's headroom. Each GOGC is predicted with no GOMEMLIMIT.")
	} else if d.program != "" && !slices.Contains(d.Environment, d.todayOnGo(p)) && (given || p.gogc != defaultGOGC) {
		d.note("Today's GOGC is not that of the environment, so the program sets it itself. Change it there, in debug.SetGCPercent.")
	}
	// A limit covers all of the runtime's memory, of which about a tenth is not heap.
	const heapPart = 0.9
	_, leastBytes := p.under(byGOGC(defaultGOGC / 2))
	if limit := math.Floor((roomBytes - d.besideHeap(heapBytes)) / units.MiB); d.pacing != nil && heapPart*limit*units.MiB > leastBytes {
		add(fmt.Sprintf("GOGC=off GOMEMLIMIT=%.0fMiB", limit), byLimit(heapPart*limit*units.MiB))
	}
}

func (d *Diagnosis) todayOnGo(p *pacing) string {
	if p.gogc > 0 {
		return fmt.Sprint("GOGC=", p.gogc)
	}
	given := lists.Filter(d.Environment, func(item string) bool { return gclog.HasAnyPrefix(item, "GOGC=", "GOMEMLIMIT=") })
	return cmp.Or(strings.Join(given, " "), "as it is")
}

// costOfCycles is the share of the process's CPU that comes and goes with the number of cycles, or nil.
func (d *Diagnosis) costOfCycles(p *pacing) *Range {
	c := &d.CPU
	switch {
	case c.Sweeping != nil:
		// Each cycle sweeps the live part of the heap again. The rest is swept once, however many cycles there are.
		live := d.Live.Bytes.or(1)
		share := c.Explicit.Value + c.Barriers.or(0) + c.Sweeping.Value*live/(live+d.Live.Headroom.or(live))
		return &Range{share * (1 + usualUnseenPart), max(0, share-d.shareError), (share + d.shareError) * (1 + maxUnseenPart)}
	case c.Share != nil:
		share := c.Share.Value
		return &Range{share * (1 + usualImplicitPart), share / (1 + usualImplicitPart), share * (1 + 2*usualImplicitPart + maxUnseenPart)}
	case p.roughShare > 0:
		d.note("GC's share of the CPU is taken to be %s, from how busy the Ps were while Go marked. A CPU profile or --pid would narrow the ranges.", units.Percent(p.roughShare))
		share := p.roughShare * (1 + usualImplicitPart)
		return &Range{share, share / 2, share * 2}
	}
	return nil
}
