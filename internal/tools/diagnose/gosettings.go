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
	"github.com/gcbench/gcbench/internal/measure/command"
)

// Where no samples show them, barriers and sweeping are taken to add this part to what marking costs. The range runs from none to twice that.
const usualImplicitPart = 0.25

// The unseen part is what cycles cost the program in its own code: in the barrier's inlined
// checks, in caches that marking has emptied, and in pools and stacks that have to grow again.
// It was about a tenth of their own cost in goimports and in go list, which are not among the programs that check the prediction.
const usualUnseenPart, maxUnseenPart = 0.1, 0.5

// A limit covers all of the runtime's memory, of which about a tenth is not heap.
const heapPart = 0.9

func (d *Diagnosis) predictGo(roomBytes float64) {
	d.readGoEnvironment()
	p := d.pacing
	switch {
	case p != nil:
	case d.gogc < 0:
		d.note("No setting is predicted: GOGC is off, and no full heap has started a cycle. Any other GOGC would cost more CPU, and need less memory.")
		return
	case d.CPU.Share == nil:
		return
	default:
		// Above Go's least heap, the ratio of two headrooms is that of the settings, whatever is live.
		p = &pacing{gogc: cmp.Or(d.gogc, defaultGOGC), steady: cycle{liveBytes: units.GiB}}
		d.note("The headroom is unknown, so today's is taken to be that of GOGC=%v with no limit.", p.gogc)
	}
	cost := d.costOfCycles(p)
	_, heapBytes := p.under(p.today())
	add := func(setting string, headroom policy) *Setting {
		ratio, bytes := p.under(headroom)
		s := Setting{Setting: setting, Basis: Modelled, CostRatio: d.prompted(ratio), Today: len(d.Settings) == 0}
		if s.Today {
			s.CostRatio = Range{1, 1, 1}
		}
		if cost != nil {
			s.CPUSaving = saving(*cost, s.CostRatio)
		}
		if d.pacing != nil {
			s.MemoryBytes = new(int64(d.besideHeap(heapBytes) + bytes))
		}
		s.liftsLimit = !s.Today && d.limitBytes > 0 && (d.pacing == nil || bytes > heapPart*d.limitBytes)
		d.Settings = append(d.Settings, s)
		return &d.Settings[len(d.Settings)-1]
	}
	add(d.todayOnGo(p), p.today())
	for _, gogc := range []float64{100, 200, 400, 800} {
		if gogc == p.gogc {
			continue
		}
		// The limit would stay, and hold the heap below what is predicted.
		if s := add(fmt.Sprint("GOGC=", gogc), byGOGC(gogc)); s.liftsLimit {
			s.Setting += " GOMEMLIMIT=off"
		}
	}
	given := command.Getenv(d.Environment, "GOGC") != ""
	if p.gogc == 0 && d.limitBytes == 0 {
		d.note("A limit, an unusual GOGC or the program itself sets today's headroom. Each GOGC is predicted with no GOMEMLIMIT.")
	} else if p.gogc > 0 && d.program != "" && !slices.Contains(d.Environment, d.todayOnGo(p)) && (given || p.gogc != defaultGOGC) {
		d.note("Today's GOGC is not that of the environment, so the program sets it itself. Change it there, in debug.SetGCPercent.")
	}
	_, leastBytes := p.under(byGOGC(defaultGOGC / 2))
	if limit := math.Floor((roomBytes - d.besideHeap(heapBytes)) / units.MiB); d.pacing != nil && heapPart*limit*units.MiB > leastBytes {
		add(fmt.Sprintf("GOGC=off GOMEMLIMIT=%.0fMiB", limit), byLimit(heapPart*limit*units.MiB))
	}
}

// readGoEnvironment is for where the runtime's counters do not give its settings. What is no number leaves one unknown.
func (d *Diagnosis) readGoEnvironment() {
	if d.gogc != 0 {
		return
	}
	gogc := command.Getenv(d.Environment, "GOGC")
	if d.gogc, _ = units.ParseNumber(gogc); gogc == "off" {
		d.gogc = -1
	}
	// Go takes a bare number as bytes.
	limitBytes, _ := units.ParseBytes(strings.TrimSuffix(command.Getenv(d.Environment, "GOMEMLIMIT"), "B") + "B")
	d.limitBytes = float64(limitBytes)
}

func (d *Diagnosis) todayOnGo(p *pacing) string {
	if p.gogc > 0 {
		return fmt.Sprint("GOGC=", p.gogc)
	}
	given := lists.Filter(d.Environment, func(item string) bool { return gclog.HasAnyPrefix(item, "GOGC=", "GOMEMLIMIT=") })
	return cmp.Or(strings.Join(given, " "), asItIs)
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
