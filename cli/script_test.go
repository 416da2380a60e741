package cli

import (
	"encoding/csv"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/runner"
)

func TestMain(m *testing.M) {
	if os.Getenv(child.RoleVariable) != "" {
		registerFaulty()
	}
	runner.Init()
	testscript.Main(m, map[string]func(){"gcbench": Main, "gcbench-faulty": func() {
		registerFaulty()
		Main()
	}})
}

// TestScripts runs gcbench as a user would, from the scripts in testdata/script.
func TestScripts(t *testing.T) {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			// Locks of their own let scripts run side by side, and beside a real sweep.
			env.Setenv(host.LockDirVariable, filepath.Join(env.WorkDir, ".locks"))
			env.Setenv("XDG_CACHE_HOME", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
			env.Setenv("ROOT", root)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "columns": printColumns, "lines": printLines},
	})
}

// exits CODE COMMAND ARGS... runs a command and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// columns FILE NAME... prints those columns of a CSV file, with | between them.
func printColumns(ts *testscript.TestScript, _ bool, args []string) {
	for _, row := range readCSV(ts.Check, ts.MkAbs(args[0])) {
		var fields []string
		for _, name := range args[1:] {
			field, found := row[name]
			if !found {
				ts.Fatalf("%s has no column %s", args[0], name)
			}
			fields = append(fields, field)
		}
		_, err := ts.Stdout().Write([]byte(strings.Join(fields, "|") + "\n"))
		ts.Check(err)
	}
}

// lines FILE TEXT prints the lines of a file that hold the text.
func printLines(ts *testscript.TestScript, _ bool, args []string) {
	for line := range strings.Lines(ts.ReadFile(args[0])) {
		if strings.Contains(line, args[1]) {
			_, err := ts.Stdout().Write([]byte(line))
			ts.Check(err)
		}
	}
}

func readCSV(check func(error), path string) []map[string]string {
	file, err := os.Open(path)
	check(err)
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	check(err)
	var rows []map[string]string
	for _, fields := range records[1:] {
		row := map[string]string{}
		for i, name := range slices.All(records[0]) {
			row[name] = fields[i]
		}
		rows = append(rows, row)
	}
	return rows
}
