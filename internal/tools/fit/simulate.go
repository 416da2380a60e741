package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/gcbench/gcbench/internal/measure/modelled"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/workloads"
)

// simulate runs a trial on a model, with the built-in unit costs.
func (b *bench) simulate(ctx context.Context, s *setting, w *workloads.Workload) (Figures, error) {
	release, err := b.executor().Hold(ctx, target.Fork{Pin: b.Machine.Allowed, Basis: record.Modelled})
	if err != nil {
		return Figures{}, err
	}
	defer release()
	p, _ := compile.Program(w, s.cpus)
	heap, machine := s.heap(), b.evidence.Machine
	reports, err := modelled.Simulate(ctx, &simulation.Job{
		Collector: s.model(), Program: p, Seed: 1, Cores: s.cpus, Machine: machine, LimitBytes: heap.LimitBytes, GOGC: heap.GOGC,
		Check: simulation.CheckOff, CacheBytes: cmp.Or(machine.CacheBytes, simulation.DefaultCacheBytes),
		CostsPs: calibration.BuiltIn().Price(s.model(), "parallel").Fit.CostsPs,
	}, target.Schedule{Warmup: 1, Measured: trialIterations})
	if errors.Is(err, simulation.ErrOutOfMemory) {
		err = fmt.Errorf("%w on %s in %s (%w)", errTrialFailed, s.kind.Name, heapWord(heap), err)
	}
	if err != nil {
		return Figures{}, err
	}
	got := modelledFigures(reports, s.Observation)
	// A log's mean is over its cycles and the model's over its requests, which are alike only while the live size holds still.
	if b.evidence.growth != nil {
		got[Live] = math.NaN()
	}
	return got, nil
}

func modelledFigures(reports []simulation.Report, o *Observation) Figures {
	sum := func(of func(r *simulation.Report) float64) (total float64) {
		for i := range reports {
			total += of(&reports[i])
		}
		return total
	}
	bytes := sum(func(r *simulation.Report) float64 { return float64(r.AllocBytes) })
	f := Unknown()
	f[Rate] = bytes / sum(func(r *simulation.Report) float64 { return float64(r.WallPs) / 1e12 })
	f[Survived] = sum(func(r *simulation.Report) float64 { return float64(r.SurvivedBytes) }) / bytes
	f[Promoted] = sum(func(r *simulation.Report) float64 { return float64(r.PromotedBytes) }) / bytes
	f[Live] = sum(func(r *simulation.Report) float64 {
		return float64(r.RuntimeBytes + r.LiveBytes.Total/r.LiveBytes.Count + r.FloatingBytes.Total/max(1, r.FloatingBytes.Count)*markedGarbage(o))
	}) / float64(len(reports))
	f.setPerGB(Cycles, sum(func(r *simulation.Report) float64 { return float64(r.Cycles) }), bytes)
	f.setPerGB(ProcessCPU, sum(func(r *simulation.Report) float64 { return r.CPUSeconds() }), bytes)
	f.setPerGB(GCCPU, sum(func(r *simulation.Report) float64 { return r.Seconds(simulation.GCAccounts...) }), bytes)
	// No sample can tell the check before a store from the program's own code.
	f.setPerGB(BarrierCPU, sum(func(r *simulation.Report) float64 { return float64(r.BarrierPs.MarkSlow) / 1e12 }), bytes)
	if !o.pausesDoTheWork() {
		f.setPerGB(Concurrent, sum(func(r *simulation.Report) float64 { return r.Seconds(simulation.Concurrent) }), bytes)
		return f
	}
	var pauses []Pause
	var survivedBytes []float64
	for _, r := range reports {
		for _, stop := range r.Stops {
			kind := pauseKinds[stop.Name]
			pauses = append(pauses, Pause{kind, float64(stop.EndNs-stop.StoppedNs) / 1e9, float64(r.RuntimeBytes + stop.AfterBytes)})
			if kind == YoungPause {
				survivedBytes = append(survivedBytes, float64(stop.SurvivedBytes))
			}
		}
	}
	f.SetPauses(pauses, bytes)
	f.setUnevenness(survivedBytes)
	return f
}

// pauseKinds are by the models' names. Any other is a young collection.
var pauseKinds = map[string]PauseKind{"remark": RemarkPause, "cleanup": OtherMarkingPause, "initial mark": OtherMarkingPause, "full": FullCollection}

// markedGarbage is 1 where a log's live size holds what died during marking, and else 0.
func markedGarbage(o *Observation) int64 {
	if o.pausesDoTheWork() {
		return 0
	}
	return 1
}
