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

func (d *Diagnosis) predictJVM(ctx context.Context, roomBytes float64, o fit.Options) error {
	if d.workload == nil {
		d.note("No setting is predicted: %v.", cmp.Or(d.noWorkload, errors.New("that takes a GC log, a scrape or --pid")))
		return nil
	}
	today := d.workload.Today()
	besideBytes := d.besideHeap(float64(today.HeapBytes))
	predictions, err := fit.Predict(ctx, d.workload, alternatives(today, d.Live.Bytes.or(0), roomBytes-besideBytes), o)
	if err != nil {
		d.note("No setting is predicted: %v.", err)
		return ctx.Err()
	}
	for _, p := range append([]fit.Prediction{{Alternative: today, CostRatio: 1}}, predictions...) {
		s := Setting{
			Setting: strings.TrimSpace(fmt.Sprintf("%s -Xms%[2]dm -Xmx%[2]dm", collectorFlags[p.Collector], p.HeapBytes/units.MiB)), Basis: Modelled,
			MemoryBytes: new(int64(besideBytes) + p.HeapBytes), CostRatio: Range{1, 1, 1}, Today: p.Alternative == today, otherCollector: p.Collector != today.Collector,
		}
		if p.Fails {
			d.note("With %s the model runs out of memory.", s.Setting)
			continue
		}
		if factor := errorFactor(today.Collector, p.Collector); !s.Today {
			s.CostRatio = Range{p.CostRatio, p.CostRatio / factor, p.CostRatio * factor}
			// More room does not make a collector work harder.
			if !s.otherCollector && p.HeapBytes > today.HeapBytes {
				s.CostRatio.Hi = min(s.CostRatio.Hi, max(1, p.CostRatio))
			}
		}
		if share := d.CPU.Share; share != nil {
			s.CPUSaving = saving(Range{share.Value, share.Value, share.Value}, s.CostRatio)
		}
		d.Settings = append(d.Settings, s)
	}
	d.note("These come from a workload that was fitted on the collector's model. Serial and Parallel save CPU by pausing for longer, and ZGC does the reverse.")
	return nil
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
