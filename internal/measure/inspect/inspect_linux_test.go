package inspect

import (
	"bufio"
	"cmp"
	"debug/buildinfo"
	"debug/elf"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/counters"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// start builds and runs a program that holds 64 MiB, and returns once that has collected.
func start(t *testing.T, buildFlags ...string) *exec.Cmd {
	t.Helper()
	program := exec.CommandContext(t.Context(), build(t, buildFlags...))
	program.Env = []string{"GOGC=150", "TOKEN=secret"}
	return ready(t, program)
}

func build(t *testing.T, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "holder")
	// Another toolchain's row of the table is checked by naming its go command.
	builder := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("INSPECTED_GO"), "go"), slices.Concat([]string{"build", "-o", path}, flags, []string{"."})...)
	builder.Dir = "testdata/holder"
	if output, err := builder.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return path
}

func ready(t *testing.T, program *exec.Cmd) *exec.Cmd {
	t.Helper()
	output, err := program.StdoutPipe()
	if err = cmp.Or(err, program.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = program.Wait() })
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return program
}

func TestTheTableOfLayouts(t *testing.T) {
	path := build(t)
	f, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	info, _ := buildinfo.ReadFile(path)
	want, err := layoutFromDWARF(f)
	if release := version.Lang(info.GoVersion); err != nil || layouts[release] != want {
		t.Errorf("the row should be %q: %#v (%v)", release, want, err)
	}
}

func TestAStrippedProgramsCountersAreRead(t *testing.T) {
	for _, mode := range []string{"exe", "pie"} {
		program := start(t, "-ldflags=-s -w", "-buildmode="+mode)
		p, err := Open(program.Process.Pid)
		if err != nil {
			t.Fatal(err)
		}
		defer p.Close()
		r, err := p.Read()
		if err != nil || p.Lacks != nil {
			t.Fatal(err, p.Lacks)
		}
		v, mib := r.Values, func(c counters.Counter) int { return int(r.Values[c] / units.MiB) }
		if mib(counters.LiveBytes) != 64 || mib(counters.HeapBytes) != 160 || mib(counters.AllocatedBytes) != 64 || v[counters.ForcedCycles] != 3 || v[counters.GOGC] != 150 {
			t.Errorf("%s: got %v", mode, v)
		}
		if !slices.Equal(p.Settings, []string{"GOGC=150"}) {
			t.Errorf("the settings are %q", p.Settings)
		}
		_ = program.Process.Kill()
		_ = program.Wait()
		if _, err := p.Read(); !errors.Is(err, ErrEnded) {
			t.Errorf("after its end: %v", err)
		}
	}
}

func TestAnUnknownVersionIsNotGuessedAt(t *testing.T) {
	known := layouts
	defer func() { layouts = known }()
	layouts = nil
	p, err := Open(start(t, "-ldflags=-s -w").Process.Pid)
	if err != nil {
		t.Fatal(err)
	}
	if r, _ := p.Read(); p.Lacks == nil || r.Has(counters.LiveBytes) || !r.Has(counters.CPUSeconds) {
		t.Errorf("got %v, %v", r, p.Lacks)
	}
}

func TestAJVMsAllocationIsAddedUp(t *testing.T) {
	if _, err := exec.LookPath("javac"); err != nil {
		t.Skip("there is no JDK")
	}
	program := exec.CommandContext(t.Context(), "java", "-XX:+UseSerialGC", "-Xmx96m", "-Xms96m", "-Dtoken=secret", "testdata/Churn.java")
	input, _ := program.StdinPipe()
	p, err := Open(ready(t, program).Process.Pid)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	before, _ := p.Read()
	fmt.Fprintln(input)
	// It allocates 2 GiB, and then collects the whole heap.
	after := before
	for err == nil && after.Values[counters.OldPauseSeconds] == before.Values[counters.OldPauseSeconds] {
		time.Sleep(5 * time.Millisecond)
		after, err = p.Read()
	}
	span, _ := counters.Between([]counters.Reading{before, after})
	if gib := span.Values[counters.AllocatedBytes] / units.GiB; err != nil || gib < 1.5 || gib > 2.5 || span.Collector != gclog.Serial || !(span.Values[counters.GCThreadSeconds] > 0) {
		t.Errorf("got %v, %v", span, err)
	}
	if v := span.Values; v[counters.ForcedCycles] != 1 || !(v[counters.ForcedSeconds] > 0) || v[counters.LimitBytes] != 96*units.MiB || !after.Has(counters.LiveBytes) {
		t.Errorf("its System.gc() and its -Xmx are not in %v", span)
	}
	if got := strings.Join(p.Settings, " "); got != "-XX:+UseSerialGC -Xmx96m -Xms96m" {
		t.Errorf("the settings are %q", got)
	}
}

func TestWhatIsNoRuntimeIsExplained(t *testing.T) {
	shell := ready(t, exec.CommandContext(t.Context(), "sh", "-c", "echo; exec sleep 60"))
	for pid, want := range map[int]string{shell.Process.Pid: "neither a Go program nor a JVM", 1 << 30: "no such process"} {
		// Between two programs, a process has nothing mapped for a moment.
		if _, err := Open(pid); err == nil || !strings.Contains(err.Error(), want) && !strings.Contains(err.Error(), "has ended") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
