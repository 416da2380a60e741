package command

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/keeper"
	"github.com/gcbench/gcbench/internal/measure/marks"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// The test's own executable is the Go program under test, when this variable is set.
const subjectVariable = "COMMAND_TEST_SUBJECT"

func TestMain(m *testing.M) {
	if os.Getenv(child.RoleVariable) == keeper.Role {
		keeper.Main()
	}
	if os.Getenv(subjectVariable) != "" {
		act(os.Args[1], os.Args[2:])
		os.Exit(0)
	}
	os.Exit(m.Run())
}

type node struct{ next *node }

var (
	kept *node
	sink uint64
)

// collect runs that many cycles over 4 MiB of pointers.
func collect(cycles int) {
	if kept == nil {
		for range 1 << 19 {
			kept = &node{kept}
		}
	}
	for range cycles {
		runtime.GC()
	}
}

func compute() {
	for range 40_000_000 {
		sink = sink*6364136223846793005 + 1
	}
}

func act(what string, args []string) {
	switch what {
	case "collect":
		fmt.Println("out", args, os.Getenv("GOGC"), os.Getenv("GOMEMLIMIT"), os.Getenv("GOMAXPROCS"), os.Getenv("OTHER"))
		fmt.Fprintln(os.Stderr, "err")
		collect(12)
	case "percent":
		percent, _ := strconv.Atoi(args[0])
		debug.SetGCPercent(percent)
		collect(4)
	case "compute":
		compute()
	case "lines":
		collect(0)
		for cycles := 1; cycles <= 3; cycles++ {
			fmt.Fprintln(os.Stderr, "begin")
			collect(cycles)
			fmt.Fprint(os.Stderr, "end\r\n")
			collect(1) // outside any iteration
		}
	case "marks":
		for i := range int64(3) {
			m := marks.Mark{StartNs: host.MonotonicNs(), ProcessCPUNs: 1e9, GCCPUNs: (i + 1) * 1e8, Cycles: 7, AllocBytes: 99}
			m.EndNs = m.StartNs + 1
			_ = marks.Append(os.Getenv(marks.Variable), m)
		}
	case "fail":
		for i := range 100 {
			fmt.Fprintln(os.Stderr, "line", i)
		}
		os.Exit(7)
	case "hang":
		fmt.Fprintln(os.Stderr, "waiting")
		if len(args) > 0 {
			_ = os.WriteFile(args[0], []byte(strconv.Itoa(os.Getpid())), 0o666)
		}
		time.Sleep(time.Hour)
	case "stray":
		_ = exec.Command("setsid", os.Args[0], "hang", args[0]).Start()
		readPID(args[0])
		if len(args) > 1 {
			time.Sleep(time.Hour)
		}
	case "gcbench":
		p := &Program{Spec: Spec{Args: append([]string{os.Args[0], "stray"}, args...), Runtime: Go}}
		_, _ = p.Run(context.Background(), target.Settings{}, target.Fork{Timeout: time.Hour})
	case "touch":
		file, _ := os.OpenFile("steps", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
		fmt.Fprint(file, args[0])
	case "serve":
		serve(args[0], len(args) > 1)
	case "load":
		compute() // which must not count
		conn, err := net.Dial("tcp", args[0])
		if err == nil {
			fmt.Fprintln(conn, "work")
			_, err = conn.Read(make([]byte, 1))
		}
		if err != nil {
			os.Exit(1)
		}
		fmt.Println("p99 9ms\np99 2.5ms\n1,200 requests")
	}
}

func serve(address string, dies bool) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		panic(err)
	}
	fmt.Println("listening")
	for {
		conn, _ := listener.Accept()
		if n, _ := conn.Read(make([]byte, 8)); n > 0 {
			if dies {
				panic("the cache is corrupt")
			}
			runtime.GC()
			runtime.GC()
			time.Sleep(20 * time.Millisecond) // for the trace to arrive
			fmt.Fprintln(conn)
		}
		_ = conn.Close()
	}
}

func readPID(path string) int {
	for {
		text, _ := os.ReadFile(path)
		if pid, err := strconv.Atoi(string(text)); err == nil {
			return pid
		}
		time.Sleep(time.Millisecond)
	}
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	return err == nil && process.Signal(syscall.Signal(0)) == nil
}

func self(args ...string) []string {
	path, _ := os.Executable()
	return append([]string{path}, args...)
}

func subject(args ...string) Spec {
	return Spec{Args: self(args...), Env: []string{subjectVariable + "=1"}}
}

func needLinux(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("it needs setsid")
	}
	if runtime.GOOS != "linux" {
		t.Skip("it needs /proc")
	}
}

func identify(t *testing.T, spec Spec) *Program {
	t.Helper()
	needLinux(t)
	p, err := Identify(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func newFork(t *testing.T) target.Fork {
	machine := host.Probe()
	return target.Fork{
		CPUs: 1, Pin: machine.Choose(1, machine.Allowed), Timeout: time.Minute, Dir: t.TempDir(), Stem: "f",
		Schedule: target.Schedule{Warmup: 1, Measured: 2},
	}
}

func run(t *testing.T, p *Program, settings target.Settings, fork target.Fork, want record.Status) Result {
	t.Helper()
	r, err := p.Run(t.Context(), settings, fork)
	if err != nil || r.Status != want {
		t.Fatalf("got %s (%s), %v; want %s", r.Status, r.Reason, err, want)
	}
	return r
}

func warned(r Result, code string) bool {
	for _, w := range r.Warnings {
		if w.Code == code {
			return true
		}
	}
	return false
}
