package cli

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/base/fault"
)

const (
	logFixtures = "../internal/logs/gclog/testdata/"
	publicLogs  = "../../shared/gclogs"
)

func runLogCommand(t *testing.T, stdin string, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	code = execute(t.Context(), append([]string{"log"}, args...), strings.NewReader(stdin), &out, &errs)
	return code, out.String(), errs.String()
}

func TestLogWritesEachFormat(t *testing.T) {
	for format, want := range map[string]string{
		"text": "Safepoints stopped this JVM for", "JSON": `"format_version": 1`, "csv": "\n1,safepoint,1,", "html": "<!DOCTYPE html>",
	} {
		code, stdout, stderr := runLogCommand(t, "", logFixtures+"jdk25-serial-*.log", "--format", format, "--target", "50ms")
		if code != fault.ExitDone || stderr != "" || !strings.Contains(stdout, want) {
			t.Errorf("%s: exit %d, no %q in:\n%s%s", format, code, want, stdout, stderr)
		}
	}
}

func TestLogReadsStandardInputAndWarnsApart(t *testing.T) {
	code, stdout, stderr := runLogCommand(t, "GC(0) Pause Remark 1.5ms\nGC(1) Pause Young 9M->1M(9M) 2.", "--format", "json")
	if code != fault.ExitDone || !json.Valid([]byte(stdout)) || !strings.Contains(stdout, `"total_ms": 1.5,`) || !strings.Contains(stderr, "standard input:2") {
		t.Errorf("exit %d:\n%s%s", code, stdout, stderr)
	}
}

func TestLogRefusesBadInput(t *testing.T) {
	log := logFixtures + "go1.26.log"
	for want, args := range map[string][]string{
		"-Xlog:gc*":                {"-", "--format", "csv"},
		"absent.log: ":             {"absent.log"},
		"not one of text":          {log, "--format", "xml"},
		"--target: \"50\" is not":  {log, "--target", "50"},
		"--target: 0s is not":      {log, "--target", "0s"},
		"--since: \"noon\" is":     {log, "--since", "noon"},
		"2s is not before --until": {log, "--since", "2s", "--until", "1s"},
	} {
		code, stdout, stderr := runLogCommand(t, "hello\n", args...)
		if code != fault.ExitBadInput || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%q: exit %d, no %q in:\n%s%s", args, code, want, stdout, stderr)
		}
	}
}

func TestLogEndsAtAnInterruptWhileItsInputIsSilent(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	silent, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	go func() {
		_, _ = io.WriteString(writer, "x") // returns once the command is reading
		interrupt()
	}()
	if code := execute(ctx, []string{"log"}, silent, io.Discard, io.Discard); code != fault.ExitInterrupted {
		t.Errorf("exit %d", code)
	}
}

func TestLogGivesTheTotalsOfPublicLogs(t *testing.T) {
	file, err := os.Open(filepath.Join(publicLogs, "EXPECTED.tsv"))
	if err != nil {
		t.Skip("the public logs are not here:", err)
	}
	defer func() { _ = file.Close() }()
	table := csv.NewReader(file)
	table.Comma = '\t'
	rows, err := table.ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatal("no rows:", err)
	}
	for _, row := range rows[1:] {
		args := []string{"--format", "json"}
		for name := range strings.FieldsSeq(row[0]) {
			args = append(args, filepath.Join(publicLogs, name))
		}
		_, stdout, _ := runLogCommand(t, "", args...)
		value := json.RawMessage(stdout)
		for key := range strings.SplitSeq(row[1], ".") {
			var object map[string]json.RawMessage
			if err := json.Unmarshal(value, &object); err != nil {
				t.Fatalf("%s: %v", row[0], err)
			}
			if object != nil {
				value = object[key]
			}
		}
		want := row[2]
		if number, err := strconv.ParseFloat(want, 64); err == nil {
			want = strconv.FormatFloat(number, 'f', -1, 64)
		}
		if string(value) != want {
			t.Errorf("%s: %s is %s, want %s", row[0], row[1], value, want)
		}
	}
}
