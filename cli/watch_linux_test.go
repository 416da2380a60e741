package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestARunningProcessIsDiagnosedAndFitted(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "planted")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", path, "../examples/diagnose").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	program := exec.CommandContext(t.Context(), path, "-for", "1m", "-entries", "50000", "cache")
	program.Env = []string{"GOGC=50", "TOKEN=secret"}
	if err := program.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = program.Process.Kill(), program.Wait() }()
	// Its runtime must have started.
	eventually(t, "the program allocates", func() bool {
		threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", program.Process.Pid))
		return len(threads) > 3
	})
	watch := func(args ...string) (code int, output string) {
		var all strings.Builder
		code = execute(t.Context(), append(args, "--pid", strconv.Itoa(program.Process.Pid), "--interval", "2s"), nil, &all, &all)
		return code, all.String()
	}
	code, output := watch("diagnose")
	for _, want := range []string{`cycles +[1-9][\d,]* +measured`, `GOGC=50 +\(today\)`, `GOGC=400 `, `-- planted ARGS`} {
		if code != 0 || !regexp.MustCompile(want).MatchString(output) || strings.Contains(output, "secret") {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
	if code, output := watch("fit", "--no-run", "--out", filepath.Join(dir, "w.yaml")); code != 0 || !strings.Contains(output, "a heap of gogc=50") {
		t.Error(output)
	}
	time.AfterFunc(time.Second, func() { _ = program.Process.Kill() })
	if _, output := watch("diagnose"); !strings.Contains(output, "ended") {
		t.Error(output)
	}
}
