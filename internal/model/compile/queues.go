package compile

import (
	"fmt"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/model/program"
)

// A timeline is an iteration on the clock of the whole workload's nominal bytes. It repeats without end.
// Products are converted before they are added, so that no processor fuses the two and compiles another program.
type timeline struct {
	*program.Program
	// startBytes has each phase's start, and then the iteration's end.
	startBytes []float64
}

func newTimeline(p *program.Program) timeline {
	t := timeline{p, []float64{0}}
	for i := range p.Phases {
		phase := &p.Phases[i]
		t.startBytes = append(t.startBytes, t.startBytes[i]+float64(float64(phase.Requests())*p.RequestBytes(phase)))
	}
	return t
}

func (t timeline) periodBytes() float64 { return t.startBytes[len(t.Phases)] }

// threads counts those that have requests.
func (t timeline) threads() float64 { return float64(min(t.Threads, t.Requests)) }

// requestBytesBeside returns the size of the mean request in the phases that a kind is in.
func (t timeline) requestBytesBeside(kind int) float64 {
	var bytes, requests float64
	for i := range t.Phases {
		share := t.Phases[i].Share(kind)
		bytes, requests = bytes+float64(share*(t.startBytes[i+1]-t.startBytes[i])), requests+float64(share*float64(t.Phases[i].Requests()))
	}
	if requests == 0 {
		return 0
	}
	return bytes / requests
}

// A moment is a time within a phase, which at the phase's end is still before the next one's restart.
type moment struct {
	phase int
	bytes float64
}

// sinceRestart returns the bytes since every queue was last emptied.
func (t timeline) sinceRestart(m moment) float64 {
	for back := range t.Phases {
		i := (m.phase - back + len(t.Phases)) % len(t.Phases)
		switch {
		case !t.Phases[i].Restart:
		case i <= m.phase:
			return m.bytes - t.startBytes[i]
		default:
			return m.bytes + t.periodBytes() - t.startBytes[i]
		}
	}
	return math.Inf(1)
}

// A flow is the structures that pass through one queue.
type flow struct {
	timeline
	group *program.Group
	// perPhase is how many each phase builds.
	perPhase []float64
	// lifetimeBytes is the whole workload's.
	lifetimeBytes float64
}

// builtBy returns how many are built from the iteration's start until a time, which may be negative.
func (f *flow) builtBy(bytes float64) (count float64) {
	periods := math.Floor(bytes / f.periodBytes())
	bytes -= float64(periods * f.periodBytes())
	for i, built := range f.perPhase {
		if built > 0 {
			done := min(max((bytes-f.startBytes[i])/(f.startBytes[i+1]-f.startBytes[i]), 0), 1)
			count += float64(built * (periods + done))
		}
	}
	return count
}

// heldAt returns how many there are at a moment, if they live that long: Little's law.
func (f *flow) heldAt(m moment, lifetimeBytes float64) float64 {
	return f.builtBy(m.bytes) - f.builtBy(m.bytes-min(lifetimeBytes, f.sinceRestart(m)))
}

// turningPoints returns the moments at which the count of what lives that long may stop rising.
func (t timeline) turningPoints(lifetimeBytes float64) (moments []moment) {
	for i := range t.Phases {
		moments = append(moments, moment{i, t.startBytes[i]}, moment{i, t.startBytes[i+1]})
		bytes := math.Mod(t.startBytes[i]+lifetimeBytes, t.periodBytes())
		after, _ := slices.BinarySearch(t.startBytes, bytes)
		moments = append(moments, moment{max(after-1, 0), bytes})
	}
	return moments
}

// backlog returns what is held as an iteration ends.
func (f *flow) backlog() (cohorts []program.Cohort) {
	// Over more iterations than this, the phases no longer show in what is held.
	const maxPeriods = 32
	oldest := -min(f.lifetimeBytes, f.sinceRestart(moment{len(f.Phases) - 1, f.periodBytes()}))
	edges := []float64{oldest}
	if periods := math.Ceil(-oldest / f.periodBytes()); len(f.Phases) > 1 && periods <= maxPeriods {
		for ; periods > 0; periods-- {
			for _, start := range f.startBytes[:len(f.Phases)] {
				edges = append(edges, max(oldest, start-float64(periods*f.periodBytes())))
			}
		}
	}
	edges = append(edges, 0)
	number := func(bytes float64) int { return int(math.Round(f.builtBy(bytes) - f.builtBy(oldest))) }
	due := func(bytes float64) int64 { return int64((bytes + f.lifetimeBytes) / f.threads()) }
	for i, from := range edges[:len(edges)-1] {
		if c := (program.Cohort{First: number(from), End: number(edges[i+1]), FromBytes: due(from), ToBytes: due(edges[i+1])}); c.End > c.First {
			cohorts = append(cohorts, c)
		}
	}
	return cohorts
}

// slots returns a queue's length: its most, and room for a thread whose mix is a few requests from the mean.
func (f *flow) slots() int {
	const slackRequests, slackShare = 3, 0.02
	var largestBytes int64
	for kind, share := range f.KindShares() {
		if share > 0 {
			largestBytes = max(largestBytes, f.Kinds[kind].Bytes)
		}
	}
	longest, most := f.lifetimeBytes+float64(slackRequests*float64(largestBytes)*f.threads()), 0.0
	for _, m := range f.turningPoints(longest) {
		most = max(most, f.heldAt(m, longest))
	}
	return int(min(most/f.threads()*(1+slackShare), 2*program.MaxEntries)) + slackRequests
}

// flowsOf takes the queue from each group whose lifetime is too short for one, and returns the longest of those too.
func flowsOf(t timeline) (flows []*flow, unresolvedBytes int64) {
	for kind := range t.Kinds {
		k := &t.Kinds[kind]
		requestBytes := float64(k.Bytes) * t.threads()
		for i := k.FirstGroup; i < k.EndGroup; i++ {
			g := &t.Groups[i]
			if g.Queue == nil {
				continue
			}
			f := &flow{timeline: t, group: g, lifetimeBytes: float64(g.Queue.LifetimeBytes)}
			if requests := g.Queue.LifetimeRequests; requests > 0 {
				f.lifetimeBytes = max(requestBytes, float64(requests)*t.threads()*t.requestBytesBeside(kind))
			}
			if f.lifetimeBytes < requestBytes {
				unresolvedBytes = max(unresolvedBytes, g.Queue.LifetimeBytes)
				g.Queue = nil
				continue
			}
			// Only a lifetime that is refused later is this long. The bound keeps the arithmetic within range until then.
			f.lifetimeBytes = min(f.lifetimeBytes, 1<<60)
			if len(t.Kinds) == 1 {
				f.lifetimeBytes = math.Round(f.lifetimeBytes/requestBytes) * requestBytes // it ends between two requests
			}
			for j := range t.Phases {
				f.perPhase = append(f.perPhase, float64(t.Phases[j].Requests())*t.Phases[j].Share(kind)*g.Frequency())
			}
			flows = append(flows, f)
		}
	}
	return flows, unresolvedBytes
}

// sizeQueues gives each queue its length and its backlog, and finds when the most is live.
func sizeQueues(p *program.Program, name string) (warnings []string) {
	t := newTimeline(p)
	flows, unresolvedBytes := flowsOf(t)
	moments := t.turningPoints(0)
	for _, f := range flows {
		q := f.group.Queue
		q.LifetimeBytes, q.Slots, q.Backlog = int64(f.lifetimeBytes/t.threads()), f.slots(), f.backlog()
		moments = append(moments, t.turningPoints(f.lifetimeBytes)...)
	}
	peak := peakOf(t, flows, moments)
	p.PeakPhase = peak.phase
	for _, f := range flows {
		f.group.Queue.Peak = f.heldAt(peak, f.lifetimeBytes)
	}
	if unresolvedBytes > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"a lifetime of %s in %s is shorter than one request on each of %s, so those objects live until their request ends; use smaller requests or fewer threads, or write the lifetime as \"1 request\"",
			units.Bytes(unresolvedBytes), name, units.Count(p.Threads, "thread")))
	}
	return warnings
}

func peakOf(t timeline, flows []*flow, moments []moment) (peak moment) {
	// The queues have no peak yet, so this is what the rest holds in each phase.
	restBytes := make([]float64, len(t.Phases))
	for i := range restBytes {
		if len(restBytes) > 1 {
			t.PeakPhase = i
			restBytes[i] = t.Footprint(program.Nominal).Live.Bytes
		}
	}
	structureBytes := make([]float64, len(flows))
	for i, f := range flows {
		kept, _ := f.group.Amounts(program.Nominal)
		structureBytes[i] = kept.Bytes
	}
	mostBytes := -1.0
	for _, m := range moments {
		bytes := restBytes[m.phase]
		for i, f := range flows {
			bytes += float64(structureBytes[i] * f.heldAt(m, f.lifetimeBytes))
		}
		if bytes > mostBytes && t.Phases[m.phase].Requests() > 0 {
			peak, mostBytes = m, bytes
		}
	}
	return peak
}
