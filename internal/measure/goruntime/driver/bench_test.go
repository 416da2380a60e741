package driver

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/program"
)

// The benchmark's workloads, as a Go programmer would write them, with no tables to walk.

const plainObjects = 3000

type plain struct {
	value       uint32
	left, right *plain
}

type plainMedium struct {
	plain
	_ [1]uint64
}

type plainLarge struct {
	plain
	_ [23]uint64
}

//go:noinline
func plainSized(i int, mixed bool) *plain {
	switch tenth := i % 10; {
	case !mixed || tenth >= 5 && tenth < 8:
		return &new(plainMedium).plain
	case tenth < 5:
		return new(plain)
	}
	return &new(plainLarge).plain
}

func plainTree(i, count int, mixed bool) *plain {
	node := plainSized(i, mixed)
	node.value = program.ValueOf(0, i)
	if 2*i+1 < count {
		node.left = plainTree(2*i+1, count, mixed)
	}
	if 2*i+2 < count {
		node.right = plainTree(2*i+2, count, mixed)
	}
	return node
}

func (p *plain) read(hash uint64) uint64 {
	for ; p != nil; p = p.right {
		hash = program.Fold(hash, p.value)
		if p.left != nil {
			hash = p.left.read(hash)
		}
	}
	return hash
}

func plainList() uint64 {
	first := plainSized(0, false)
	for i, last := 1, first; i < plainObjects; i, last = i+1, last.right {
		last.right = plainSized(i, false)
		last.right.value = program.ValueOf(0, i)
	}
	return first.read(0)
}

func plainShop() uint64 {
	kept := plainTree(0, plainObjects/10, true)
	for i := plainObjects / 10; i < plainObjects; i++ {
		plainSized(i, true)
	}
	return kept.read(0)
}

// plainRecent holds 12 MiB of requests.
var (
	plainRecent [66]*plain
	plainOldest int
)

func plainLasting() uint64 {
	hash := plainRecent[plainOldest].read(0)
	plainRecent[plainOldest] = plainTree(0, plainObjects/10, true)
	plainOldest = (plainOldest + 1) % len(plainRecent)
	for i := plainObjects / 10; i < plainObjects; i++ {
		plainSized(i, true)
	}
	return hash
}

func plainText() uint64 {
	for i := range plainObjects {
		newBytes(32 + 64*(i%2))
	}
	return 0
}

// BenchmarkDriver sets the driver's own CPU for each object against that of plain Go. A slow driver would shrink every GC share.
func BenchmarkDriver(b *testing.B) {
	if !hasThreadClock {
		b.Skip("it needs a thread's CPU time")
	}
	const requests = 200
	for _, w := range []struct {
		name, objects string
		plain         func() uint64
	}{
		{"list", "size: 32, refs: 2, shape: list", plainList},
		{"tree", "size: 32, refs: 2, shape: tree", func() uint64 { return plainTree(0, plainObjects, false).read(0) }},
		{"shop", "size: {24: 0.5, 32: 0.3, 208: 0.2}, refs: 2, shape: tree, temporary: 0.9", plainShop},
		{"text", "size: {32: 0.5, 96: 0.5}, temporary: 1", plainText},
		{"lasting", "size: {24: 0.5, 32: 0.3, 208: 0.2}, refs: 2, shape: tree, lifetime: {0: 0.9, 12MiB: 0.1}", plainLasting},
	} {
		b.Run(w.name, func(b *testing.B) {
			root, err := yamldoc.Parse(w.name, fmt.Sprintf("{name: w, requests: 1, threads: 1, objects: {count: %d, %s}}", plainObjects, w.objects))
			if err != nil {
				b.Fatal(err)
			}
			p, _ := compile.Program(compile.Decode(&yamldoc.Decoder{}, root), 1)
			groups, pools := prepare(p)
			t := newThread(&driver{job: &Job{Program: p}}, 0, groups, pools)
			t.setUp()
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			// The collector runs only between the timed stretches.
			defer debug.SetGCPercent(debug.SetGCPercent(-1))
			timed := func(serve func(request int)) float64 {
				runtime.GC()
				beforeNs := threadCPUNs()
				for request := range requests {
					serve(request)
				}
				return float64(threadCPUNs()-beforeNs) / requests / plainObjects
			}
			// The host's speed drifts, so each ratio is of two stretches that are next to each other.
			var driverNs, ratios []float64
			for b.Loop() {
				ns := timed(func(request int) { t.serve(request, &p.Kinds[0]) })
				driverNs, ratios = append(driverNs, ns), append(ratios, ns/timed(func(int) { t.checksum += w.plain() }))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(slices.Min(driverNs), "driver-ns/object")
			b.ReportMetric(slices.Sorted(slices.Values(ratios))[len(ratios)/2], "ratio")
		})
	}
}
