package command

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/keeper"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

func read(t *testing.T, parts ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(parts...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %q", part, text)
		}
	}
}

func TestWholeRun(t *testing.T) {
	t.Setenv("GOMAXPROCS", "17")
	t.Setenv("OTHER", "kept")
	for _, noSampler := range []bool{false, true} {
		p, fork := identify(t, subject("collect", "$HOME; *")), newFork(t)
		p.noSampler = noSampler
		r := run(t, p, target.Settings{GOGC: target.GOGCOff, MemoryLimitBytes: 1 << 30}, fork, record.OK)
		if p.Runtime != Go || p.Version != runtime.Version() || len(r.Iterations) != 1 || r.Iterations[0].Warmup || r.AllowedCPUs != host.FormatCPUs(fork.Pin) {
			t.Fatalf("%+v gave %+v", p, r)
		}
		if noSampler && r.GCCPUSource != record.FromTrace || warned(r, "no_sampler") != (r.GCCPUSource == record.FromTrace) {
			t.Errorf("source %s, with %v", r.GCCPUSource, r.Warnings)
		}
		v := r.Iterations[0].Values
		if live := v.Get(record.LiveBytes); v.Get(record.GCCycles) != 12 || v.Get(record.Pauses) != 24 || live < 4<<20 || live > 8<<20 || !(v.Get(record.PeakRSS) > live) || r.PeakLiveBytes < 4<<20 {
			t.Errorf("got %v", v)
		}
		if share := v.Get(record.GCShare); !(share > 0.3 && share <= 1) {
			t.Errorf("by %s, a program that does little but collect has a share of %v", r.GCCPUSource, share)
		}
		output := read(t, fork.Dir, "output/f.txt")
		wantAll(t, output, "out [$HOME; *] off 1073741824  kept\n", "err\n")
		if trace := read(t, fork.Dir, r.GCLog); strings.Contains(output, "gc 1 @") || strings.Count(trace, "\n") != 12 {
			t.Errorf("the output is %q, and the trace %q", output, trace)
		}
	}
}

func TestNeverCollects(t *testing.T) {
	r := run(t, identify(t, subject("compute")), target.Settings{GOGC: 1000}, newFork(t), record.OK)
	if v := r.Iterations[0].Values; !warned(r, "never_collected") || v.Get(record.GCCPU) != 0 || v.Has(record.LiveBytes) {
		t.Errorf("got %v, %v", v, r.Warnings)
	}
}

func TestHiddenTraceIsUnknown(t *testing.T) {
	spec := subject()
	spec.Args, spec.Runtime = append([]string{"sh", "-c", `"$0" collect 2>/dev/null`}, spec.Args...), Go
	p := &Program{Spec: spec, Executable: self()[0], noSampler: true}
	needLinux(t)
	r := run(t, p, target.Settings{GOGC: 200}, newFork(t), record.OK)
	if v := r.Iterations[0].Values; v.Has(record.GCCycles) || v.Has(record.GCCPU) || r.GCCPUSource != record.FromNothing || !warned(r, "no_trace") {
		t.Errorf("got %v, %v", v, r.Warnings)
	}
}

func TestOverriddenSettingsAreNamed(t *testing.T) {
	for own, want := range map[string]bool{"50": true, "800": false, "4000": true} {
		if r := run(t, identify(t, subject("percent", own)), target.Settings{GOGC: 800}, newFork(t), record.OK); warned(r, "own_settings") != want {
			t.Errorf("a program that sets %s in place of 800 gave %v", own, r.Warnings)
		}
	}
}

func TestOverLimit(t *testing.T) {
	run(t, identify(t, subject("collect")), target.Settings{HeapBytes: 2 << 20}, newFork(t), record.OverLimit)
}

func TestPatterns(t *testing.T) {
	spec := subject("lines")
	spec.IterationStart, spec.IterationEnd = regexp.MustCompile("^begin$"), regexp.MustCompile("^end$")
	r := run(t, identify(t, spec), target.Settings{GOGC: target.GOGCOff}, newFork(t), record.OK)
	if got := r.Measured(record.GCCycles); len(r.Iterations) != 3 || !slices.Equal(got, []float64{2, 3}) {
		t.Errorf("%d iterations, with cycles %v", len(r.Iterations), got)
	}
	spec.IterationEnd = regexp.MustCompile("PASSED")
	wantAll(t, run(t, identify(t, spec), target.Settings{}, newFork(t), record.Crashed).Reason, "no line matches the pattern PASSED", "begin")
}

func TestLinesAfterTheEndTimeNothing(t *testing.T) {
	spec := Spec{Args: []string{"prog"}}
	late := window{from: moment{atNs: 20}, to: moment{atNs: 30}}
	a := &attempt{Program: &Program{Spec: spec}, lines: &listener{windows: []window{late}}, process: &keeper.Process{Exit: keeper.Exit{EndNs: 10}}}
	a.Status = record.OK
	a.takePatterns()
	if a.Status != record.Crashed || len(a.windows) > 0 {
		t.Errorf("got %s, with %+v", a.Status, a.windows)
	}
}

func TestMarks(t *testing.T) {
	p := identify(t, subject("marks"))
	p.noSampler = true
	r := run(t, p, target.Settings{}, newFork(t), record.OK)
	if got := r.Measured(record.GCShare); r.GCCPUSource != record.FromLibrary || !slices.Equal(got, []float64{0.2, 0.3}) || r.Sum(record.AllocBytes) != 198 {
		t.Errorf("%s gave %v", r.GCCPUSource, got)
	}
}

func TestFailures(t *testing.T) {
	r := run(t, identify(t, subject("fail")), target.Settings{}, newFork(t), record.Crashed)
	wantAll(t, r.Reason, "exit status 7", "line 99")
	if strings.Contains(r.Reason, "line 50") || len(r.Iterations) != 1 || r.Iterations[0].Values.Has(record.Wall) {
		t.Errorf("got %+v", r)
	}
	fork := newFork(t)
	fork.Timeout = 50 * time.Millisecond
	wantAll(t, run(t, identify(t, subject("hang")), target.Settings{}, fork, record.Timeout).Reason, "timeout of 50ms")
}

func TestSteps(t *testing.T) {
	spec := subject("touch", "R")
	spec.Dir, spec.Prepare, spec.Cleanup = t.TempDir(), self("touch", "P"), self("touch", "C")
	run(t, identify(t, spec), target.Settings{}, newFork(t), record.OK)
	spec.Prepare = self("fail")
	wantAll(t, run(t, identify(t, spec), target.Settings{}, newFork(t), record.Crashed).Reason, "the prepare step", "line 99")
	if got := read(t, spec.Dir, "steps"); got != "PRCC" {
		t.Errorf("the steps were %s", got)
	}
	spec.StepsDir, spec.Prepare = t.TempDir(), self("touch", "P")
	run(t, identify(t, spec), target.Settings{}, newFork(t), record.OK)
	if got := read(t, spec.StepsDir, "steps"); got != "PC" {
		t.Errorf("in a folder of their own, the steps were %s", got)
	}
}

func TestStrayIsKilled(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pid")
	r := run(t, identify(t, subject("stray", path)), target.Settings{}, newFork(t), record.OK)
	if !warned(r, "strays") || isRunning(readPID(path)) {
		t.Errorf("running: %v; %v", isRunning(readPID(path)), r.Warnings)
	}
}

func TestNothingOutlivesAKill(t *testing.T) {
	needLinux(t)
	path, temporary := filepath.Join(t.TempDir(), "pid"), t.TempDir()
	cmd := exec.Command(self()[0], "gcbench", path, "stay")
	cmd.Env = append(os.Environ(), subjectVariable+"=1", "TMPDIR="+temporary)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	pid := readPID(path)
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		left, _ := os.ReadDir(temporary)
		if !isRunning(pid) && len(left) == 0 {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("the grandchild runs: %v; files: %v", isRunning(pid), left)
		}
	}
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func TestServer(t *testing.T) {
	address := freeAddress(t)
	for _, ready := range []Readiness{{Address: address}, {Line: regexp.MustCompile("listening")}} {
		spec := subject("serve", address)
		spec.Ready, spec.Load, spec.Latency = ready, self("load", address), regexp.MustCompile(`p99 (\S+)`)
		spec.Work = regexp.MustCompile(`(\S+) requests`)
		r := run(t, identify(t, spec), target.Settings{GOGC: target.GOGCOff}, newFork(t), record.OK)
		if len(r.Iterations) != 3 || r.Sum(record.GCCycles) != 4 || r.Sum(record.LoadLatency) != 0.005 || r.Sum(record.Operations) != 2400 {
			t.Errorf("got %+v", r.Iterations)
		}
		if r.Sum(record.ProcessCPU) > r.Sum(record.Wall)/2 {
			t.Errorf("the load's CPU was counted: %+v", r.Iterations)
		}
	}
}

func TestServerFailures(t *testing.T) {
	address := freeAddress(t)
	spec := subject("serve", address, "dies")
	spec.Ready, spec.Load = Readiness{Address: address}, self("load", address)
	wantAll(t, run(t, identify(t, spec), target.Settings{}, newFork(t), record.Crashed).Reason, "under load", "panic: the cache is corrupt")
	spec.Args = self("fail")
	wantAll(t, run(t, identify(t, spec), target.Settings{}, newFork(t), record.Crashed).Reason, "before it was ready", "line 99")
	spec.Args, spec.Load = self("serve", address), self("fail")
	wantAll(t, run(t, identify(t, spec), target.Settings{}, newFork(t), record.Crashed).Reason, "the load", "exit status 7")
	other, err := net.Listen("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	_, err = identify(t, spec).Run(t.Context(), target.Settings{}, newFork(t))
	wantAll(t, fmt.Sprint(err), "answers before the server has started")
}

func TestIdentify(t *testing.T) {
	spec := subject()
	spec.Args = append([]string{"sh", "-c", `"$0" collect; true`}, spec.Args...)
	if p := identify(t, spec); p.Runtime != Go || p.Executable != self()[0] {
		t.Errorf("behind a wrapper: %+v", p)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "data"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"neither a Go program nor a JVM":                {"true"},
		"exit status 3; its error output ends:\n    no": {"sh", "-c", "echo no >&2; exit 3"},
		`no program "absent" on PATH`:                   {"absent"},
		"no shell reads a command":                      {"gofmt -l ."},
		"is not executable":                             {"./data"},
		"write ./data":                                  {"data"},
		"is a folder":                                   {dir},
		"is empty":                                      nil,
	} {
		_, err := Identify(t.Context(), Spec{Args: args, Dir: dir})
		wantAll(t, fmt.Sprint(err), want)
		if fault.ExitCode(err) != fault.ExitBadInput {
			t.Errorf("%v: exit code %d", args, fault.ExitCode(err))
		}
	}
}

func TestJVM(t *testing.T) {
	if _, err := exec.LookPath("javac"); err != nil {
		t.Skip("no JDK")
	}
	dir := filepath.Join(t.TempDir(), "it's é")
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	source, _ := filepath.Abs("testdata/Subject.java")
	if out, err := exec.Command("javac", "-J-XX:TieredStopAtLevel=1", "-d", dir, source).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	fork := newFork(t)
	t.Setenv("TMPDIR", dir)
	spec := Spec{Args: []string{"java", "-XX:+UseG1GC", "-Xmx1g", "Subject"}, Dir: dir, Env: []string{"LC_ALL=C.UTF-8"}}
	spec.IterationStart, spec.IterationEnd = regexp.MustCompile("begin"), regexp.MustCompile("end")
	p := identify(t, spec)
	r := run(t, p, target.Settings{JVMFlags: []string{"-XX:+UseParallelGC", "-Xmx128m", "-Xms128m"}}, fork, record.OK)
	wantAll(t, read(t, fork.Dir, r.GCLog), "Using Parallel", "Heap Max Capacity: 128M")
	if r.GCCPUSource != record.FromJVMThreads || r.Sum(record.GCFullCycles) != 2+3 || !(r.Sum(record.GCCPU) > 0) || !(r.Iterations[2].Values.Get(record.LiveBytes) >= 16<<20) {
		t.Errorf("got %+v", r)
	}
	r = run(t, p, target.Settings{JVMFlags: []string{"-Xmx8m"}}, fork, record.OOM)
	wantAll(t, r.Reason, "OutOfMemoryError")
}

func TestParseReadiness(t *testing.T) {
	for text, want := range map[string]string{
		"HTTP://localhost:80/x": "url HTTP://localhost:80/x", ":8080": "address localhost:8080", " 8080": "address localhost:8080",
		"[::1]:80": "address [::1]:80", "listening on :8080": "line listening on :8080", "ready": "line ready", "(": "error", "http://": "error", "": "error",
	} {
		got := "error"
		switch r, err := ParseReadiness(text); {
		case err != nil:
		case r.URL != "":
			got = "url " + r.URL
		case r.Address != "":
			got = "address " + r.Address
		default:
			got = "line " + r.String()
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestOutputArrivesWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var file strings.Builder
		out, want := &output{file: &file}, ""
		pipe, err := out.pipe(false)
		if err != nil {
			t.Fatal(err)
		}
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "\n", "\r\n", "\xff", strings.Repeat("x", maxLineBytes)}), 0, 12).Draw(t, "pieces") {
			want += piece
			fmt.Fprint(pipe, piece)
		}
		_ = pipe.Close()
		if err := out.finish(); err != nil || file.String() != want || !strings.HasSuffix(want, string(out.stdout)) || len(out.stdout) < min(len(want), tailBytes) {
			t.Fatalf("%v; %d bytes of %d, and a tail of %d", err, file.Len(), len(want), len(out.stdout))
		}
	})
}
