package fit

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/workloads"
)

// goLog is a gctrace on 4 Ps, of which one is busy, with a cycle of 50 ms of CPU each second.
func goLog(cycles int, liveMiB func(cycle int) int, goalMiB func(live int) int) string {
	var log strings.Builder
	for i := 1; i <= cycles; i++ {
		goal := goalMiB(liveMiB(i - 1))
		fmt.Fprintf(&log, "gc %d @%d.000s 1%%: 0+15+0 ms clock, 0+0/15/35+0 ms cpu, %d->%d->%d MB, %d MB goal, 0 MB stacks, 0 MB globals, 4 P\n",
			i, i, goal, goal, liveMiB(i), goal)
	}
	return log.String()
}

// serialLog fills an eden of 40 MiB ten times a second, and promotes 2 MiB of it.
func serialLog(cycles int) string {
	log := "[0.001s][info][gc] Using Serial\n"
	for i := range cycles {
		log += fmt.Sprintf("[%.3fs][info][gc] GC(%d) Pause Young (Allocation Failure) %dM->%dM(145M) 4.000ms\n", float64(i+1)/10, i, 58+2*i, 20+2*i)
	}
	return log
}

func steady(int) int      { return 100 }
func double(live int) int { return 2 * live }

func inputs(log string) []gclog.Input {
	return []gclog.Input{{Name: "/home/private/gc.log", Reader: strings.NewReader(log)}}
}

func mustRead(t *testing.T, log string) *Evidence {
	t.Helper()
	e, err := Read(t.Context(), inputs(log), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func near(t rapid.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got/want-1) <= tolerance) {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

func load(t rapid.TB, text string) *workloads.Workload {
	t.Helper()
	root, err := yamldoc.Parse("fitted.yaml", text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	var d yamldoc.Decoder
	w := compile.Decode(&d, root)
	if err := d.Err(); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return w
}

func drafted(t *testing.T, e *Evidence) *Result {
	t.Helper()
	r, err := Fit(t.Context(), e, Options{Name: "a", NoRun: true})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAGoLogGivesItsFigures(t *testing.T) {
	e := mustRead(t, goLog(30, steady, double))
	const cyclesPerGB = bytesPerGB / (100 * units.MiB)
	f := e.main().Figures
	near(t, "the rate", f[Rate], 100*units.MiB, 0.01)
	near(t, "the live size", f[Live], 100*units.MiB, 0.01)
	near(t, "cycles per GB", f[Cycles], cyclesPerGB, 0.01)
	near(t, "GC CPU per GB", f[GCCPU], 0.05*cyclesPerGB, 0.01)
	near(t, "the busy cores", f[ProcessCPU]/bytesPerGB*f[Rate], 4*(1-35.0/45)+0.035, 0.01)
	if e.main().CPUs != 4 || e.growth != nil || len(e.warnings) > 0 {
		t.Errorf("got %+v", e)
	}
}

func TestAJVMLogGivesItsFigures(t *testing.T) {
	o := mustRead(t, serialLog(30)).main()
	near(t, "the rate", o.Figures[Rate], 400*units.MiB, 0.01)
	near(t, "promotion", o.Figures[Promoted], 0.05, 0.01)
	near(t, "young pauses per GB", o.Figures[YoungPauses], 0.004*bytesPerGB/(40*units.MiB), 0.01)
	if o.Heap.LimitBytes != 150*units.MiB || o.has(Live) || o.has(GCCPU) || o.has(Survived) {
		t.Errorf("got %+v", o)
	}
}

func TestSurvivorsThatComeInBurstsGiveAKindOfRequest(t *testing.T) {
	for name, survivorsKiB := range map[string][]int{"even": {2048, 2048}, "bursts": {4096, 0}} {
		log := "[0.001s][info][gc] Using Serial\n"
		for i := range 30 {
			at, kib := float64(i+1)/10, survivorsKiB[i%2]
			log += fmt.Sprintf("[%.3fs][info][gc,heap] GC(%d) DefNew: 40960K(46080K)->%dK(46080K)\n", at, i, kib)
			log += fmt.Sprintf("[%.3fs][info][gc,heap] GC(%d) Tenured: 20480K(102400K)->20480K(102400K)\n", at, i)
			log += fmt.Sprintf("[%.3fs][info][gc] GC(%d) Pause Young (Allocation Failure) %dM->%dM(145M) 4.000ms\n", at, i, 60+survivorsKiB[(i+1)%2]/1024, 20+kib/1024)
		}
		e := mustRead(t, log)
		near(t, "survival", e.main().Figures[Survived], 0.05, 0.05)
		if w := load(t, drafted(t, e).File()); (len(w.Kinds) == 2) != (name == "bursts") {
			t.Errorf("%s: %+v", name, w)
		}
	}
}

func TestAHeapThatRisesWithNoOldCollectionIsWarnedOf(t *testing.T) {
	if warnings := strings.Join(mustRead(t, serialLog(30)).warnings, "\n"); !strings.Contains(warnings, "either garbage or a leak") || strings.Contains(warnings, "upper bound") {
		t.Error(warnings)
	}
}

func TestTheHeapSettingIsToldFromTheGoals(t *testing.T) {
	wavering := func(cycle int) int { return 100 + cycle%3*10 }
	for want, goal := range map[target.Heap]func(int) int{
		{GOGC: 100}:                   double,
		{GOGC: 400}:                   func(live int) int { return 5 * live },
		{LimitBytes: 701 * units.MiB}: func(int) int { return 700 },
	} {
		if got := mustRead(t, goLog(30, wavering, goal)).main().Heap; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestAGrowingHeapBecomesPhases(t *testing.T) {
	// It grows for the first half alone.
	r := drafted(t, mustRead(t, goLog(30, func(cycle int) int { return 100 + 10*min(cycle, 15) }, func(live int) int { return live + 100 })))
	if !strings.Contains(strings.Join(r.Warnings, "\n"), "grows from") {
		t.Errorf("warnings: %q", r.Warnings)
	}
	w := load(t, r.File())
	p, _ := compile.Program(w, 4)
	near(t, "the peak", p.Footprint(program.Go).Live.Bytes, 250*units.MiB, 0.05)
	if !w.Phases[0].Restart || w.Phases[0].Weights[growingKind] < 0.05 || w.Phases[growthSteps-1].Weights[growingKind] > 0 {
		t.Errorf("the phases are %+v", w.Phases)
	}
}

func TestCPUTimeGivesThreadsASerialShareOrARate(t *testing.T) {
	for cores, want := range map[float64]string{0.2: "rate: ", 1: "threads: 1\n", 1.5: "serial: ", 3.8: "threads: 4\n"} {
		e, err := Read(t.Context(), inputs(serialLog(30)), Options{CPUs: 4, CPUTime: time.Duration(cores * 3 * float64(time.Second))})
		if err != nil {
			t.Fatal(err)
		}
		if text := drafted(t, e).File(); !strings.Contains(text, want) || strings.Contains(text, "rate: ") != (cores < 1) || strings.Contains(text, "serial: ") != (cores == 1.5) {
			t.Errorf("%v cores give no %q, or more, in\n%s", cores, want, text)
		}
	}
}

func TestLogsOfNoUseAreExplained(t *testing.T) {
	var shared string
	for line := range strings.Lines(goLog(30, steady, double)) {
		shared += line + strings.Replace(line, ".000s", ".500s", 1)
	}
	for want, log := range map[string]string{
		"too short":             goLog(4, steady, double),
		"no heap sizes":         strings.Repeat("[1.000s][info][gc] GC(1) Pause Remark 1.000ms\n", 9),
		"several processes":     shared,
		"runs on Serial and Go": serialLog(9) + goLog(9, steady, double),
		"allocates too little":  goLog(9, steady, func(live int) int { return live }),
	} {
		_, err := Read(t.Context(), inputs(log), Options{})
		if fault.ExitCode(err) != fault.ExitBadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAProfileGivesSizesAndLifetimesAndNoNames(t *testing.T) {
	usage := func(allocatedMiB, liveMiB int64) profiles.Usage {
		return profiles.Usage{Allocated: profiles.Amount{Bytes: allocatedMiB * units.MiB}, Live: profiles.Amount{Bytes: liveMiB * units.MiB}}
	}
	site := func(u profiles.Usage) profiles.Site {
		return profiles.Site{Place: profiles.Place{Name: "private.Func"}, Usage: u}
	}
	memory := &profiles.Memory{
		Usage: usage(10_000, 100), Sites: []profiles.Site{site(usage(8920, 0)), site(usage(1000, 20)), site(usage(80, 80))},
		Sizes: []profiles.Size{{ObjectBytes: 64, Usage: usage(6000, 50)}, {ObjectBytes: 128, Usage: usage(4000, 50)}},
	}
	e := mustRead(t, goLog(30, steady, double))
	if err := e.addProfile(&profiles.File{Name: "private.pprof", Kind: profiles.Heap, Memory: memory}); err != nil {
		t.Fatal(err)
	}
	r := drafted(t, e)
	near(t, "the lifetime", r.design.lifetimeBytes, 200*units.MiB, 0.01)
	if text := r.File(); strings.Contains(text, "private") || !strings.Contains(text, "size: {64: 0.75, 128: 0.25}") || !strings.Contains(text, "# read (its lifetime") {
		t.Error(text)
	}
}

func TestAMixKeepsTheCountAndTheBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, mean := Mix{}, rapid.Float64Range(tinyBytes, maxBufferBytes).Draw(t, "mean")
		m.Add(1000, 1000*mean)
		objects, bytes := m.totals()
		near(t, "the count", objects, 1000, 1e-9)
		near(t, "the bytes", bytes, 1000*mean, 1e-9)
	})
}

func TestEveryDesignIsAValidWorkloadOfItsSize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		power := func(label string, least, most float64) float64 {
			return math.Exp2(rapid.Float64Range(least, most).Draw(t, label))
		}
		m := Mix{}
		for range rapid.IntRange(1, 4).Draw(t, "sizes") {
			bytes := power("bytes", 10, 30)
			m.Add(bytes/power("size", 0, 30), bytes)
		}
		d := design{
			name: "a: \"b\" #é\u2028", format: rapid.SampledFrom([]program.Format{program.Go, program.JVMCompressed, program.JVMWide}).Draw(t, "format"),
			threads: int(power("threads", 0, 8)), allocated: m, kept: m, iterationBytes: power("iteration", 28, 40),
			liveBytes: power("live", 10, 37), lastingBytes: power("lasting", 10, 37), lifetimeBytes: power("lifetime", 10, 39), burstBytes: power("burst", 10, 24),
			lastingObjectBytes: power("lasting object", 2, 15), settledObjectBytes: power("settled object", 2, 15),
			turnover: rapid.Float64Range(0, 1).Draw(t, "turnover"), computeSeconds: power("compute", -40, -20), serialSeconds: power("serial", -40, -20),
		}.bounded()
		w := d.workload()
		p, warnings := compile.Program(load(t, writeYAML(w, nil, nil)), 2)
		if len(warnings) > 0 {
			t.Fatal(warnings)
		}
		fp := p.Footprint(d.format)
		// A lifetime is a whole number of requests on each thread, and a request holds some too.
		slack := 0.3*d.liveBytes + float64(d.threads)*(requestBytes+d.burstBytes)
		if d.lastingBytes/d.lifetimeBytes*requestBytes < maxNodeBytes {
			slack += 1.5 * d.lastingBytes // the queue's own words count, beside structures of one small object
		}
		if math.Abs(fp.Live.Bytes-d.liveBytes) > slack {
			t.Errorf("%v is live, want %v", fp.Live.Bytes, d.liveBytes)
		}
		near(t, "an iteration's bytes", fp.Allocated.Bytes*float64(p.Requests), d.iterationBytes, 0.06)
		if direct, _ := compile.Program(w, 2); math.Abs(direct.Footprint(d.format).Live.Bytes/fp.Live.Bytes-1) > 0.02 {
			t.Error("the file is not the workload that trials run")
		}
	})
}

// The stand-in for a collector finds 10 MiB more than the design has, and pays 80 ns for each object.
func TestTheSearchFindsTheCostsBehindALog(t *testing.T) {
	e := mustRead(t, goLog(30, steady, double))
	try := func(_ context.Context, d design, _ []Figures) ([]Figures, error) {
		f := Unknown()
		f[Live] = d.liveBytes + 10*units.MiB
		f[Cycles] = bytesPerGB / f[Live]
		f[GCCPU] = f[Cycles] * d.liveBytes / d.settledObjectBytes * 80e-9
		f[ProcessCPU] = f[GCCPU] + (2e-9+d.computeSeconds)*bytesPerGB
		return []Figures{f}, nil
	}
	s := newSearch(e, draft("a", e, 0), basis{}, try)
	if err := s.correct(t.Context(), realSteps, (*correction).correctHeap, (*correction).correctDensity, (*correction).correctTime); err != nil {
		t.Fatal(err)
	}
	for _, figure := range []Figure{Live, GCCPU, ProcessCPU} {
		near(t, aboutFigures[figure].name, s.best.got[0][figure], e.main().Figures[figure], 0.07)
	}
	if b := s.best.basis; b[liveKnob] == "" || b[settledDensityKnob] == "" || b[lifetimeKnob] != "" {
		t.Errorf("it says that it fitted %q", b)
	}
}

// The program is a workload on the model, so the lifetime that the fit should find is known.
func TestTwoHeapsShowALifetime(t *testing.T) {
	t.Setenv("GCBENCH_LOCK_DIR", t.TempDir())
	const lifetimeBytes = 24 * units.MiB
	options := Options{Name: "a", Model: true, Kinds: catalog.Kinds(), Machine: host.Probe(), Note: func(string) {}}
	e := &Evidence{Allocated: Mix{2048: 1}}
	for _, heapMiB := range []int64{16, 96} {
		e.Observations = append(e.Observations, Observation{Figures: Unknown(), Collector: gclog.Serial, Heap: target.Heap{LimitBytes: heapMiB * units.MiB}, CPUs: 1})
	}
	truth := design{
		format: program.JVMCompressed, threads: 1, allocated: e.Allocated, kept: e.Allocated, liveBytes: 4 * units.MiB,
		lastingBytes: 2 * units.MiB, lifetimeBytes: lifetimeBytes, lastingObjectBytes: 2048, settledObjectBytes: 2048, computeSeconds: 1e-10,
	}.bounded()
	b, err := onModels(e, truth, options)
	if err != nil {
		t.Fatal(err)
	}
	got, err := b.try(t.Context(), truth, nil)
	if err != nil {
		t.Fatal(err)
	}
	for i := range got {
		for _, figure := range []Figure{Rate, Live, Survived, Promoted, Cycles, Pauses} {
			e.Observations[i].Figures[figure] = got[i][figure]
		}
	}
	r, err := Fit(t.Context(), e, options)
	if err != nil {
		t.Fatal(err)
	}
	near(t, "the lifetime", r.design.lifetimeBytes, lifetimeBytes, 0.3)
	near(t, "the lasting data", r.design.lastingBytes, truth.lastingBytes, 0.3)
}

func TestALargeHeapIsScaledBack(t *testing.T) {
	got := Unknown()
	got[Live], got[Cycles], got[GCCPU] = 10, 8, 3
	s := setting{scale: 0.25, cpus: 1}
	if got = s.scaledBack(got, design{threads: 1}); got[Live] != 40 || got[Cycles] != 2 || got[GCCPU] != 3 {
		t.Errorf("got %v", got)
	}
}

func TestBarePausesGiveTheCodeAndWhatEachThreadKeeps(t *testing.T) {
	o := Observation{Figures: Unknown(), Collector: gclog.G1, Heap: target.Heap{LimitBytes: 100 * units.MiB}, CPUs: 32}
	o.Figures[Rate] = 1e9
	young := Pause{YoungPause, 0.0005, 40 * units.MiB}
	o.SetPauses([]Pause{young, young, {RemarkPause, 0.003, 60 * units.MiB}, {OtherMarkingPause, 0.00005, 70 * units.MiB}}, 100*units.MiB)
	near(t, "a usual young pause", o.Figures[UsualPause], 0.0005, 0)
	near(t, "markings", o.Figures[Markings], 0.5, 0)
	e := &Evidence{Observations: []Observation{o}, ThreadOnEachCPU: true, MinheapBytes: 50 * units.MiB, SoloMinheapBytes: 12 * units.MiB}
	w := load(t, drafted(t, e).File())
	if w.CompiledMethods < 1000 {
		t.Errorf("a remark of 3 ms gives %d compiled methods", w.CompiledMethods)
	}
	// The queues that hold the threads' own data add about a tenth to the draft's size.
	for cpus, wantMiB := range map[int]float64{1: 11, 32: 40} {
		p, _ := compile.Program(w, cpus)
		near(t, "the live size", p.Footprint(program.JVMCompressed).Live.Bytes, wantMiB*units.MiB, 0.15)
	}
}
