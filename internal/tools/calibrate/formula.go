package calibrate

import (
	describe "github.com/montanaflynn/stats"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/model/calibration"
)

// The formula is what a user would work out on paper: a cycle each time the
// heap's spare room has been allocated, and a cost in proportion to the live bytes.

// terms are what the formula knows of a cell's iteration.
type terms struct{ fills, liveBytes, objects, bytes, rounds float64 }

func (c *cell) terms() terms {
	p := c.planned.Program
	fp, requests := p.Footprint(c.planned.Collector.Target.Format(c.planned.HeapBytes)), float64(p.Requests)
	rounds, _, _ := p.MeanRequest()
	return terms{
		fills: requests * fp.Allocated.Bytes / max(float64(c.planned.HeapBytes)-fp.Live.Bytes, 1), liveBytes: fp.Live.Bytes,
		objects: requests * fp.Allocated.Objects, bytes: requests * fp.Allocated.Bytes, rounds: requests * rounds,
	}
}

// fitFormula takes medians, since it is judged by its median error. The cells must have figures.
func fitFormula(cells []*cell) (f calibration.Formula) {
	var cycles, costs, ones []float64
	var application [][]float64
	for _, c := range cells {
		t, m := c.terms(), c.measured()
		cycles, costs = append(cycles, m.Cycles/t.fills), append(costs, m.GCCPUSeconds*psPerSecond/t.fills/t.liveBytes)
		ps := (m.ProcessCPUSeconds - m.GCCPUSeconds) * psPerSecond
		application, ones = append(application, []float64{t.objects / ps, t.bytes / ps, t.rounds / ps}), append(ones, 1)
	}
	f.CyclesPerFill, _ = describe.Median(cycles) // there are cells
	perFill, _ := describe.Median(costs)
	x := stats.NNLS(application, ones)
	f.LiveBytePs, f.ObjectPs, f.BytePs, f.RoundPs = perFill/f.CyclesPerFill, x[0], x[1], x[2]
	return f
}

func applyFormula(f calibration.Formula, t terms) *calibration.Figures {
	cycles := f.CyclesPerFill * t.fills
	gcPs := cycles * t.liveBytes * f.LiveBytePs
	return &calibration.Figures{
		Cycles: cycles, GCCPUSeconds: gcPs / psPerSecond,
		ProcessCPUSeconds: (gcPs + t.objects*f.ObjectPs + t.bytes*f.BytePs + t.rounds*f.RoundPs) / psPerSecond,
	}
}
