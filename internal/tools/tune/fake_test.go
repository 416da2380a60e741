package tune

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/jvm"
	"github.com/gcbench/gcbench/internal/record"
)

// fake is a program with a clock of its own. Its GC CPU goes as live ÷ (heap − live).
type fake struct {
	runtime command.Runtime
	// seconds is the application's CPU. gcCost is the collector's at twice the live size, as a share of that.
	seconds, gcCost, liveBytes float64
	// noise is that of one fork, and drift that of the host from one fork to the next.
	noise, drift float64
	// spoil, if it is set, may change a fork.
	spoil      func(s setting, in stage, t *trial)
	load       []string
	countsWork bool
	// inTurns asks for turns, and spoilInTurns may change a fork that takes them.
	inTurns      bool
	spoilInTurns func(t *trial)

	random    *rand.Rand
	remaining time.Duration
	speed     float64
	forks     int
}

const fakeOwnBytes = 12 * units.MiB

func goProgram() *fake {
	return &fake{runtime: command.Go, seconds: 0.5, gcCost: 0.4, liveBytes: 40 * units.MiB, noise: 0.05, drift: 0.02}
}

func (f *fake) heapBytes(s setting) float64 {
	heap := 2 * f.liveBytes
	if s.GOGC != 0 || s.JVMFlags != nil {
		heap = math.Inf(1)
	}
	if s.GOGC > 0 {
		heap = f.liveBytes * (1 + float64(s.GOGC)/100)
	}
	if s.HeapBytes > 0 {
		heap = min(heap, float64(s.HeapBytes))
	}
	return heap
}

// trueCPU is a setting's without noise. Serial is the cheapest of the JVM's, and ZGC the dearest.
func (f *fake) trueCPU(s setting) float64 {
	barriers := map[string]float64{"jvm": 0.15, "jvm/g1": 0.15, "jvm/zgc": 0.3}[s.collector]
	return f.seconds * (1 + barriers + f.gcCost*f.liveBytes/max(f.heapBytes(s)-f.liveBytes, f.liveBytes/20))
}

func (f *fake) run(ctx context.Context, s setting, in stage, timeout time.Duration) (trial, error) {
	if err := ctx.Err(); err != nil {
		return trial{}, err
	}
	f.speed = 0.9*f.speed + f.drift*f.random.NormFloat64()
	seconds, heap := f.trueCPU(s)*math.Exp(f.speed+f.noise*f.random.NormFloat64()), f.heapBytes(s)
	t := trial{Fork: &record.Fork{ElapsedSeconds: seconds}, liveBytes: f.liveBytes, ending: "; its error output ends: goodbye"}
	t.Status, t.Iterations = record.OK, make([]record.Iteration, 1)
	v := &t.Iterations[0].Values
	v.Set(record.ProcessCPU, seconds)
	v.Set(record.Wall, seconds)
	v.Set(record.PeakRSS, heap+fakeOwnBytes)
	v.Set(record.GCCycles, math.Ceil(20*f.liveBytes/max(heap-f.liveBytes, 1)))
	v.Set(record.PauseMax, map[bool]float64{true: 0.001, false: 0.05}[s.collector == "go" || s.collector == "jvm/zgc"])
	v.Set(record.LoadLatency, f.trueCPU(s)/100)
	if heap <= f.liveBytes {
		t.Status = record.OverLimit
	}
	if f.spoil != nil {
		f.spoil(s, in, &t)
	}
	if t.ElapsedSeconds > timeout.Seconds() {
		t.Status, t.ElapsedSeconds = record.Timeout, timeout.Seconds()
	}
	f.remaining -= time.Duration(t.ElapsedSeconds * float64(time.Second))
	f.forks++
	return t, nil
}

// runInTurns gives a block one speed, and its forks a quarter of the noise. All cost a tenth more than alone.
func (f *fake) runInTurns(ctx context.Context, block []setting, in stage, timeout time.Duration) (trials []trial, err error) {
	shared := math.Exp(f.noise * f.random.NormFloat64())
	for _, s := range block {
		t, err := f.run(ctx, s, in, timeout)
		if err != nil {
			return nil, err
		}
		t.Iterations[0].Values.Set(record.ProcessCPU, 1.1*shared*f.trueCPU(s)*math.Exp(f.noise/4*f.random.NormFloat64()))
		t.TakeTurns("block")
		if f.spoilInTurns != nil {
			f.spoilInTurns(&t)
		}
		trials = append(trials, t)
	}
	return trials, nil
}

func (*fake) whyAlone(float64) string { return "" }

func (f *fake) left() time.Duration { return f.remaining }
func (*fake) notef(string, ...any)  {}

func (*fake) collectors(context.Context) ([]jvm.Choice, error) {
	return append(jvm.CommonChoices(), jvm.Choice{Name: "jvm/zgc", Flags: []string{"-XX:+UseZGC"}}), nil
}

func (f *fake) tune(ctx context.Context, seed uint64, goals Goals) (*Advice, error) {
	f.random, f.remaining, f.speed, f.forks = rand.New(rand.NewPCG(seed, 1)), budget, 0, 0
	t := &tuner{bench: f, goals: goals, runtime: f.runtime, budget: budget, hostBytes: 16 * units.GiB, random: rand.New(rand.NewPCG(seed, 2))}
	t.load = f.load
	t.inTurns = f.inTurns
	t.countsWork = f.countsWork
	err := t.tune(ctx)
	return t.advise(err == nil), err
}

func (a *Advice) winner() setting { return a.tuner.pairs.winner.setting }
