package diagnose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/tools/fit"
)

var collectorFlags = map[string]string{
	gclog.Serial: "-XX:+UseSerialGC", gclog.Parallel: "-XX:+UseParallelGC", gclog.G1: "-XX:+UseG1GC",
	gclog.ZGC: "-XX:+UseZGC", gclog.Shenandoah: "-XX:+UseShenandoahGC",
}

// errorFactor is how far the model's ratio of two costs may be off, either way. docs/accuracy.md has the errors that it rests on.
func errorFactor(today, other string) float64 {
	switch concurrent := []string{gclog.ZGC, gclog.Shenandoah}; {
	case slices.Contains(concurrent, today) || slices.Contains(concurrent, other):
		return 3
	case today != other:
		return 2
	}
	return 1.5
}

// leastBesideHeapBytes is about what HotSpot's own code and metadata take in the smallest program.
const leastBesideHeapBytes = 40 * units.MiB

func (d *Diagnosis) predictJVM(ctx context.Context, roomBytes float64, o fit.Options) error {
	if share := d.CPU.Unprompted.or(0); share > mostly {
		d.note("No setting is predicted: a call or a timer starts %s of the collecting, in a heap of any size. -XX:+DisableExplicitGC ignores System.gc(), and -XX:-ZProactive stops ZGC's timer.", units.Percent(share))
		return nil
	}
	if d.workload == nil {
		d.note("No setting is predicted: %v.", cmp.Or(d.noWorkload, errors.New("that takes a GC log, a scrape or --pid")))
		return nil
	}
	today := d.workload.Today()
	besideBytes := d.besideHeap(float64(today.HeapBytes))
	untouched := d.rssBytes > 0 && besideBytes < leastBesideHeapBytes
	if untouched {
		besideBytes = leastBesideHeapBytes
	}
	predictions, err := fit.Predict(ctx, d.workload, alternatives(today, d.Live.Bytes.or(0), roomBytes-besideBytes), o)
	if err != nil {
		d.note("No setting is predicted: %v.", err)
		d.noteLimit(today, false)
		return ctx.Err()
	}
	for _, p := range append([]fit.Prediction{{Alternative: today, CostRatio: 1}}, predictions...) {
		s := Setting{
			Setting: d.jvmFlags(p.Alternative, today, roomBytes > 0), Basis: Modelled, MemoryBytes: new(int64(besideBytes) + p.HeapBytes), CostRatio: Range{1, 1, 1},
			Today: p.Alternative == today, otherCollector: p.Collector != today.Collector,
		}
		if p.Fails {
			d.note("With %s the model runs out of memory.", s.Setting)
			continue
		}
		if factor := errorFactor(today.Collector, p.Collector); !s.Today {
			ratio := Range{p.CostRatio, p.CostRatio / factor, p.CostRatio * factor}
			// In more room it costs no more than today, and each cycle may cost what it does now.
			if !s.otherCollector && p.HeapBytes > today.HeapBytes {
				ratio.Lo, ratio.Hi = min(ratio.Lo, p.CycleRatio), min(ratio.Hi, max(1, p.CostRatio))
			}
			s.CostRatio = d.prompted(ratio)
		}
		if share := d.CPU.Share; share != nil {
			s.CPUSaving = saving(Range{share.Value, share.Value, share.Value}, s.CostRatio)
		}
		d.Settings = append(d.Settings, s)
	}
	d.note("These come from a workload that was fitted on the collector's model. Serial and Parallel save CPU by pausing for longer, and ZGC does the reverse.")
	d.noteLimit(today, true)
	if untouched {
		d.note("Part of the heap is not resident yet, so the memory beside it is unknown. It is taken to be %s, the least that a JVM needs.", units.Bytes(besideBytes))
	}
	return nil
}

// mayGrow reports whether -Xmx is known to allow more than a heap. Some counters leave out a survivor space.
func (d *Diagnosis) mayGrow(a fit.Alternative) bool {
	const slack = 1.05
	return d.limitBytes > slack*float64(a.HeapBytes)
}

// jvmFlags gives the fixed heap that was modelled. A heap that only grows keeps its -Xmx, which
// the program may need at another time, unless the memory has a bound.
func (d *Diagnosis) jvmFlags(a, today fit.Alternative, bounded bool) string {
	if a == today && d.mayGrow(a) {
		return asItIs
	}
	flags := fmt.Sprintf("%s -Xms%dm", collectorFlags[a.Collector], a.HeapBytes/units.MiB)
	if bounded || a.Collector != today.Collector || !d.mayGrow(a) {
		flags += fmt.Sprintf(" -Xmx%dm", a.HeapBytes/units.MiB)
	}
	return strings.TrimSpace(flags)
}

func (d *Diagnosis) noteLimit(today fit.Alternative, predicted bool) {
	if d.mayGrow(today) {
		d.note("The JVM has taken %s of the %s that -Xmx allows. A larger -Xms makes it take more.", units.Bytes(today.HeapBytes), units.Bytes(d.limitBytes))
	} else if d.limitBytes == 0 && predicted {
		d.note("The input does not give -Xmx, so today's row is the size that the heap had. Keep your -Xmx where it is larger.")
	}
}

// alternatives are larger heaps, the largest that there is room for, and today's heap on HotSpot's other collectors.
func alternatives(today fit.Alternative, liveBytes, roomBytes float64) (all []fit.Alternative) {
	// Larger heaps take the model too long, and have little left to save.
	const maxFactor, alignment = 8, 2 * units.MiB
	bytes := float64(today.HeapBytes)
	sizes := []float64{1.5 * bytes, 2 * bytes, 4 * bytes}
	if roomBytes > bytes/2 {
		sizes = append(sizes, min(roomBytes, maxFactor*bytes))
	}
	slices.Sort(sizes)
	for _, size := range sizes {
		if a := (fit.Alternative{Collector: today.Collector, HeapBytes: int64(size) &^ (alignment - 1)}); a != today && !slices.Contains(all, a) {
			all = append(all, a)
		}
	}
	others := []string{gclog.Serial, gclog.Parallel, gclog.G1}
	// ZGC's pointers are twice as wide, and it needs room to collect in.
	if bytes >= 3*liveBytes {
		others = append(others, gclog.ZGC)
	}
	for _, collector := range others {
		if collector != today.Collector && today.Collector != gclog.GraalVM && today.Collector != gclog.OpenJ9 {
			all = append(all, fit.Alternative{Collector: collector, HeapBytes: today.HeapBytes})
		}
	}
	return all
}
