package compile

import (
	"math"

	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/workloads"
)

// KindsOf returns a workload's kinds, or the one that its own keys describe.
func KindsOf(w *workloads.Workload) []workloads.Kind {
	if len(w.Kinds) > 0 {
		return w.Kinds
	}
	return []workloads.Kind{{ComputeRounds: w.ComputeRounds, Wait: w.Wait, Objects: w.Objects}}
}

// addKinds follows the pools. It leaves each queue with its lifetime as it was written, and nothing else.
func addKinds(p *program.Program, w *workloads.Workload) {
	commonBytes := p.EveryRequest(program.Nominal).Allocated.Bytes
	for _, source := range KindsOf(w) {
		serial := int(math.Round(w.SerialShare * float64(source.ComputeRounds)))
		k := program.RequestKind{
			Name: source.Name, FirstGroup: len(p.Groups),
			ComputeRounds: source.ComputeRounds - serial, SerialRounds: serial, WaitNs: source.Wait.Nanoseconds(),
		}
		if len(KindsOf(w)) == 1 {
			p.ComputeRounds, k.ComputeRounds = k.ComputeRounds, 0
		}
		bytes := commonBytes
		for i, item := range source.Objects {
			for _, g := range groupsOf(item) {
				_, allocated := g.Amounts(program.Nominal)
				bytes += float64(allocated.Bytes * g.Frequency())
				g.Item = i
				p.Groups = append(p.Groups, g)
			}
		}
		k.EndGroup = len(p.Groups)
		k.Bytes = max(1, int64(math.Round(bytes)))
		p.Kinds = append(p.Kinds, k)
	}
}

// groupsOf splits an item's objects by lifetime, so that a long-lived parent holds no short-lived child.
func groupsOf(item workloads.Group) (groups []program.Group) {
	group := func(kept, temporaries int, chance float64, l workloads.Lifetime) {
		objects := item.Objects
		objects.Count = kept
		g := program.Group{Kept: compileStructure(objects), Temporaries: temporaries}
		if chance < 1 {
			g.Chance = uint32(max(1, chance*(1<<32)))
		}
		if l.Bytes > 0 || l.Requests > 1 {
			g.Queue = &program.Queue{LifetimeBytes: l.Bytes, LifetimeRequests: l.Requests}
		}
		groups = append(groups, g)
	}
	if len(item.Lifetimes) == 0 && item.Fraction == 0 {
		temporaries := int(math.Round(float64(item.Count) * item.Temporary))
		group(item.Count-temporaries, temporaries, 1, workloads.Lifetime{})
		return groups
	}

	count := float64(item.Count) + item.Fraction
	lifetimes := item.Lifetimes
	if len(lifetimes) == 0 {
		lifetimes = []workloads.Lifetime{{Requests: 1, Share: 1}}
	}
	temporaries := float64(count * item.Temporary)
	for _, l := range lifetimes {
		objects := float64(count * (1 - item.Temporary) * l.Share)
		if l.Bytes == 0 && l.Requests == 0 {
			temporaries += objects
			continue
		}
		whole, fraction := splitCount(objects)
		if whole > 0 {
			group(whole, 0, 1, l)
		}
		if fraction > 0 {
			group(1, 0, fraction, l)
		}
	}
	whole, fraction := splitCount(temporaries)
	if rest := shareOut(groups, whole); rest > 0 {
		group(0, rest, 1, workloads.Lifetime{})
	}
	if fraction > 0 {
		group(0, 1, fraction, workloads.Lifetime{})
	}
	return groups
}

// splitCount returns the objects of every request, and the share of the requests that have one more.
func splitCount(count float64) (whole int, fraction float64) {
	// An error under this is not worth a structure of its own.
	const negligible = 0.002
	if rounded := math.Round(count); math.Abs(rounded-count) <= negligible*count {
		return int(rounded), 0
	}
	return int(count), count - math.Floor(count)
}

// shareOut scatters the survivors of every lifetime among the temporaries, and returns those that are left.
func shareOut(groups []program.Group, temporaries int) int {
	kept := 0
	for i := range groups {
		if groups[i].Chance == 0 {
			kept += groups[i].Kept.Count
		}
	}
	for i := range groups {
		if g := &groups[i]; g.Chance == 0 {
			g.Temporaries = int(int64(temporaries) * int64(g.Kept.Count) / int64(kept))
			temporaries -= g.Temporaries
			kept -= g.Kept.Count
		}
	}
	return temporaries
}

func addPhases(p *program.Program, w *workloads.Workload) {
	phases := w.Phases
	if len(phases) == 0 {
		phases = []workloads.Phase{{Share: 1}}
	}
	shares := make([]float64, len(phases))
	for i, phase := range phases {
		shares[i] = phase.Share
	}
	first := 0
	for i, end := range boundsOf(shares, int64(w.Requests)) {
		var weights []float64
		for _, k := range KindsOf(w) {
			weights = append(weights, weightIn(phases[i], k))
		}
		p.Phases = append(p.Phases, program.Phase{
			Name: phases[i].Name, First: first, End: int(end), Bounds: boundsOf(weights, 1<<32), Restart: phases[i].Restart,
		})
		first = int(end)
	}
}

func weightIn(phase workloads.Phase, k workloads.Kind) float64 {
	if weight, found := phase.Weights[k.Name]; found {
		return weight
	}
	if k.Weight == nil {
		return 1
	}
	return *k.Weight
}

// boundsOf cuts a whole by weights, and returns where each part ends.
func boundsOf(weights []float64, whole int64) (bounds []int64) {
	var total, sum float64
	for _, weight := range weights {
		total += weight
	}
	for _, weight := range weights {
		sum += weight
		bounds = append(bounds, int64(math.Round(sum/total*float64(whole))))
	}
	return bounds
}
