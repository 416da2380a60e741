package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// predictionHeapBytes keeps a prediction to seconds. The live data and its lifetimes are shrunk alike.
const predictionHeapBytes = 48 * units.MiB

// An Alternative is a JVM's collector, as a log names it, and its heap.
type Alternative struct {
	Collector string
	HeapBytes int64
}

// A Prediction is how an alternative compares with the program as it runs.
type Prediction struct {
	Alternative
	// Fails says that the model ran out of memory there. CostRatio is then 0.
	Fails bool
	// CostRatio is GC's CPU time over today's. Whatever else the process spends more, as in barriers, is counted in.
	CostRatio float64
	// CycleRatio is how often it would collect, beside today.
	CycleRatio float64
}

// Today is how the program ran, with G1 for a collector that has no name.
func (e *Evidence) Today() Alternative {
	return Alternative{cmp.Or(e.main().Collector, gclog.G1), e.main().Heap.LimitBytes}
}

// Predict fits a small workload on the model of a JVM's collector, and runs it on the alternatives' models.
func Predict(ctx context.Context, e *Evidence, alternatives []Alternative, o Options) ([]Prediction, error) {
	o.Name = "a prediction"
	// A smaller live size would be lost among the JVM's own objects.
	const minLiveBytes = 6 * units.MiB
	main := e.main()
	if err := main.checkGenerations(); err != nil {
		return nil, err
	}
	o.trialHeapBytes = within(minLiveBytes/main.liveBytes()*float64(main.Heap.LimitBytes), predictionHeapBytes, 3*predictionHeapBytes)
	d := draft(o.Name, e, 0)
	// A program that waits would only make the model wait.
	d.bytesPerSecond = 0
	d.iterationBytes = min(d.iterationBytes, max(minIterationBytes, growthCycles*main.cycleBytes()))
	b, err := onModels(e, d, o)
	if err != nil {
		return nil, err
	}
	b.settings[0].length = 0.5
	s := newSearch(e, d, basis{}, b.try)
	if err := s.correct(ctx, modelSteps-1, (*correction).correctLifetime, (*correction).correctHeap, (*correction).correctDensity); err != nil {
		return nil, err
	}
	today := s.best.got[0]
	if !today.has(GCCPU) {
		return nil, errors.New("the workload that was fitted does not collect")
	}
	if err := main.checkLikeness(&today); err != nil {
		return nil, err
	}
	predictions := make([]Prediction, len(alternatives))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2) // it may be running beside the program
	for i, a := range alternatives {
		group.Go(func() error {
			got, err := b.tryElsewhere(ctx, s.best.design, a)
			if predictions[i] = (Prediction{Alternative: a, Fails: errors.Is(err, errTrialFailed)}); err == nil {
				predictions[i].compare(e, &today, &got)
			} else if !predictions[i].Fails {
				return err
			}
			return nil
		})
	}
	return predictions, group.Wait()
}

// compare takes the model's figures for today's heap and for the prediction's.
func (p *Prediction) compare(e *Evidence, today, got *Figures) {
	now := e.Today()
	headroom := func(heapBytes int64) float64 { return max(units.MiB, float64(heapBytes)-e.main().liveBytes()) }
	// A trial in a far larger heap can end before its first collection.
	p.CycleRatio = cmp.Or(orZero(got[Cycles]/today[Cycles]), headroom(now.HeapBytes)/headroom(p.HeapBytes))
	collecting := cmp.Or(orZero(got[GCCPU]/today[GCCPU]), p.CycleRatio)
	besides := (got[ProcessCPU] - orZero(got[GCCPU]) - today[ProcessCPU] + today[GCCPU]) / today[GCCPU]
	// More room does not make a collector work harder. Where little survives, a shrunken trial can say so by chance.
	if p.Collector == now.Collector && p.HeapBytes > now.HeapBytes {
		collecting = min(collecting, 1)
	}
	p.CostRatio = collecting + max(0, besides)
}

// checkGenerations finds a heap that is not split as the model splits one. In a fixed heap, the old generation is two thirds.
func (o *Observation) checkGenerations() error {
	if (o.Collector == gclog.Serial || o.Collector == gclog.Parallel) && !o.has(Live) && o.liveBytes() > 2.0/3*float64(o.Heap.LimitBytes) {
		return fmt.Errorf("its young generation is far smaller than in a fixed heap of %s, as with -Xmn or a small -Xms, and the model has only fixed heaps", units.Bytes(o.Heap.LimitBytes))
	}
	return nil
}

// checkLikeness refuses a model whose collecting is of another kind than the program's, since ratios to it would mean nothing.
// No host's speed moves the cycles, and none explains ten times the pauses.
func (o *Observation) checkLikeness(model *Figures) error {
	const maxCycleFactor, maxPauseFactor = 3, 10
	if ratio := model[Cycles] / o.Figures[Cycles]; max(ratio, 1/ratio) > maxCycleFactor {
		return fmt.Errorf("the model collects %s times as often as the program in the same heap, so a flag or a kind of object that it lacks is at work", units.Digits(ratio, 2))
	}
	if ratio := model[Pauses] / o.Figures[Pauses]; ratio > maxPauseFactor {
		return fmt.Errorf("the model pauses %s times as long as the program in the same heap, so a flag or a kind of object that it lacks is at work", units.Digits(ratio, 2))
	}
	return nil
}

// tryElsewhere runs a design at the first setting's scale, and for as many cycles if the heap is up to twice as large.
func (b *bench) tryElsewhere(ctx context.Context, d design, a Alternative) (Figures, error) {
	s, moved := b.settings[0], *b.settings[0].Observation
	moved.Collector, moved.Heap.LimitBytes = a.Collector, a.HeapBytes
	moved.Figures[Cycles] /= within(float64(a.HeapBytes)/float64(s.Heap.LimitBytes), 1, 2)
	s.Observation = &moved
	got, err := b.simulate(ctx, &s, s.shrunk(d).workload())
	return s.scaledBack(got, d), err
}
