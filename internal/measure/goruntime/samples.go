package goruntime

import (
	"time"

	"github.com/gcbench/gcbench/internal/measure/gocpu"
	"github.com/gcbench/gcbench/internal/measure/goruntime/driver"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/measure/sampler"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// outsideSampler samples one fork, where the host allows it.
type outsideSampler struct{ sampler *sampler.Sampler }

func (s *outsideSampler) start(tid int) {
	s.sampler, _ = sampler.FollowLightly(tid) // without it the estimate stands, and warns when it must
}

// stop returns nil if sampling never started.
func (s *outsideSampler) stop() *sampler.Profile {
	if s.sampler == nil {
		return nil
	}
	return s.sampler.Stop()
}

// samples are a fork's, cut into its iterations.
type samples struct {
	byIteration []gostack.Counts
	// byPhase has those of each iteration's phases, if it has several.
	byPhase [][]gostack.Counts
	// measured adds up those after warm-up.
	measured gostack.Counts
	period   time.Duration
	// visible is the part of the CPU time that the sampler may look at.
	visible float64
}

// samplesOf returns nil if there is no profile, or none that can be trusted.
func samplesOf(p *sampler.Profile, reports []driver.Report, o *record.Outcome) *samples {
	if p == nil || len(p.Unreadable) > 0 || p.CheckStacks() != nil {
		return nil
	}
	s := &samples{period: p.Period, visible: 1}
	var cpuNs, systemNs int64
	for i, r := range reports {
		counts, _ := p.Between(r.StartNs, r.StartNs+r.WallNs)
		s.byIteration = append(s.byIteration, counts)
		s.byPhase = append(s.byPhase, countPhases(p, r))
		if !o.Iterations[i].Warmup {
			s.measured.Add(counts)
			cpuNs += r.ProcessCPUNs
			systemNs += r.SystemCPUNs
		}
	}
	if float64(p.Lost) > sampler.MaxMissingShare*float64(s.measured.Total()) {
		return nil
	}
	// The kernel splits CPU time by its ticks, which is too coarse for one iteration.
	if !p.Kernel && cpuNs > 0 {
		s.visible = max(0, 1-float64(systemNs)/float64(cpuNs))
	}
	return s
}

func countPhases(p *sampler.Profile, r driver.Report) (byPhase []gostack.Counts) {
	fromNs := r.StartNs
	for _, soFar := range r.Phases {
		counts, _ := p.Between(fromNs, r.StartNs+soFar.WallNs)
		byPhase = append(byPhase, counts)
		fromNs = r.StartNs + soFar.WallNs
	}
	return byPhase
}

// ofPhases returns nil if there are no samples.
func (s *samples) ofPhases(iteration int) []gostack.Counts {
	if s == nil {
		return nil
	}
	return s.byPhase[iteration]
}

// of returns an iteration's samples, and the CPU time that each stands for.
func (s *samples) of(it *record.Iteration) (counts gostack.Counts, secondsPerSample float64) {
	counts = s.byIteration[it.Index]
	if counts.Total() == 0 {
		counts = s.measured // it is shorter than the time between samples
	}
	return counts, s.visible * it.Values.Get(record.ProcessCPU) / float64(counts.Total())
}

// setBeside gives the measured iterations the sampler's figure, in columns of its own.
func (s *samples) setBeside(o *record.Outcome) {
	coverage := float64(s.measured.Total()) * s.period.Seconds() / o.Sum(record.ProcessCPU)
	for i := range o.Iterations {
		if it := &o.Iterations[i]; !it.Warmup {
			counts, secondsPerSample := s.of(it)
			setSampled(&it.Values, s.visible*float64(counts.Explicit())/float64(counts.Total()), coverage)
			target.SetImplicitCPU(&it.Values, counts, secondsPerSample)
		}
	}
}

// setGCCPU replaces GC CPU, its parts and its ratios in every iteration.
func (s *samples) setGCCPU(o *record.Outcome, windows []gocpu.Window) {
	for i := range o.Iterations {
		v := &o.Iterations[i].Values
		counts, secondsPerSample := s.of(&o.Iterations[i])
		// The two kinds of worker have the same stack, so only the runtime can tell them apart.
		idlePart := windows[i].IdleNs / max(windows[i].IdleNs+windows[i].DedicatedNs, 1)
		workers := float64(counts[gostack.Marking])
		inSamples := gocpu.Window{
			DedicatedNs: workers * (1 - idlePart), IdleNs: workers * idlePart,
			AssistNs: float64(counts[gostack.Assist]), PauseNs: float64(counts[gostack.Pausing]),
		}
		target.SetGoCPU(v, inSamples, secondsPerSample, 1)
		v.Set(record.GCShare, v.Get(record.GCCPU)/v.Get(record.ProcessCPU))
		v.Set(record.GCCores, v.Get(record.GCCPU)/v.Get(record.Wall))
	}
}
