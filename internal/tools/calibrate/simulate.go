package calibrate

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/modelled"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/record"
)

// prediction is what a model makes of a cell's measured iterations, added up.
type prediction struct {
	simulation.Report
	iterations, pauses float64
}

// figures returns nil for a model that ran out of memory.
func (p *prediction) figures() *calibration.Figures {
	if p == nil {
		return nil
	}
	return &calibration.Figures{
		GCCPUSeconds: p.Seconds(simulation.GCAccounts...) / p.iterations, ProcessCPUSeconds: p.CPUSeconds() / p.iterations, Cycles: float64(p.Cycles) / p.iterations,
		PauseSeconds: float64(p.PauseNs) / 1e9 / max(1, p.pauses), FullCycles: float64(p.FullCycles) / p.iterations,
	}
}

// simulate runs a cell's first fork on its model, as a sweep would. It returns nil if that runs out of memory.
func simulate(ctx context.Context, c *cell, fit *calibration.Fit) (*prediction, error) {
	limitBytes := c.planned.HeapBytes
	if c.model != "go" {
		limitBytes &^= 2*units.MiB - 1 // as the JVM was given it
	}
	reports, err := modelled.Simulate(ctx, &simulation.Job{
		Collector: c.model, Options: fit.Options, Program: c.planned.Program, Seed: c.seed, Cores: c.cpus, LimitBytes: limitBytes,
		Check: simulation.CheckOff, CacheBytes: simulation.DefaultCacheBytes, CostsPs: fit.CostsPs, CountWork: true,
	}, target.Schedule{Warmup: c.warmup, Measured: c.iterations})
	if errors.Is(err, simulation.ErrOutOfMemory) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("model/%s on %s: %w", c.model, c.name, err)
	}
	p := &prediction{iterations: float64(c.iterations)}
	for _, r := range reports {
		p.add(r)
	}
	return p, nil
}

func (p *prediction) add(r simulation.Report) {
	for account, ps := range r.AccountPs {
		p.AccountPs[account] += ps
	}
	p.PauseNs, p.pauses = p.PauseNs+r.PauseNs, p.pauses+float64(len(r.Stops))
	p.Cycles, p.FullCycles, p.Counts = p.Cycles+r.Cycles, p.FullCycles+r.FullCycles, append(p.Counts, r.Counts...)
}

// predict simulates cells side by side, and never beside another gcbench's measured fork.
func (b *Bench) predict(ctx context.Context, cells []*cell, fit *calibration.Fit) ([]*prediction, error) {
	predictions := make([]*prediction, len(cells))
	group, ctx := errgroup.WithContext(ctx)
	// Each holds up to a gigabyte.
	const maxLanes = 8
	group.SetLimit(min(len(b.Machine.Allowed), maxLanes))
	for i, c := range cells {
		group.Go(func() error {
			// Each takes its own turn, so that a waiter need not sit out the whole batch.
			release, err := b.executor().Hold(ctx, target.Fork{Pin: b.Machine.Allowed, Basis: record.Modelled})
			if err != nil {
				return err
			}
			defer release()
			predictions[i], err = simulate(ctx, c, fit)
			return err
		})
	}
	return predictions, group.Wait()
}
