package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/record"
)

// The model's own memory for an object, with room for its lists to grow, and for a reference.
const modelObjectBytes, modelRefBytes = 64, 10

// checkCell refuses a cell that cannot give a true figure, or cannot run here.
func (s *Draft) checkCell(c *Cell, w compiled, cpus cpuCount, h Heap) {
	if c.Program.Leaks() && h.multiple > 0 {
		s.failf(h.at, "%s leaks, so it has no live size to take a multiple of; give heaps as sizes, such as \"heaps: 64MiB\"", c.Workload)
	}
	if c.Program.Leaks() && s.ForkSchedule.Warmup == target.AutoWarmup {
		s.failf(cmp.Or(s.root.Get("warmup"), w.at), "%s leaks, so its cost never settles; give warmup a count, such as \"warmup: 1\"", c.Workload)
	}
	if c.HeapBytes > program.MaxHeapBytes {
		s.failf(h.at, "%s of %s is %s, over the limit of %s; use a smaller heap or workload",
			c.Heap, c.Workload, units.Bytes(c.HeapBytes), units.Bytes(program.MaxHeapBytes))
	}
	format, memory := c.Collector.Target.Format(c.HeapBytes), float64(s.Machine.MemoryBytes)
	if memory == 0 {
		memory = math.Inf(1)
	}
	live := c.Program.Footprint(format).Live
	if c.Basis == record.Modelled {
		if most := s.sweep.Machine.Simulated().CPUs(); most > 0 && c.CPUs > most {
			s.failf(cpus.at, "%s cannot have %d CPUs, as the sweep's machine has %d; lower it, or give the machine more cores", c.Collector.Name, c.CPUs, most)
		}
		s.checkModelCell(c, w, c.Program.Footprint(format), memory)
		return
	}
	if need := max(live.Bytes, c.Program.NeedBytes(format, s.iterationsInFork())); need > memory {
		s.failf(w.at, "%s keeps %s live, and this machine has %s; shrink it, or run it on a model/ collector",
			c.Workload, units.Bytes(need), units.Bytes(memory))
	} else if float64(c.HeapBytes) > memory {
		s.failf(h.at, "%s of %s is %s, and this machine has %s; use a smaller heap, or run it on a model/ collector",
			c.Heap, c.Workload, units.Bytes(c.HeapBytes), units.Bytes(memory))
	}
	s.checkCPUs(c, cpus)
}

func (s *Draft) checkCPUs(c *Cell, cpus cpuCount) {
	if c.CPUs > len(s.Pool) {
		s.failf(cpus.at, "%s cannot have %d CPUs, as only %d may be used here (%s); lower it, or set cpus on the model/ collectors alone",
			c.Collector.Name, c.CPUs, len(s.Pool), host.FormatCPUs(s.Pool))
	}
	if quota := s.Machine.QuotaCPUs; quota > 0 && float64(c.CPUs) > quota {
		s.warnf("a CPU quota of %.3g will throttle the forks on %s; lower cpus, or raise the quota", quota, units.Count(c.CPUs, "CPU"))
	}
	if !host.CanPin {
		s.warnf("%s cannot pin a process, so forks may use any CPU", s.Machine.OS)
	}
}

func (s *Draft) checkModelCell(c *Cell, w compiled, fp program.Footprint, memoryBytes float64) {
	requests := float64(c.Program.Requests) * float64(s.iterationsInFork())
	// The simulator also holds the objects that have died and not been collected, temporaries apart.
	dead := requests
	if c.HeapBytes > 0 {
		dead = min(requests, float64(c.HeapBytes)/max(fp.Allocated.Bytes, 1))
	} else if c.Collector.Kind.TakesGOGC {
		dead = min(requests, fp.Live.Bytes/max(fp.Allocated.Bytes, 1))
	}
	objects, refs := fp.Live.Objects+dead*fp.Kept.Objects, fp.Live.Refs+dead*fp.Kept.Refs
	if need := objects*modelObjectBytes + refs*modelRefBytes; need > memoryBytes {
		s.failf(w.at, "to simulate the %.3g objects of %s in %s takes %s, and this machine has %s; use fewer, larger objects, or a smaller heap",
			objects, c.Workload, c.Heap, units.Bytes(need), units.Bytes(memoryBytes))
	}
	if rate := c.Program.RatePerSecond; rate > 0 && requests/rate*float64(c.CPUs) > simulation.MaxCoreSeconds {
		s.failf(w.at, "a fork of %s on %s is over the model's limit of %s; raise rate, or lower requests",
			c.Workload, units.Count(c.CPUs, "CPU"), units.Count(simulation.MaxCoreSeconds, "core-second"))
	}
}

func (s *Draft) checkWhole() {
	rows := 0
	for _, c := range s.Cells {
		rows += c.Forks * s.iterationsInFork()
		if seconds := s.ExpectedSeconds(c); seconds > s.Timeout.Seconds() {
			s.warnf("forks of %s on %s are likely to pass the timeout of %s; raise timeout, or lower requests", c.Workload, c.Collector.Name, s.Timeout)
		}
	}
	if s.sweep.Machine != nil && !slices.ContainsFunc(s.Cells, func(c *Cell) bool { return c.Basis == record.Modelled }) {
		s.warnf("machine describes what models run on, and the sweep has no model/ collector, so it does nothing")
	}
	if len(s.Cells) == 0 {
		s.failf(s.configured[0].heaps[0].at, "gogc= is only for Go's collector and its model, and the sweep has neither; give a size or a multiple")
	}
	if rows > maxRows {
		s.failf(s.root, "the sweep comes to %s, over the limit of %s; lower forks or iterations",
			units.Count(rows, "iteration"), units.Count(maxRows, "iteration"))
	}
}
