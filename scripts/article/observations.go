package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// observation holds if all of its checks pass.
type observation struct {
	claim  string
	checks []check
}

// check is one figure, with our reading of the article's words as a range.
type check struct {
	label string
	// article is what its text gives for the figure, if anything.
	article     string
	unit        record.Unit
	least, most float64
	of          func(*side) result
	// oomPasses is for a claim that a heap is too small.
	oomPasses bool
}

func atLeast(least float64, label, article string, of func(*side) result) check {
	return check{label: label, article: article, least: least, most: math.Inf(1), of: of}
}

func atMost(most float64, label, article string, of func(*side) result) check {
	return check{label: label, article: article, least: math.Inf(-1), most: most, of: of}
}

// about allows a third more, or a quarter less.
func about(value float64, label, article string, of func(*side) result) check {
	return check{label: label, article: article, least: value * 3 / 4, most: value * 4 / 3, of: of}
}

func (c check) in(unit record.Unit) check {
	c.unit = unit
	return c
}

func (c check) orOutOfMemory() check {
	c.oomPasses = true
	return c
}

// The workloads that stand for the article's.
const xalan, petclinic = "xalan-like", "petclinic-like"

// largest stands for a side's largest heap for the workload.
const largest = 0

func (s *side) at(m measure, workload, collector string, heapMiB int64) figure {
	return s.get(m, workload, collector, cmp.Or(heapMiB, s.largestHeap(workload)))
}

func one(m measure, workload, collector string, heapMiB int64) func(*side) result {
	return func(s *side) result { return s.at(m, workload, collector, heapMiB).alone() }
}

func byHeap(m measure, workload, collector string, overMiB, underMiB int64) func(*side) result {
	return func(s *side) result {
		return s.at(m, workload, collector, overMiB).over(s.at(m, workload, collector, underMiB))
	}
}

func byCollector(m measure, workload, over, under string, heapMiB int64) func(*side) result {
	return func(s *side) result { return s.at(m, workload, over, heapMiB).over(s.at(m, workload, under, heapMiB)) }
}

// diminishing is the first doubling's saving less the second's.
func diminishing(s *side) result {
	small, middle, large := s.at(gcCPU, "store", "serial", 80), s.at(gcCPU, "store", "serial", 160), s.at(gcCPU, "store", "serial", 320)
	if missing := cmp.Or(small.missing, middle.missing, large.missing); missing != "" {
		return result{missing: missing}
	}
	return result{Interval: stats.Sum(small.Estimate, middle.Times(-2), large.Estimate).Interval()}
}

// cliff looks for observation 6 in one collector.
func cliff(name, collector string) []check {
	return []check{
		atLeast(1.5, name+"'s throughput, 39 ÷ 19 MiB", "massive gains", byHeap(wall, xalan, collector, 19, 39)),
		atMost(1.25, name+"'s throughput, largest ÷ 39 MiB", "negligible gains", byHeap(wall, xalan, collector, 39, largest)),
		atLeast(1, name+"'s cores in use, largest ÷ 39 MiB", "climbs", byHeap(processCores, xalan, collector, largest, 39)),
	}
}

func g1OnPetClinic(heapMiB int64) check {
	return atLeast(2, fmt.Sprintf("Process CPU, G1 ÷ Parallel, %d MiB", heapMiB), "about 3.5", byCollector(processCPU, petclinic, "g1", "parallel", heapMiB))
}

// observations are in the article's order. A ratio of throughputs is the inverse ratio of wall times.
func observations() []observation {
	return []observation{
		{"GC CPU falls as the heap grows, with diminishing returns", []check{
			atMost(1, "Serial's GC CPU, 160 ÷ 80 MiB", "", byHeap(gcCPU, "store", "serial", 160, 80)),
			atMost(1, "Serial's GC CPU, 320 ÷ 160 MiB", "", byHeap(gcCPU, "store", "serial", 320, 160)),
			atLeast(0, "The first doubling's saving, less the second's", "", diminishing).in(record.Seconds),
		}},
		{"Parallel halves Serial's pauses for the same GC CPU, and the second core is otherwise idle", []check{
			about(0.5, "Time paused, Parallel ÷ Serial", "0.5", byCollector(paused, "store", "parallel", "serial", 80)),
			about(1, "GC CPU, Parallel ÷ Serial", "1", byCollector(gcCPU, "store", "parallel", "serial", 80)),
			atMost(1.1, "Parallel's cores in use, GC apart", "", one(otherCores, "store", "parallel", 80)),
		}},
		{"Most of G1's GC CPU can be concurrent", []check{
			atLeast(0.5, "G1's GC CPU outside pauses", "79%", one(concurrentShare, "store", "g1", 80)).in(record.Share),
		}},
		{"ZGC's pauses stay under a millisecond, and say nothing of its CPU", []check{
			atMost(1e-3, "Longest pause, 80 MiB", "under 1 ms", one(longestPause, "store", "zgc", 80)).in(record.Seconds),
			atMost(1e-3, "Longest pause, 320 MiB", "under 1 ms", one(longestPause, "store", "zgc", 320)).in(record.Seconds),
			atLeast(10, "GC CPU ÷ time paused, 80 MiB", "", one(gcCPUOverPauses, "store", "zgc", 80)),
		}},
		{"At a high GC frequency the safepoint's cost shows, and one request meets several pauses", []check{
			atLeast(5, "Share of time spent reaching safepoints, 8 ÷ 128 MiB", "", byHeap(safepointShare, "churn", "serial", 8, 128)),
			atLeast(2, "Pauses that a request meets, 8 MiB", "", one(pausesPerRequest, "churn", "serial", 8)),
		}},
		{"xalan: a cliff at 39 MB; beyond it, CPU use rises and throughput hardly does", append(cliff("Parallel", "parallel"), cliff("G1", "g1")...)},
		{"xalan at 19 MB: most of Parallel's CPU is GC, and G1 needs far less CPU for the same throughput", []check{
			atLeast(0.5, "Parallel's GC share", "79%", one(gcShare, xalan, "parallel", 19)).in(record.Share),
			atMost(0.75, "Process CPU, G1 ÷ Parallel", "0.35", byCollector(processCPU, xalan, "g1", "parallel", 19)),
			about(1, "Throughput, G1 ÷ Parallel", "1", byCollector(wall, xalan, "parallel", "g1", 19)),
		}},
		{"ZGC needs more headroom, then matches the others", []check{
			atMost(0.75, "xalan's throughput, ZGC ÷ G1, 19 MiB", "", byCollector(wall, xalan, "g1", "zgc", 19)).orOutOfMemory(),
			atLeast(0.75, "xalan's throughput, ZGC ÷ G1, largest heap", "1", byCollector(wall, xalan, "g1", "zgc", largest)),
			atLeast(0.75, "xalan's throughput, ZGC ÷ Parallel, largest heap", "1", byCollector(wall, xalan, "parallel", "zgc", largest)),
		}},
		{"PetClinic: G1 uses several times the CPU at 202 and 405 MB", []check{g1OnPetClinic(202), g1OnPetClinic(405)}},
		{"PetClinic: at 405 MB a storm of allocation stalls caps ZGC's CPU use", []check{
			atLeast(0.1, "Threads' time in stalls, 405 MiB", "a storm", one(stalledShare, petclinic, "zgc", 405)).in(record.Share),
			atMost(0.75, "ZGC's cores in use, 405 MiB ÷ largest", "capped", byHeap(processCores, petclinic, "zgc", 405, largest)),
		}},
	}
}

// verdict is of a check or of an observation, which takes the last in this order that any of its checks has.
type verdict int

const (
	holds verdict = iota
	// holdsUnsure and failsUnsure go by the estimate, where the interval lies across a limit.
	holdsUnsure
	unknown
	failsUnsure
	fails
)

func (v verdict) String() string {
	return [...]string{"holds", "holds (unsure)", unavailable, "does not hold (unsure)", "does not hold"}[v]
}

func (c check) judge(s *side) verdict {
	r := c.of(s)
	inside := func(value float64) bool { return c.least <= value && value <= c.most }
	// The model has no noise. A measured figure with no interval could be anything.
	exact := s.family == "model"
	switch {
	case r.missing == string(record.OOM) && c.oomPasses:
		return holds
	case r.missing == string(record.OOM):
		return fails
	case r.missing != "":
		return unknown
	case inside(r.Value) && (exact || inside(r.Lo) && inside(r.Hi)):
		return holds
	case inside(r.Value):
		return holdsUnsure
	case exact || r.Hi < c.least || r.Lo > c.most:
		return fails
	}
	return failsUnsure
}

func (o observation) judge(s *side) verdict {
	return slices.Max(lists.Map(o.checks, func(c check) verdict { return c.judge(s) }))
}
