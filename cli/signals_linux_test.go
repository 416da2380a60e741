package cli

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/measure/host"
)

// slowSweep has forks that are slow for their arrival rate, not for any work.
const slowSweep = `
workloads: {name: w, requests: 20, rate: 100/s, objects: {size: 64}}
heaps: [8MiB, 16MiB]
cpus: 1
forks: 3
iterations: 1
warmup: 0
`

type running struct {
	*exec.Cmd
	stderr *bufio.Scanner
}

func start(t *testing.T, dir string, args ...string) running {
	t.Helper()
	cmd := exec.Command("gcbench", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), host.LockDirVariable+"="+filepath.Join(dir, "locks"))
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	return running{cmd, bufio.NewScanner(stderr)}
}

func (r running) await(t *testing.T, text string) {
	t.Helper()
	for r.stderr.Scan() {
		if strings.Contains(r.stderr.Text(), text) {
			return
		}
	}
	t.Fatalf("gcbench ended without saying %q", text)
}

func (r running) exitCode() int {
	for r.stderr.Scan() {
	}
	_ = r.Wait()
	return r.ProcessState.ExitCode()
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// stat returns a process's state and its parent, or "" if it is gone.
func stat(pid string) (state, parent string) {
	text, _ := os.ReadFile("/proc/" + pid + "/stat")
	if fields := strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:])); len(fields) > 1 {
		return fields[0], fields[1]
	}
	return "", ""
}

func (r running) awaitChild(t *testing.T) (pid string) {
	t.Helper()
	eventually(t, "a fork has started", func() bool {
		all, _ := filepath.Glob("/proc/[0-9]*")
		for _, path := range all {
			if state, parent := stat(filepath.Base(path)); parent == fmt.Sprint(r.Process.Pid) && state != "Z" {
				pid = filepath.Base(path)
			}
		}
		return pid != ""
	})
	return pid
}

func sweepDir(t *testing.T, sweep string) string {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "sweep.yaml"), sweep)
	return dir
}

func TestKillLeavesNoChild(t *testing.T) {
	t.Parallel()
	// This fork would outlast the test, and reads nothing from gcbench meanwhile.
	dir := sweepDir(t, strings.Replace(slowSweep, "100/s", "0.2/s", 1))
	run := start(t, dir, "run", "sweep.yaml")
	child := run.awaitChild(t)
	eventually(t, "the fork is in its iteration", func() bool {
		links, _ := filepath.Glob("/proc/" + child + "/fd/*")
		for _, link := range links {
			if target, _ := os.Readlink(link); strings.Contains(target, "timerfd") {
				return true
			}
		}
		return false
	})
	time.Sleep(100 * time.Millisecond)
	if err := run.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the fork has died", func() bool {
		state, _ := stat(child)
		return state == "" || state == "Z"
	})
}

func TestAStoppedRunResumesWithNoForkLostOrDoubled(t *testing.T) {
	t.Parallel()
	dir := sweepDir(t, slowSweep)
	run := start(t, dir, "run", "sweep.yaml", "--out", "out")
	run.await(t, "[1/6]")
	_ = run.Process.Signal(syscall.SIGKILL)
	run.exitCode()
	kept := readFile(t, filepath.Join(dir, "out", "journal.jsonl"))
	writeFile(t, filepath.Join(dir, "out", "journal.jsonl"), kept+`{"format_version":1,"workl`)

	run = start(t, dir, "run", "sweep.yaml", "--out", "out", "--resume")
	run.await(t, "torn")
	run.await(t, "/6]")
	_ = run.Process.Signal(syscall.SIGINT)
	if code := run.exitCode(); code != 130 || !strings.Contains(readFile(t, filepath.Join(dir, "out", "report.md")), "incomplete") {
		t.Errorf("Ctrl-C gave exit code %d, or a report that does not say that it is incomplete", code)
	}

	if code := start(t, dir, "run", "sweep.yaml", "--out", "out", "--resume").exitCode(); code != 0 {
		t.Fatalf("the last resume gave exit code %d", code)
	}
	journal := readFile(t, filepath.Join(dir, "out", "journal.jsonl"))
	if !strings.HasPrefix(journal, kept) || strings.Count(journal, "\n") != 6 || strings.Count(journal, `"status":"ok"`) != 6 {
		t.Errorf("the journal is not the six forks, starting with those from before the kill:\n%s", journal)
	}
	for _, row := range rowsOf(t, filepath.Join(dir, "out", "summary.csv")) {
		if row["forks"] != "3" {
			t.Errorf("the cell at %s has %s forks", row["heap"], row["forks"])
		}
	}
}

func TestASecondRunWaitsForTheCPUsAndSaysForWhom(t *testing.T) {
	t.Parallel()
	dir := sweepDir(t, strings.Replace(slowSweep, "100/s", "0.2/s", 1))
	first := start(t, dir, "run", "sweep.yaml", "--out", "first")
	first.awaitChild(t)
	start(t, dir, "run", "sweep.yaml", "--out", "second").await(t, fmt.Sprintf("which process %d (gcbench, running sweep) is using", first.Process.Pid))
	start(t, dir, "run", "sweep.yaml", "--out", "first", "--resume").await(t, "another gcbench is writing to this run")
}

func TestASuspendedRunRepeatsTheForkThatTimedOut(t *testing.T) {
	t.Parallel()
	dir := sweepDir(t, "workloads: {name: w, requests: 5, rate: 20/s, objects: {size: 64}}\nheaps: 8MiB\nforks: 1\nwarmup: 2\niterations: 2\ntimeout: 4s\n")
	run := start(t, dir, "run", "sweep.yaml", "--out", "out")
	run.awaitChild(t)
	_ = run.Process.Signal(syscall.SIGSTOP)
	time.Sleep(4100 * time.Millisecond)
	_ = run.Process.Signal(syscall.SIGCONT)
	if code := run.exitCode(); code != 0 || rowsOf(t, filepath.Join(dir, "out", "summary.csv"))[0]["status"] != "ok" {
		t.Errorf("exit code %d, or a cell that is not ok", code)
	}
}

func TestASuspendedForkRunsAgain(t *testing.T) {
	t.Parallel()
	const slow = "workloads: {name: w, requests: 20, rate: 20/s, objects: {size: 64}}\n"
	const own = "workloads: {name: w, runtime: go, command: [sh, app.sh]}\n"
	// It stops in its first fork, which is the first run to have a heap.
	const app = "[ -e tried -o -z \"$GOMEMLIMIT\" ] && exit; touch tried; (until grep -q stopped /proc/$$/status; do sleep 0.01; done; kill -CONT $$) & kill -STOP $$; sleep 0.3\n"
	for name, workload := range map[string]string{"gcbench": slow, "driver": slow, "command": own} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := sweepDir(t, workload+"heaps: 8MiB\ncpus: 1\nforks: 1\nwarmup: 0\niterations: 1\n")
			writeFile(t, filepath.Join(dir, "app.sh"), app)
			run := start(t, dir, "run", "sweep.yaml", "--out", "out")
			if workload == slow {
				run.await(t, "writing to")
				pid := run.awaitChild(t)
				if name == "gcbench" {
					pid = strconv.Itoa(run.Process.Pid)
				}
				number, _ := strconv.Atoi(pid)
				_ = syscall.Kill(number, syscall.SIGSTOP)
				eventually(t, "it has stopped", func() bool {
					state, _ := stat(pid)
					return state == "T"
				})
				_ = syscall.Kill(number, syscall.SIGCONT)
			}
			run.await(t, "was suspended during w go 8MiB cpus=1, which runs again")
			if code := run.exitCode(); code != 0 || strings.Count(readFile(t, filepath.Join(dir, "out", "journal.jsonl")), "\n") != 1 {
				t.Errorf("exit code %d, or a journal of other than one fork", code)
			}
		})
	}
}

func TestAClosedPipeDoesNotCostTheReport(t *testing.T) {
	t.Parallel()
	dir := sweepDir(t, slowSweep)
	cmd := exec.Command("sh", "-c", "gcbench run sweep.yaml --out out 2>&1 | true")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), host.LockDirVariable+"="+t.TempDir())
	if err := cmd.Run(); err != nil || !strings.Contains(readFile(t, filepath.Join(dir, "out", "report.md")), "6 forks") {
		t.Errorf("the report is not of the whole run (error: %v)", err)
	}
}
