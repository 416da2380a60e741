package calibrate

import (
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
// calibration was trained on, and scales its costs by how much longer they take here. A cell is held
// against its own measurement there, so what the model gets wrong in that cell stays out of the factor.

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
	rest := func(f *calibration.Figures) float64 { return f.ProcessCPUSeconds - f.GCCPUSeconds }
	for _, c := range cells {
		fit.Residuals = append(fit.Residuals, calibration.Cell{Workload: c.name, CPUs: c.cpus, Measured: c.measured()})
		if here, there := c.measured(), referenceFigures(reference, c.name); here != nil && rest(here) > 0 {
			gcRatios = append(gcRatios, here.GCCPUSeconds/there.GCCPUSeconds)
			restRatios = append(restRatios, rest(here)/rest(there))
		}
	}
	if len(gcRatios) < leastHostCells {
		return fit, fmt.Errorf("only %d of the %d forks that it needs completed in time; 'gcbench calibrate' takes longer, and writes a file", len(gcRatios), leastHostCells)
	}
	for work, ps := range reference.CostsPs {
		factor := stats.Median(gcRatios)
		switch {
		case work == "contend_nanosecond":
			factor = 1 // it is a share of other work, which is scaled already
		case isApplications(work):
			factor = stats.Median(restRatios)
		}
		fit.CostsPs[work] = max(1, int64(math.Round(factor*float64(ps))))
	}
	return fit, nil
}
