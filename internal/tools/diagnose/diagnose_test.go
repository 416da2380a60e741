package diagnose

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/unwrap"
	"github.com/gcbench/gcbench/internal/tools/intake"
)

// build makes a profile from stacks, each written from the leaf up.
func build(types string, stacks map[string][]int64) []byte {
	p := &profile.Profile{}
	for name := range strings.FieldsSeq(types) {
		p.SampleType = append(p.SampleType, &profile.ValueType{Type: name})
	}
	for stack, values := range stacks {
		sample := &profile.Sample{Value: values}
		for name := range strings.FieldsSeq(stack) {
			id := uint64(len(p.Function) + 1)
			function := &profile.Function{ID: id, Name: name, Filename: "/src/shop.go"}
			location := &profile.Location{ID: id, Line: []profile.Line{{Function: function, Line: 7}}}
			p.Function, p.Location, sample.Location = append(p.Function, function), append(p.Location, location), append(sample.Location, location)
		}
		p.Sample = append(p.Sample, sample)
	}
	var data bytes.Buffer
	_ = p.Write(&data) // to memory
	return data.Bytes()
}

// cpuProfile has 1,000 samples, of which those given mark and allocate.
func cpuProfile(marking, allocating int64) []byte {
	return build("samples cpu", map[string][]int64{
		"runtime.gcBgMarkWorker":      {marking, 0},
		"runtime.mallocgc main.parse": {allocating, 0},
		"main.main runtime.main":      {1000 - marking - allocating, 0},
	})
}

func heapOf(garbageMiB, garbageObjectBytes, liveMiB int64) []byte {
	garbage, live := garbageMiB*units.MiB, liveMiB*units.MiB
	return build("alloc_objects alloc_space inuse_objects inuse_space", map[string][]int64{
		"main.parse": {garbage / garbageObjectBytes, garbage, 0, 0},
		"main.fill":  {live / 32, live, live / 32, live},
	})
}

// trace is a gctrace whose live size goes round those given, in MiB.
type trace struct {
	live                    []int
	goal                    func(live int) int
	gapSeconds, scannedPart float64
	suffix                  string
}

func byDefault(live int) int { return max(4, 2*live) }

func (t trace) text() []byte {
	var text bytes.Buffer
	previous := t.live[0]
	for i := 1; i <= 20; i++ {
		live, goal := t.live[i%len(t.live)], t.goal(previous)
		if t.scannedPart > 0 {
			fmt.Fprintf(&text, "pacer: 25%% CPU (25 exp.) for %.0f+8+8 B work (1 B exp.) in 1 B -> 1 B\n", t.scannedPart*float64(live)*units.MiB)
		}
		fmt.Fprintf(&text, "gc %d @%.3fs 9%%: 0.1+20+0.1 ms clock, 0.2+1/20/0+0.2 ms cpu, %d->%d->%d MB, %d MB goal, 0 MB stacks, 0 MB globals, 2 P%s\n",
			i, float64(i)*max(0.1, t.gapSeconds), goal, goal, live, goal, t.suffix)
		previous = live
	}
	return text.Bytes()
}

func diagnoseData(t *testing.T, contents ...[]byte) *Diagnosis {
	t.Helper()
	var paths []string
	dir := t.TempDir()
	for i, content := range contents {
		paths = append(paths, filepath.Join(dir, fmt.Sprint(i)))
		if err := os.WriteFile(paths[i], content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	sources, err := intake.Files(t.Context(), unwrap.Inputs(paths, nil))
	if err != nil {
		t.Fatal(err)
	}
	d, err := Of(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	if err := d.WriteJSON(&bytes.Buffer{}); err != nil {
		t.Fatal(err)
	}
	return d
}

func javaLog(pause string, afterMiB, capacityMiB int) []byte {
	text := "[0.001s][info][gc] Using G1\n"
	for i := range 20 {
		text += fmt.Sprintf("[%d.000s][info][gc] GC(%d) Pause %s %dM->%dM(%dM) 300.000ms\n", i+1, i, pause, capacityMiB-1, afterMiB, capacityMiB)
	}
	return []byte(text)
}

func TestTheLeverFollowsTheCause(t *testing.T) {
	steady := trace{live: []int{100}, goal: byDefault}
	limited := trace{live: []int{100}, goal: func(int) int { return 110 }}
	histogram := []byte(" num #instances #bytes class name\n 1: 4000000 96000000 Node\nTotal 4000000 96000000\n")
	const young, full = "Young (Normal) (G1 Evacuation Pause)", "Full (G1 Compaction Pause)"
	for name, c := range map[string]struct {
		files    [][]byte
		want     Lever
		doubtful bool
	}{
		"wide objects, linked":    {[][]byte{cpuProfile(500, 300), trace{live: []int{200}, goal: byDefault, scannedPart: 0.06}.text()}, FewerPointers, false},
		"small, though tight":     {[][]byte{cpuProfile(10, 10), limited.text()}, None, false},
		"on the line":             {[][]byte{cpuProfile(45, 10), steady.text()}, None, true},
		"a tiny heap":             {[][]byte{cpuProfile(300, 100), trace{live: []int{1}, goal: byDefault}.text()}, AllocateLess, false},
		"churn over a large heap": {[][]byte{cpuProfile(200, 400), steady.text()}, AllocateLess, false},
		"a close call":            {[][]byte{cpuProfile(200, 210), steady.text()}, AllocateLess, true},
		"work in progress":        {[][]byte{cpuProfile(300, 200), trace{live: []int{10, 60, 80, 70}, goal: byDefault}.text()}, AllocateLess, true},
		"a floor from few cycles": {[][]byte{cpuProfile(300, 50), trace{live: []int{10, 14}, goal: byDefault}.text()}, FewerPointers, true},
		"a heap without pointers": {[][]byte{cpuProfile(300, 50), trace{live: []int{100}, goal: byDefault, scannedPart: 0.02}.text()}, AllocateLess, false},
		"a cache":                 {[][]byte{cpuProfile(300, 50), trace{live: []int{100}, goal: byDefault, scannedPart: 0.8}.text()}, FewerPointers, false},
		"a cache, by the timer":   {[][]byte{cpuProfile(300, 400), trace{live: []int{100}, goal: byDefault, gapSeconds: 121}.text()}, FewerPointers, false},
		"forced, and tight":       {[][]byte{cpuProfile(300, 400), trace{live: []int{100}, goal: limited.goal, suffix: " (forced)"}.text()}, FewerPointers, false},
		"a limit":                 {[][]byte{cpuProfile(300, 50), limited.text()}, MoreMemory, false},
		"over its limit":          {[][]byte{cpuProfile(500, 50), trace{live: []int{100}, goal: func(int) int { return 100 }}.text()}, MoreMemory, false},
		"a cache with no log":     {[][]byte{cpuProfile(300, 50), heapOf(2000, 4096, 100)}, FewerPointers, true},
		"a cache with no CPU":     {[][]byte{steady.text(), heapOf(2000, 4096, 100)}, FewerPointers, true},
		"churn with no CPU":       {[][]byte{steady.text(), heapOf(2000, 16, 100)}, AllocateLess, true},
		"only a heap":             {[][]byte{heapOf(2000, 16, 100)}, Unknown, false},
		"Java, young":             {[][]byte{javaLog(young, 100, 512), histogram}, AllocateLess, true},
		"Java, old":               {[][]byte{javaLog(full, 92, 512), histogram}, FewerPointers, true},
		"Java, full":              {[][]byte{javaLog(full, 92, 110)}, MoreMemory, true},
	} {
		if v := diagnoseData(t, c.files...).Verdict; v.Lever != c.want || len(v.Doubts) > 0 != c.doubtful {
			t.Errorf("%s: got %+v, want %s", name, v, c.want)
		}
	}
}

func TestMemoryIsTightExactlyWhenGOGCIsLow(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		live, gogc := rapid.IntRange(20, 5000).Draw(r, "live"), rapid.OneOf(rapid.IntRange(1, 55), rapid.IntRange(80, 800)).Draw(r, "gogc")
		log := trace{live: []int{live}, goal: func(live int) int { return live + live*gogc/100 }}
		v := diagnoseData(t, log.text(), cpuProfile(300, rapid.Int64Range(0, 600).Draw(r, "allocating"))).Verdict
		if v.Lever == MoreMemory != (gogc < 67) {
			r.Fatalf("got %+v", v)
		}
	})
}

func TestTheSavingsAreTheProductsTerms(t *testing.T) {
	// A tenth of the default headroom, so nine tenths of the marking can go.
	v := diagnoseData(t, cpuProfile(400, 100), trace{live: []int{1000}, goal: func(int) int { return 1100 }}.text()).Verdict
	want := map[Lever]float64{MoreMemory: 0.36, AllocateLess: 0.25, FewerPointers: 0.2}
	for _, s := range v.Savings {
		if math.Abs(s.Share.Value-want[s.Lever]) > 0.001 || s.Share.Basis != Modelled {
			t.Errorf("%s saves %+v, want %v", s.Lever, s.Share, want[s.Lever])
		}
	}
	if len(v.Savings) != len(want) || v.Savings[0].Change != "give the heap 900 MiB more" {
		t.Errorf("got %+v", v.Savings)
	}
}

func TestAProfileFromAfterTheDataIsGoneIsNotWhatIsLive(t *testing.T) {
	d := diagnoseData(t, trace{live: []int{100}, goal: byDefault}.text(), heapOf(2000, 64, 1))
	if d.Live.ByBytes != nil || d.Allocation.ByBytes.Sites[0].Name != "main.parse" || !strings.Contains(strings.Join(d.Warnings, ""), "dropped its data") {
		t.Errorf("got %+v", d)
	}
}

func TestAHistogramWithGarbageIsNotWhatIsLive(t *testing.T) {
	histogram := []byte(" num #instances #bytes class name\n 1: 4000000 96000000 Node\nTotal 4000000 96000000\n")
	d := diagnoseData(t, javaLog("Full (G1 Compaction Pause)", 40, 512), histogram)
	if d.Live.Bytes.Value != 40<<20 || d.Live.ByBytes == nil || !strings.Contains(strings.Join(d.Warnings, ""), "counts garbage") {
		t.Errorf("got %+v, and %q", d.Live.Bytes, d.Warnings)
	}
}

func TestBriefPausesDoNotHideConcurrentWork(t *testing.T) {
	for markMillis, wantNone := range map[int]bool{5: true, 800: false} {
		log := "[0.001s][info][gc] Using G1\n"
		for i := 1; i <= 20; i++ {
			log += fmt.Sprintf("[%d.000s][info][gc] GC(%d) Pause Young (Concurrent Start) (G1 Evacuation Pause) 300M->100M(512M) 5.000ms\n", i, 2*i)
			log += fmt.Sprintf("[%d.000s][info][gc,cpu] GC(%d) User=0.01s Sys=0.00s Real=0.01s\n", i, 2*i)
			log += fmt.Sprintf("[%d.900s][info][gc] GC(%d) Concurrent Mark Cycle %d.000ms\n", i, 2*i+1, markMillis)
		}
		if v := diagnoseData(t, []byte(log)).Verdict; v.Lever == None != wantNone {
			t.Errorf("marking for %d ms in each second: got %+v", markMillis, v)
		}
	}
}

func TestLongPausesAreToldOfThoughTheirCPUIsSmall(t *testing.T) {
	e := newEvidence("")
	e.CPU.Share, e.CPU.Paused = &Figure{Value: 0.03}, &Figure{Value: 0.4}
	if v := e.decide(); v.Lever != None || !strings.Contains(strings.Join(v.Doubts, ""), "40% of the elapsed time") {
		t.Errorf("got %+v", v)
	}
}

func TestThePacersLinesAreReadWhereverTheTraceIs(t *testing.T) {
	text := trace{live: []int{100}, goal: byDefault, scannedPart: 0.02}.text()
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	if _, err := w.Write(text); err != nil || w.Close() != nil {
		t.Fatal("the trace could not be compressed")
	}
	for name, content := range map[string][]byte{
		"plain": text, "gzip": zipped.Bytes(), "after a long line": append(append(bytes.Repeat([]byte("x"), 100_000), '\n'), text...),
	} {
		if got := diagnoseData(t, content).Live.Scanned.or(1); got < 0.019 || got > 0.021 {
			t.Errorf("%s: %v of the heap is scanned, want 0.02", name, got)
		}
	}
}
