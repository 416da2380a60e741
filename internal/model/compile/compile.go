// Package compile reads a workload, and turns it into the program that the drivers and the model run.
package compile

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/workloads"
)

const (
	// Below 16 bytes Go packs several objects into one, and the JVM has no such object.
	minObjectBytes = 16
	// Sizes up to here snap to the largest node; a larger one is a node and a byte array.
	maxSnappedBytes = 288
)

// Program returns the program that runs w on that many CPUs, and a warning for
// each thing that it cannot do as written.
func Program(w *workloads.Workload, cpus int) (p *program.Program, warnings []string) {
	p = &program.Program{
		Requests: w.Requests, Threads: w.Threads, Poisson: w.PoissonArrivals, CompiledMethods: w.CompiledMethods,
		RatePerSecond: w.RatePerSecond, Unpolled: program.Unpolled(w.Unpolled), CollectEveryNs: w.CollectEvery.Nanoseconds(),
	}
	if l := w.Loop; l != nil {
		p.Loop = &program.Loop{Operation: program.Operation(slices.Index(program.OperationWords, l.Operation)), Count: l.Count, Slots: l.Slots}
	}
	if p.Threads == 0 {
		p.Threads = cpus
	}
	for _, source := range w.Pools {
		pool := compilePool(source)
		pool.Shared = pool.Entries < p.Threads
		// A leak goes on a thread's own chain, so it needs no part of the table.
		evicts := pool.Evict != program.Never && pool.Replace != program.Odds{}
		if pool.Shared && (evicts || pool.Headed) {
			warnings = append(warnings, fmt.Sprintf(
				"pool %q of %s has fewer entries (%d) than threads (%d), so it is shared and read only: its replace and stores do nothing; use smaller entries or a larger pool",
				source.Name, w.Name, pool.Entries, p.Threads))
			pool.Stores = program.Stores{}
			if evicts {
				pool.Replace = program.Odds{}
			}
		}
		p.Pools = append(p.Pools, pool)
	}
	addKinds(p, w)
	addPhases(p, w)
	return p, slices.Concat(warnings, sizeQueues(p, w.Name), warnOfQueueing(p, w.Name))
}

// warnOfQueueing finds requests that wait behind a slow one while other threads are idle, as they would not in a pool.
func warnOfQueueing(p *program.Program, name string) []string {
	for i := range p.Phases {
		phase := &p.Phases[i]
		var meanNs float64
		for kind := range p.Kinds {
			meanNs += phase.Share(kind) * float64(p.Kinds[kind].WaitNs)
		}
		// With the mean over the turn too, no pool could serve the rate either.
		turnNs, longestNs := 1e9*float64(p.Threads)/p.RatePerSecond, float64(p.LongestWaitNs(phase))
		if p.Threads > 1 && longestNs > turnNs && meanNs < turnNs {
			return []string{fmt.Sprintf(
				"the threads of %s take requests in turn, one each %s, so some queue behind a wait of %s while other threads are idle, and that sets the tail of the latency; use %.0f threads or more",
				name, units.Seconds(turnNs/1e9), units.Seconds(longestNs/1e9), math.Ceil(longestNs/1e9*p.RatePerSecond))}
		}
	}
	return nil
}

func compilePool(source workloads.Pool) program.Pool {
	whole, fraction := math.Modf(source.Replace)
	pool := program.Pool{
		Entry:   compileStructure(source.Entry),
		Headed:  source.Stores != workloads.Stores{},
		Replace: program.Odds{Whole: int(whole), Fraction: uint32(fraction * (1 << 32))},
		Evict:   program.Evict(slices.Index(program.EvictWords, source.Evict)),
		Loads:   source.Loads,
		Stores:  program.Stores(source.Stores),
	}
	entryBytes := pool.EntryAmount(program.Nominal).Bytes + float64(program.Refs(1).Bytes)
	pool.Entries = int(math.Round(float64(source.SizeBytes) / entryBytes))
	return pool
}

func compileStructure(o workloads.Objects) program.Structure {
	s := program.Structure{Count: o.Count, Refs: o.Refs, Shape: program.Shape(slices.Index(program.ShapeWords, o.Shape))}
	switch {
	case o.Refs == 0:
		s.Shape = program.Flat
	case o.Refs == 1 && s.Shape == program.Tree:
		// The same graph, which drivers then build without recursion.
		s.Shape = program.List
	}
	// One structure's holders are of one kind, so that a walk needs no type test.
	fields := o.Refs
	if slices.ContainsFunc(o.Sizes, func(size workloads.Size) bool { return size.Bytes > maxSnappedBytes }) {
		fields++
	}
	asArrays := fields > slices.Max(program.NodeRefs)

	var shares []float64
	for _, size := range o.Sizes {
		class := snap(size.Bytes, o.Refs, asArrays)
		if i := slices.Index(s.Classes, class); i >= 0 {
			shares[i] += size.Share
			continue
		}
		s.Classes, shares = append(s.Classes, class), append(shares, size.Share)
	}
	s.Tape = tapeOf(shares)
	return s
}

func snap(bytes, refs int, asArray bool) program.Class {
	var holder program.Layout
	switch {
	case refs == 0:
		return program.Class{Holder: byteArray(bytes)}
	case asArray:
		holder = program.Refs(refs + 1)
	case bytes <= maxSnappedBytes:
		return program.Class{Holder: nearestNode(bytes, refs)}
	default:
		holder = nearestNode(0, refs+1)
	}
	return program.Class{Holder: holder, Payload: byteArray(bytes - holder.Bytes)}
}

func byteArray(bytes int) program.Layout {
	return program.Layout{Kind: program.ByteArray, Bytes: max(minObjectBytes, (bytes+4)&^7)}
}

func nearestNode(bytes, refs int) program.Layout {
	i, _ := slices.BinarySearch(program.NodeRefs, refs)
	node := program.Layout{Kind: program.Node, Refs: program.NodeRefs[i]}
	distance := func(size int) int { return max(size-bytes, bytes-size) }
	for _, size := range program.NodeBytes {
		if size >= program.MinNodeBytes(node.Refs) && (node.Bytes == 0 || distance(size) < distance(node.Bytes)) {
			node.Bytes = size
		}
	}
	return node
}

// spread lays classes on a tape so that every stretch has close to their
// shares: each place goes to the class that is furthest behind.
func spread(shares []float64) []uint8 {
	if len(shares) == 1 {
		return []uint8{0}
	}
	// Integers give the same tape on processors that fuse a multiply and an add.
	quotas, behind := make([]int64, len(shares)), make([]int64, len(shares))
	var total int64
	for i, share := range shares {
		quotas[i] = int64(math.Round(share * 1e9))
		total += quotas[i]
	}
	tape := make([]uint8, program.TapeLength)
	for at := range tape {
		next := 0
		for i, quota := range quotas {
			behind[i] += quota
			if behind[i] > behind[next] {
				next = i
			}
		}
		behind[next] -= total
		tape[at] = uint8(next)
	}
	return tape
}

// tapes holds the tape of each mix of sizes, which a sweep's thousands of programs share. None is ever changed.
var tapes sync.Map

func tapeOf(shares []float64) []uint8 {
	mix := fmt.Sprint(shares)
	tape, found := tapes.Load(mix)
	if !found {
		tape, _ = tapes.LoadOrStore(mix, spread(shares))
	}
	return tape.([]uint8)
}
