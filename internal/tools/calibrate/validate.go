package calibrate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	describe "github.com/montanaflynn/stats"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

// Verdict is what a validation found beyond the errors that the file keeps.
type Verdict struct {
	// Fits are those that were validated.
	Fits []*calibration.Fit
	// ByGCCPU and ByProcessCPU say whether the collectors rank alike.
	ByGCCPU, ByProcessCPU Ranking
	// scaled are those of Fits whose costs were moved to this machine first.
	scaled []*calibration.Fit
}

// Ranking counts the trials in which one real collector was the cheapest beyond doubt.
type Ranking struct {
	Separated, ModelRight, FormulaRight int
	// Pairs counts every two collectors whose intervals are apart, and the rest those put in the right order.
	Pairs, ModelPairs, FormulaPairs int
}

// Validate holds each of the file's models against its real collector, and stores its error in the file.
func (b *Bench) Validate(ctx context.Context, file *calibration.File, seed int64) (*Verdict, error) {
	fits, err := b.present()
	if err != nil {
		return nil, err
	}
	fits = slices.DeleteFunc(fits, func(fit calibration.Fit) bool { return file.Find(fit.Model) == nil })
	if len(fits) == 0 {
		return nil, errors.New("the calibration has no fit for any of the collectors here; run 'gcbench calibrate' first")
	}
	priced, err := b.carried(ctx, file, fits)
	if err != nil {
		return nil, err
	}
	cells, err := b.measureInRounds(ctx, validation(seed, len(b.Machine.Allowed), b.Quick), fits)
	if err != nil {
		return nil, err
	}
	v := &Verdict{}
	outcomes := map[*cell]calibration.Cell{}
	for _, present := range fits {
		fit, own := file.Find(present.Model), cellsOf(cells, present.Model)
		predictions, err := b.predict(ctx, own, priced[fit.Model])
		if err != nil {
			return nil, err
		}
		result := &calibration.Validation{Seed: seed, Created: time.Now().UTC().Truncate(time.Second), Host: nameless(b.Machine.Host), Runtime: own[0].runtime, Costs: fit.Hash()}
		for i, c := range own {
			outcome := c.beside(predictions[i].figures())
			outcome.Formula = applyFormula(priced[fit.Model].Formula, c.terms())
			result.Cells, outcomes[c] = append(result.Cells, outcome), outcome
			if outcome.Measured != nil {
				widen(&result.Range, c)
			}
		}
		if result.Range.MaxCPUs == 0 {
			b.Note("no cell completed on " + fit.Twin + ", so its model's error is unknown")
			continue
		}
		result.Model, result.Formula = ErrorsOf(result.Cells, byModel), ErrorsOf(result.Cells, byFormula)
		result.Formula.Pause = calibration.Error{} // it says nothing of pauses
		result.Noise = noiseOf(own)
		fit.Validation, v.Fits = result, append(v.Fits, fit)
		if priced[fit.Model] != fit {
			v.scaled = append(v.scaled, fit)
		}
	}
	for group := range slices.Chunk(cells, len(fits)) {
		v.ByGCCPU.add(group, outcomes, record.GCCPU, gcCPU)
		v.ByProcessCPU.add(group, outcomes, record.ProcessCPU, processCPU)
	}
	return v, nil
}

// carried returns the fits to predict with. Built-in costs are first moved to this machine, as
// "calibration: host" moves them, since the error would otherwise be mostly the gap between two machines' speeds.
func (b *Bench) carried(ctx context.Context, file *calibration.File, fits []calibration.Fit) (map[string]*calibration.Fit, error) {
	priced := map[string]*calibration.Fit{}
	for _, present := range fits {
		fit := file.Find(present.Model)
		priced[fit.Model] = fit
		if file.Host.Like(b.Machine.Host) || fit.Hash() != calibration.BuiltIn().Find(fit.Model).Hash() {
			continue
		}
		moved, warnings, err := NewHost(b.Kinds, b.Machine, b.Note).Costs(ctx, []string{fit.Model})
		if err != nil {
			return nil, err
		}
		for _, warning := range warnings {
			b.Note("warning: " + warning)
		}
		if here := moved[fit.Model]; here != nil {
			priced[fit.Model] = here.Find(fit.Model)
		}
	}
	return priced, nil
}

// measureInRounds gives every cell a fork before any gets its next. A host's speed drifts
// by the minute, and forks in a row would share one speed, and give too narrow an interval.
func (b *Bench) measureInRounds(ctx context.Context, trials []trial, fits []calibration.Fit) (cells []*cell, err error) {
	// Many cells say more of the error than many forks of a few do.
	const rounds = 2
	for round := range rounds {
		for i, t := range trials {
			some, err := b.measure(ctx, t, round, fits)
			if err != nil {
				return nil, err
			}
			for j, c := range some {
				if round == 0 {
					cells = append(cells, c)
				} else {
					first := cells[i*len(fits)+j]
					first.forks = append(first.forks, c.forks...)
				}
			}
			if err := checkNoise(cells); err != nil {
				return nil, err
			}
			b.Note(fmt.Sprintf("[%d/%d] measured %s at %s", round*len(trials)+i+1, rounds*len(trials), some[0].planned.Workload, some[0].planned.Heap))
		}
	}
	return cells, nil
}

// noiseOf returns the median standard error of the cells' measured GC CPU, as a share of it. Some must have figures.
func noiseOf(cells []*cell) float64 {
	var shares []float64
	for _, c := range cells {
		if c.measured() != nil {
			mean := stats.MeanOf(c.perFork(record.GCCPU))
			shares = append(shares, math.Sqrt(mean.Variance)/mean.Value)
		}
	}
	median, _ := describe.Median(shares)
	return median
}

func widen(r *calibration.Range, c *cell) {
	live := plan.LiveBasisBytes(c.planned.Program)
	heap := math.Round(10*float64(c.planned.HeapBytes)/float64(live)) / 10
	if r.MinHeap == 0 || heap < r.MinHeap {
		r.MinHeap = heap
	}
	r.MaxCPUs, r.MaxHeap, r.MaxLiveBytes = max(r.MaxCPUs, c.cpus), max(r.MaxHeap, heap), max(r.MaxLiveBytes, live)
	r.Include(calibration.FeaturesOf(c.planned.Program))
}

func byModel(c calibration.Cell) *calibration.Figures   { return c.Modelled }
func byFormula(c calibration.Cell) *calibration.Figures { return c.Formula }

func gcCPU(f *calibration.Figures) float64       { return f.GCCPUSeconds }
func processCPU(f *calibration.Figures) float64  { return f.ProcessCPUSeconds }
func pauseLength(f *calibration.Figures) float64 { return f.PauseSeconds }
func fullCycles(f *calibration.Figures) float64  { return f.FullCycles }
func cycles(f *calibration.Figures) float64      { return f.Cycles }

// ErrorsOf sums up the cells that the real collector completed. A prediction that it would not is off by 100%.
func ErrorsOf(cells []calibration.Cell, predicted func(calibration.Cell) *calibration.Figures) calibration.Errors {
	of := func(figure func(*calibration.Figures) float64) (e calibration.Error) {
		var ratios []float64
		for _, c := range cells {
			if c.Measured != nil && predicted(c) == nil {
				ratios = append(ratios, 0)
			} else if c.Measured != nil && figure(c.Measured) > 0 {
				ratios = append(ratios, figure(predicted(c))/figure(c.Measured))
			}
		}
		if len(ratios) == 0 {
			return e
		}
		misses := lists.Map(ratios, func(ratio float64) float64 { return math.Abs(ratio - 1) })
		near := lists.Count(ratios, func(ratio float64) bool { return ratio >= 0.5 && ratio <= 2 })
		return calibration.Error{Median: stats.Median(misses), Worst: slices.Max(misses), WithinTwofold: float64(near) / float64(len(ratios))}
	}
	return calibration.Errors{GCCPU: of(gcCPU), ProcessCPU: of(processCPU), Cycles: of(cycles), Pause: of(pauseLength)}
}

// entrant is one collector in one trial.
type entrant struct {
	real           stats.Interval
	model, formula float64
}

// add takes one trial, with a cell for each collector.
func (r *Ranking) add(group []*cell, outcomes map[*cell]calibration.Cell, m record.Metric, figure func(*calibration.Figures) float64) {
	var entrants []entrant
	for _, c := range group {
		outcome := outcomes[c]
		// One that fails is dearer than any that runs. A model may still pick it, and is then wrong.
		e := entrant{real: stats.Interval{Value: math.Inf(1), Lo: math.Inf(1), Hi: math.Inf(1)}, model: math.Inf(1), formula: figure(outcome.Formula)}
		if outcome.Modelled != nil {
			e.model = figure(outcome.Modelled)
		}
		if c.completed() {
			means := c.perFork(m)
			for i, jit := range c.perFork(record.JITCPU) {
				if m == record.ProcessCPU {
					means[i] -= jit
				}
			}
			e.real = stats.Mean(means)
		}
		entrants = append(entrants, e)
	}
	r.rank(entrants)
}

func (r *Ranking) rank(entrants []entrant) {
	count := func(n *int, yes bool) {
		if yes {
			*n++
		}
	}
	for _, cheap := range entrants {
		var below, modelBelow, formulaBelow int
		for _, dear := range entrants {
			if cheap.real.Hi < dear.real.Lo {
				below++
				count(&modelBelow, cheap.model < dear.model)
				count(&formulaBelow, cheap.formula < dear.formula)
			}
		}
		r.Pairs, r.ModelPairs, r.FormulaPairs = r.Pairs+below, r.ModelPairs+modelBelow, r.FormulaPairs+formulaBelow
		if below > 0 && below == len(entrants)-1 {
			r.Separated++
			count(&r.ModelRight, modelBelow == below)
			count(&r.FormulaRight, formulaBelow == below)
		}
	}
}
