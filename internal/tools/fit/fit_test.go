package fit

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/tools/logreport"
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

func mustRead(t *testing.T, log string) *evidence {
	t.Helper()
	e, err := readLog(t.Context(), inputs(log), logreport.Options{})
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

func TestAGoLogGivesItsFigures(t *testing.T) {
	e := mustRead(t, goLog(30, steady, double))
	const cyclesPerGB = bytesPerGB / (100 * units.MiB)
	near(t, "the rate", e.bytesPerSecond, 100*units.MiB, 0.01)
	near(t, "the live size", e.liveBytes, 100*units.MiB, 0.01)
	near(t, "cycles per GB", e.cycles, cyclesPerGB, 0.01)
	near(t, "CPU per GB", e.cpu, 0.05*cyclesPerGB, 0.01)
	if e.procs != 4 || e.busyProcs != 1 || e.growth != 0 || len(e.warnings) > 0 {
		t.Errorf("got %+v", e)
	}
}

func TestAJVMLogGivesItsFigures(t *testing.T) {
	e := mustRead(t, serialLog(30))
	near(t, "the rate", e.bytesPerSecond, 400*units.MiB, 0.01)
	near(t, "promotion", e.promoted, 0.05, 0.01)
	near(t, "young pauses per GB", e.youngPauses, 0.004*bytesPerGB/(40*units.MiB), 0.01)
	if e.heap.LimitBytes != 150*units.MiB || e.liveSeen || !math.IsNaN(e.cpu) {
		t.Errorf("got %+v", e)
	}
}

func TestTheHeapSettingIsToldFromTheGoals(t *testing.T) {
	wavering := func(cycle int) int { return 100 + cycle%3*10 }
	for want, goal := range map[target.Heap]func(int) int{
		{GOGC: 100}:                   double,
		{GOGC: 400}:                   func(live int) int { return 5 * live },
		{LimitBytes: 701 * units.MiB}: func(int) int { return 700 },
	} {
		if got := mustRead(t, goLog(30, wavering, goal)).heap; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestGrowthIsWarnedOfAndCanBeSwitchedOn(t *testing.T) {
	log := goLog(30, func(cycle int) int { return 100 + 5*cycle }, func(live int) int { return live + 100 })
	r, err := Fit(t.Context(), inputs(log), nil, Options{Name: "leaky", NoRun: true})
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(strings.Join(r.Warnings, "\n"), "still growing") {
		t.Errorf("warnings: %q", r.Warnings)
	}
	if p, _ := compile.Program(load(t, r.File()), 4); p.Leaks() {
		t.Error("it leaks as written")
	}
	p, _ := compile.Program(load(t, strings.Replace(r.File(), "# - {", "- {", 1)), 4)
	fp := p.Footprint(program.Go)
	near(t, "the leak", fp.Leaked.Bytes/fp.Allocated.Bytes, 0.05, 0.1)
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
		_, err := readLog(t.Context(), inputs(log), logreport.Options{})
		if fault.ExitCode(err) != fault.ExitBadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAProfileGivesSizesAndNoNames(t *testing.T) {
	usage := func(bytes, objects int64) profiles.Usage {
		return profiles.Usage{Allocated: profiles.Amount{Bytes: bytes * objects, Objects: objects}}
	}
	memory := &profiles.Memory{
		Usage: usage(1, 1), Sites: []profiles.Site{{Place: profiles.Place{Name: "private.Func"}}},
		Sizes: []profiles.Size{{ObjectBytes: 64, Usage: usage(64, 3000)}, {ObjectBytes: 128, Usage: usage(128, 1000)}},
	}
	r, err := Fit(t.Context(), inputs(goLog(30, steady, double)), &profiles.File{Name: "private.pprof", Kind: profiles.Heap, Memory: memory}, Options{Name: "a", NoRun: true})
	if err != nil {
		t.Fatal(err)
	}
	if text := r.File(); strings.Contains(text, "private") || !strings.Contains(text, "size: {64: 0.75, 128: 0.25}") || !strings.Contains(text, "# read (new objects") {
		t.Error(text)
	}
}

func TestEveryDesignIsAValidWorkloadOfItsSize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		power := func(label string, least, most float64) float64 {
			return math.Exp2(rapid.Float64Range(least, most).Draw(t, label))
		}
		var sizes []profiles.Size
		for range rapid.IntRange(1, 4).Draw(t, "sizes") {
			sizes = append(sizes, profiles.Size{ObjectBytes: int64(power("size", 0, 30)), Usage: profiles.Usage{Live: profiles.Amount{Bytes: int64(power("bytes", 10, 30))}}})
		}
		m := mixOf(sizes, func(u profiles.Usage) profiles.Amount { return u.Live })
		d := design{
			name: "a: \"b\" #é\u2028", format: rapid.SampledFrom([]program.Format{program.Go, program.JVMCompressed, program.JVMWide}).Draw(t, "format"),
			threads: int(power("threads", 0, 10)), allocated: m, kept: m, iterationBytes: power("iteration", 26, 40),
			liveBytes: power("live", 10, 39), recentBytes: power("recent", 10, 39), objectBytes: power("object", 2, 15),
			promotion: rapid.Float64Range(0, 1).Draw(t, "promotion"), computeSeconds: power("compute", -40, -20),
		}.bounded()
		p, warnings := compile.Program(load(t, d.yaml(nil, nil)), 2)
		if len(warnings) > 0 {
			t.Fatal(warnings)
		}
		_, bytes := d.workload()
		fp := p.Footprint(d.format)
		near(t, "the pools' size", fp.Pools.Bytes, d.liveBytes, 0.2)
		near(t, "a request's bytes", fp.Allocated.Bytes, bytes, 0.02)
	})
}

// The stand-in for a collector finds 10 MiB more than the pools, and pays 80 ns for each object.
func TestTheSearchFindsTheDesignBehindALog(t *testing.T) {
	e := mustRead(t, goLog(30, steady, double))
	try := func(_ context.Context, d design, _ int) (figures, error) {
		live := d.liveBytes + 10*units.MiB
		cycles := bytesPerGB / live
		return figures{
			bytesPerSecond: 1 / (2e-9 + d.computeSeconds), liveBytes: live, promoted: math.NaN(),
			cycles: cycles, cpu: cycles * d.liveBytes / d.objectBytes * 80e-9,
		}, nil
	}
	d, k, err := search(t.Context(), e, draft("a", e, nil, 0), try)
	if err != nil || k != (knobs{live: true, density: true, compute: true}) {
		t.Fatal(k, err)
	}
	got, _ := try(t.Context(), d, 0)
	near(t, "the rate", got.bytesPerSecond, e.bytesPerSecond, tolerance)
	near(t, "the live size", got.liveBytes, e.liveBytes, tolerance)
	near(t, "CPU per GB", got.cpu, e.cpu, tolerance)
}

func TestOnlyPausesThatTraceGrowWithTheHeap(t *testing.T) {
	for log, want := range map[string]float64{goLog(30, steady, double): 1, serialLog(30): 4} {
		b := &bench{evidence: mustRead(t, log), scale: 0.25}
		got := b.scaledBack(figures{liveBytes: 10, cycles: 8, cpu: 3, pauses: 4})
		if got != (figures{liveBytes: 40, cycles: 2, cpu: 3, pauses: want}) {
			t.Errorf("%s: got %+v", b.evidence.collector, got)
		}
	}
}
