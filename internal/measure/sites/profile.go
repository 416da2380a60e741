// Package sites says which of the user's functions and lines cost more in one
// profile than in another. It knows nothing of how they were taken.
package sites

import (
	"io"
	"math"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/record"
)

// Profile is what one iteration of one side costs, by stack.
type Profile struct {
	source   *Source
	measures []record.Measure
	samples  []sample
}

type sample struct {
	measure record.Measure
	frames  []profiles.Place
	// site is the first of the user's own frames, or has only the name of what stands for one.
	site profiles.Place
	cost
}

// cost is an estimate, and its variance from sampling.
type cost struct{ value, variance float64 }

func (c cost) plus(other cost) cost { return cost{c.value + other.value, c.variance + other.variance} }

// NewProfile starts an empty one of the program that was built from source.
func NewProfile(source *Source) *Profile { return &Profile{source: source} }

// AddAllocation adds the stacks of a heap profile of one iteration.
func (p *Profile) AddAllocation(stacks []profiles.Stack) {
	p.measures = append(p.measures, record.SiteBytes, record.SiteObjects)
	for _, stack := range stacks {
		frames, site := p.source.place(stack.Frames)
		bytes, objects := float64(stack.Allocated.Bytes), float64(stack.Allocated.Objects)
		// Each object is sampled or not by itself, so their number is binomial.
		variance := objects * (1 - stack.Chance) / stack.Chance
		objectBytes := bytes / objects
		p.samples = append(p.samples,
			sample{record.SiteBytes, frames, site, cost{bytes, variance * objectBytes * objectBytes}},
			sample{record.SiteObjects, frames, site, cost{objects, variance}})
	}
}

// AddCPU shares out the CPU time of a gated iteration as the stacks' samples are. The
// profiled fork's own time would carry the host's speed at that moment into every site.
func (p *Profile) AddCPU(stacks []profiles.Stack, seconds float64) {
	p.measures = append(p.measures, record.SiteCPU, record.SiteAllocCPU)
	var total int64
	for _, stack := range stacks {
		total += stack.Samples
	}
	sampleSeconds := seconds / float64(total)
	for _, stack := range stacks {
		frames, site := p.source.place(stack.Frames)
		activity := gostack.Application
		for _, frame := range frames {
			activity = max(activity, gostack.Of(frame.Name))
		}
		// An assist falls on whoever allocates next, so its stack does not say whose fault it is.
		if activity >= gostack.Marking {
			site = profiles.Place{Name: record.InCollector}
		}
		spent := cost{float64(stack.Samples) * sampleSeconds, float64(stack.Samples) * sampleSeconds * sampleSeconds}
		p.samples = append(p.samples, sample{record.SiteCPU, frames, site, spent})
		if activity == gostack.Allocating {
			p.samples = append(p.samples, sample{record.SiteAllocCPU, frames, site, spent})
		}
	}
}

// Write writes the profile for pprof. It needs no binary, and the user's files are from the repository's root.
func (p *Profile) Write(w io.Writer) error {
	mapping := &profile.Mapping{ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true, HasInlineFrames: true}
	out := &profile.Profile{Mapping: []*profile.Mapping{mapping}, PeriodType: &profile.ValueType{}, DefaultSampleType: p.measures[0].SampleType()}
	for _, m := range p.measures {
		unit, _ := unitOf(m)
		out.SampleType = append(out.SampleType, &profile.ValueType{Type: m.SampleType(), Unit: unit})
	}
	locations := map[profiles.Place]*profile.Location{}
	for _, s := range p.samples {
		written := &profile.Sample{Value: make([]int64, len(p.measures))}
		_, scale := unitOf(s.measure)
		written.Value[slices.Index(p.measures, s.measure)] = int64(math.Round(s.value * scale))
		for _, frame := range s.frames {
			if locations[frame] == nil {
				id := uint64(len(locations) + 1)
				function := &profile.Function{ID: id, Name: frame.Name, Filename: frame.File}
				locations[frame] = &profile.Location{ID: id, Mapping: mapping, Line: []profile.Line{{Function: function, Line: frame.Line}}}
				out.Function = append(out.Function, function)
				out.Location = append(out.Location, locations[frame])
			}
			written.Location = append(written.Location, locations[frame])
		}
		out.Sample = append(out.Sample, written)
	}
	return out.Compact().Write(w)
}

// unitOf returns pprof's unit for a measure, and how many of those one of ours is.
func unitOf(m record.Measure) (unit string, scale float64) {
	switch m {
	case record.SiteBytes:
		return "bytes", 1
	case record.SiteObjects:
		return "count", 1
	}
	return "nanoseconds", 1e9
}
