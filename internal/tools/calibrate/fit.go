package calibrate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/version"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/record"
)

const psPerSecond = 1e12

// effort is how much a calibration does.
type effort struct {
	limit time.Duration
	// measuringShare of the limit may go to real forks. The models need the rest.
	measuringShare      float64
	trials, leastTrials int
	// rounds is how often the work is counted and priced. A concurrent collector's counts depend on the prices.
	rounds int
}

func (b *Bench) effort() effort {
	if b.Quick {
		return effort{limit: time.Minute, measuringShare: 0.65, trials: 8, leastTrials: 2, rounds: 1}
	}
	return effort{limit: 15 * time.Minute, measuringShare: 0.7, trials: 35, leastTrials: 8, rounds: 2}
}

// Calibrate runs training workloads on the real collectors, and fits each one's model to them.
func (b *Bench) Calibrate(ctx context.Context) (*calibration.File, error) {
	started, e := time.Now(), b.effort()
	fits, err := b.present()
	if err != nil {
		return nil, err
	}
	var cells []*cell
	var longest time.Duration
	trials := training(e.trials, len(b.Machine.Allowed), b.Quick)
	for i, t := range trials {
		if time.Since(started)+longest > time.Duration(e.measuringShare*float64(e.limit)) {
			b.Note(fmt.Sprintf("stopping at %s, to end within %s", units.Count(i, "workload"), e.limit))
			break
		}
		before := time.Now()
		some, err := b.measure(ctx, t, 0, fits)
		cells = append(cells, some...)
		if err == nil {
			err = checkNoise(cells)
		}
		if err != nil {
			return nil, err
		}
		longest = max(longest, time.Since(before))
		b.Note(fmt.Sprintf("[%d/%d] measured %s", i+1, len(trials), t.name))
	}
	file := &calibration.File{
		FormatVersion: calibration.FormatVersion, Created: started.UTC().Truncate(time.Second), Gcbench: version.String(), Host: nameless(b.Machine.Host), Quick: b.Quick,
	}
	for i, fit := range fits {
		own := cellsOf(cells, fit.Model)
		fit.Runtime, fit.Options = own[0].runtime, optionsFor(fit.Model, own[0].runtime)
		deadline := time.Now().Add((e.limit - time.Since(started)) / time.Duration(len(fits)-i))
		if err := b.fit(ctx, &fit, own, e, deadline); err != nil {
			return nil, err
		}
		b.Note("fitted model/" + fit.Model)
		file.Collectors = append(file.Collectors, fit)
	}
	return file, nil
}

// nameless leaves out the machine's name, since a calibration is made to be shared.
func nameless(h record.Host) record.Host {
	h.Name = ""
	return h
}

func cellsOf(cells []*cell, model string) []*cell {
	return slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return c.model != model })
}

func (b *Bench) fit(ctx context.Context, fit *calibration.Fit, all []*cell, e effort, deadline time.Time) error {
	cells := slices.DeleteFunc(slices.Clone(all), func(c *cell) bool { return c.measured() == nil })
	if len(cells) < e.leastTrials {
		return fmt.Errorf("only %d of %s completed on %s, too few to fit, so nothing was written; use a faster or quieter machine, or fewer collectors with --collector",
			len(cells), units.Count(len(all), "training workload"), fit.Twin)
	}
	// The built-in costs are near enough to count a first round's work with.
	if known := calibration.BuiltIn().Find(fit.Model); known != nil {
		fit.CostsPs = known.CostsPs
	}
	startPs := fit.CostsPs
	var predictions []*prediction
	for range e.rounds {
		before := time.Now()
		var err error
		if predictions, err = b.predict(ctx, cells, fit); err != nil {
			return err
		}
		equations, priorPs := equationsOf(cells, predictions)
		if len(equations) == 0 {
			return fmt.Errorf("model/%s ran out of memory on every training workload, so nothing was written", fit.Model)
		}
		pull := weakPull
		if b.Quick {
			// A few cells cannot tell the costs apart, so they only correct the built-in ones.
			for work, ps := range startPs {
				priorPs[work] = float64(ps)
			}
			pull = firmPull
		}
		fit.CostsPs = solve(equations, priorPs, pull)
		if time.Until(deadline) < time.Since(before) {
			break
		}
	}
	fit.Formula = fitFormula(cells)
	for _, c := range all {
		residual := c.beside(nil)
		if i := slices.Index(cells, c); i >= 0 {
			residual.Modelled = predictions[i].repriced(fit.CostsPs).figures()
		}
		fit.Residuals = append(fit.Residuals, residual)
	}
	return nil
}

func (c *cell) beside(modelled *calibration.Figures) calibration.Cell {
	return calibration.Cell{Workload: c.planned.Workload, Heap: c.planned.Heap, CPUs: c.cpus, Measured: c.measured(), Modelled: modelled}
}

// repriced returns the same work at other costs.
func (p *prediction) repriced(costsPs map[string]int64) *prediction {
	if p == nil {
		return nil
	}
	q := *p
	clear(q.AccountPs[:])
	for _, count := range q.Counts {
		ps, fitted := costsPs[count.Work]
		if !fitted {
			ps = count.ReasonedPs
		}
		q.AccountPs[count.Account] += count.N * ps
	}
	return &q
}

// equationsOf sets each cell's counted work against its measured time: that of
// the collector, of its pauses where the runtime tells them apart, and of the application.
func equationsOf(cells []*cell, predictions []*prediction) (equations []equation, reasonedPs map[string]float64) {
	reasonedPs = map[string]float64{}
	for i, p := range predictions {
		if p == nil {
			continue
		}
		m := cells[i].measured()
		gcPs, restPs := m.GCCPUSeconds*psPerSecond, (m.ProcessCPUSeconds-m.GCCPUSeconds)*psPerSecond
		gc := equation{counts: map[string]float64{}, measuredPs: gcPs, scalePs: gcPs, gc: true}
		pauses := equation{counts: map[string]float64{}, measuredPs: cells[i].mean(record.GCPauseCPU) * psPerSecond, scalePs: gcPs, gc: true}
		rest := equation{counts: map[string]float64{}, measuredPs: restPs, scalePs: restPs}
		for _, count := range p.Counts {
			n := float64(count.N) / p.iterations
			reasonedPs[count.Work] = float64(count.ReasonedPs)
			if !slices.Contains(simulation.GCAccounts, count.Account) {
				rest.counts[count.Work] += n
				continue
			}
			gc.counts[count.Work] += n
			if count.Account == simulation.Pause {
				pauses.counts[count.Work] += n
			}
		}
		equations = append(equations, gc, rest)
		if pauses.measuredPs > 0 && cells[i].mean(record.GCConcurrentCPU) > 0 {
			equations = append(equations, pauses)
		}
		if e, known := pauseTimeEquation(cells[i], p); known {
			equations = append(equations, e)
		}
	}
	return equations, reasonedPs
}

// pauseTimeEquation sets the work in a JVM's pauses against their logged length. It tells the fixed
// costs within a pause from those of the safepoint around it, which CPU time alone cannot.
func pauseTimeEquation(c *cell, p *prediction) (e equation, known bool) {
	outside, alone := []string{"stop_world", "stop_cores", "stop_thread"}, []string{"begin_pause", "start_worker"}
	inPause := lists.Filter(p.Counts, func(count simulation.Count) bool {
		return count.Account == simulation.Pause && !slices.Contains(outside, count.Work)
	})
	var alonePs, sharedPs float64
	for _, count := range inPause {
		if slices.Contains(alone, count.Work) {
			alonePs += float64(count.N * count.PricePs)
		} else {
			sharedPs += float64(count.N * count.PricePs)
		}
	}
	// GC CPU is what a model is for, so a pause's length counts for half as much.
	const slack = 2
	measuredPs := c.mean(record.PauseTotal) * psPerSecond
	e = equation{counts: map[string]float64{}, measuredPs: measuredPs, scalePs: slack * measuredPs, gc: true}
	for _, count := range inPause {
		share := 1.0
		if !slices.Contains(alone, count.Work) {
			share = (1000*float64(p.PauseNs) - alonePs) / sharedPs
		}
		e.counts[count.Work] += share * float64(count.N) / p.iterations
	}
	return e, c.model != "go" && measuredPs > 0
}
