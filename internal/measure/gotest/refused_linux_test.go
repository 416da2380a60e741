package gotest

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/keeper"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

func TestMain(m *testing.M) {
	if os.Getenv(child.RoleVariable) == keeper.Role {
		keeper.Main()
	}
	os.Exit(m.Run())
}

// inContainer runs the test again in a process that is refused perf_event_open as Docker refuses it.
// It reports whether this is that process.
func inContainer(t *testing.T) bool {
	t.Helper()
	const variable = "GOTEST_TEST_CONTAINED"
	if os.Getenv(variable) == "" {
		cmd := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), variable+"=1")
		out, err := cmd.CombinedOutput()
		t.Logf("%s", out)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(out), "--- SKIP") {
			t.SkipNow()
		}
		return false
	}
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the call's number
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_PERF_EVENT_OPEN, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		t.Skip(err)
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program))); errno != 0 {
		t.Skip(errno)
	}
	return true
}

const twinBenchmarks = `package twins

import "testing"

type node struct{ left, right *node }

func tree(depth int) *node {
	if depth == 0 {
		return nil
	}
	return &node{tree(depth - 1), tree(depth - 1)}
}

var kept, sink = tree(16), tree(0)
var sum uint64

func BenchmarkPlain(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = tree(10)
	}
}

func BenchmarkAfterSetUp(b *testing.B) {
	for i := 0; i < 80_000*b.N; i++ {
		sum = sum*6364136223846793005 + 1
	}
	b.ResetTimer()
	BenchmarkPlain(b)
}
`

func TestWithNoSamplerASetUpLeavesTheShareAlone(t *testing.T) {
	if !inContainer(t) {
		return
	}
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module twins\n\ngo 1.21\n", "twins_test.go": twinBenchmarks} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	binary, err := Package{Spec: command.Spec{Dir: dir}, Path: ".", Toolchain: target.Toolchain{Path: "go"}}.Build(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	machine := host.Probe()
	fork := target.Fork{CPUs: 1, Pin: machine.Choose(1, machine.Allowed), Timeout: time.Minute, Operations: 8000, Schedule: target.Schedule{Measured: 1}}
	shareOf := func(name string) float64 {
		r, err := (&Benchmark{binary, name}).Run(t.Context(), target.Settings{}, fork)
		if err != nil || r.GCCPUSource != record.FromLibrary {
			t.Fatalf("%s: %+v (error: %v)", name, r, err)
		}
		for _, w := range r.Warnings {
			if w.Code == "no_sampler" && strings.Contains(w.Message, "paranoid") {
				t.Errorf("a setting is blamed for a filter's refusal: %s", w.Message)
			}
		}
		return r.Sum(record.GCCPU) / r.Sum(record.ProcessCPU)
	}
	plain := shareOf("BenchmarkPlain")
	afterSetUp := shareOf("BenchmarkAfterSetUp")
	t.Logf("the share is %.3f, and after a set-up %.3f", plain, afterSetUp)
	// Counting the set-up would take off over half.
	if !(math.Abs(afterSetUp/plain-1) < 0.35) {
		t.Error("the two differ")
	}
}
