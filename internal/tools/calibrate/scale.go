package calibrate

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/model/calibration"
)

// A minute is too short to tell thirty costs apart. So a fit to the host runs cells that the built-in
// calibration was trained on, scales its costs by how much longer they take here, and then moves single
// costs only as far as those cells call for. A cell is held against its own measurement there, so what the
// model gets wrong in that cell stays out of the costs.

// referenceTrials returns the built-in calibration's training trials that this many CPUs can run.
func referenceTrials(allowedCPUs int) []trial {
	reference := calibration.BuiltIn()
	trials := training(len(reference.Collectors[0].Residuals), reference.Host.CPUs, false)
	return lists.Filter(trials, func(t trial) bool { return t.cpus <= allowedCPUs })
}

// referenceFigures returns what a training cell measured on the reference machine, or nil.
func referenceFigures(reference *calibration.Fit, name string) *calibration.Figures {
	if i := slices.IndexFunc(reference.Residuals, func(c calibration.Cell) bool { return c.Workload == name }); i >= 0 {
		return reference.Residuals[i].Measured
	}
	return nil
}

// probeTrial takes a few tenths of a second, with several cycles in each iteration.
func probeTrial() trial {
	const liveMiB, heap = 4, 4
	g := generator{Rand: rand.New(rand.NewPCG(probeStream, 0))}
	return trial{name: "probe", workload: g.workload("probe", liveMiB, heap, 0), heap: heap, cpus: 1, warmup: 1, iterations: 2, seed: 1}
}

// isApplications reports whether a kind of work lands, as a rule, outside GC CPU.
func isApplications(work string) bool {
	return strings.Contains(work, "_barrier_") || slices.Contains([]string{
		"bump_allocate", "free_list_allocate", "free_object", "sweep_byte", "count_update",
		"serve_request", "compute_round", "build_object", "zero_byte", "load_ref", "store_ref", "cache_miss",
	}, work)
}

// scaled moves a built-in fit to the machine of the cells: by one factor for the collector's work, and one for the rest.
func scaled(reference *calibration.Fit, cells []*cell) (calibration.Fit, error) {
	var gcRatios, restRatios []float64
	fit := calibration.Fit{Model: reference.Model, Twin: reference.Twin, Options: reference.Options, CostsPs: map[string]int64{}}
	for _, c := range cells {
		fit.Residuals = append(fit.Residuals, calibration.Cell{Workload: c.name, CPUs: c.cpus, Measured: c.measured()})
		if here, there := c.measured(), referenceFigures(reference, c.name); here != nil && applicationCPU(here) > 0 {
			gcRatios = append(gcRatios, here.GCCPUSeconds/there.GCCPUSeconds)
			restRatios = append(restRatios, applicationCPU(here)/applicationCPU(there))
		}
	}
	if len(gcRatios) < leastHostCells {
		return fit, fmt.Errorf("only %d of the %d forks that it needs completed in time; 'gcbench calibrate' takes longer, and writes a file", len(gcRatios), leastHostCells)
	}
	gcFactor, restFactor := stats.Median(gcRatios), stats.Median(restRatios)
	f := reference.Formula
	fit.Formula = calibration.Formula{
		CyclesPerFill: f.CyclesPerFill, LiveBytePs: gcFactor * f.LiveBytePs,
		ObjectPs: restFactor * f.ObjectPs, BytePs: restFactor * f.BytePs, RoundPs: restFactor * f.RoundPs,
	}
	for work, ps := range reference.CostsPs {
		factor := gcFactor
		switch {
		case work == "contend_nanosecond":
			factor = 1 // it is a share of other work, which is scaled already
		case isApplications(work):
			factor = restFactor
		}
		fit.CostsPs[work] = max(1, int64(math.Round(factor*float64(ps))))
	}
	return fit, nil
}

// reshape solves for the costs near those of a scaled fit. Hosts differ in more than speed: in what a miss or a wake-up costs.
func (h *Host) reshape(ctx context.Context, fit *calibration.Fit, m *hostModel) error {
	cells := lists.Filter(m.cells, func(c *cell) bool { return c.measured() != nil })
	predictions, err := h.count(ctx, cells, fit)
	if err != nil {
		return err
	}
	var equations []equation
	for i, c := range cells {
		there := m.reference.Residuals[slices.IndexFunc(m.reference.Residuals, func(r calibration.Cell) bool { return r.Workload == c.name })]
		if there.Modelled == nil {
			continue
		}
		// The first two are those of GC CPU and of the application's, which are all that the reference has kept.
		some, _ := equationsOf(cells[i:i+1], predictions[i:i+1])
		for _, e := range some[:min(2, len(some))] {
			bias := applicationCPU(there.Modelled) / applicationCPU(there.Measured)
			if e.gc {
				bias = there.Modelled.GCCPUSeconds / there.Measured.GCCPUSeconds
			}
			e.measuredPs, e.scalePs = bias*e.measuredPs, bias*e.scalePs
			equations = append(equations, e)
		}
	}
	if len(equations) == 0 {
		return nil
	}
	_, priorPs := equationsOf(cells, predictions)
	for work, ps := range fit.CostsPs {
		priorPs[work] = float64(ps)
	}
	fit.CostsPs = solve(equations, priorPs, firmPull)
	return nil
}

func applicationCPU(f *calibration.Figures) float64 { return f.ProcessCPUSeconds - f.GCCPUSeconds }
