package gclog

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// failer is what a test and a property's run share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func readInputs(t failer, inputs ...Input) ([]Event, Summary) {
	t.Helper()
	var events []Event
	summary, err := Read(context.Background(), inputs, func(e *Event) { events = append(events, *e) })
	if err != nil {
		t.Fatalf("%v", err)
	}
	return events, summary
}

func input(name, text string) Input { return Input{Name: name, Reader: strings.NewReader(text)} }

func readText(t failer, text string) ([]Event, Summary) {
	t.Helper()
	return readInputs(t, input("gc.log", text))
}

// fixtures returns the logs of real runtimes, by file name.
func fixtures(t testing.TB) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.log")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	logs := map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		logs[filepath.Base(path)] = string(content)
	}
	return logs
}

// brief writes what a line's reader is answerable for, one event to a string.
func brief(events []Event) []string {
	var all []string
	for _, e := range events {
		if e.Kind == Begin || e.Kind == End {
			continue
		}
		if e.Kind == Unread {
			all = append(all, fmt.Sprint("unread line ", e.Line))
			continue
		}
		text := strings.TrimSpace(e.Kind.String() + " " + e.Name)
		add := func(present bool, format string, args ...any) {
			if present {
				text += fmt.Sprintf(format, args...)
			}
		}
		add(e.Generation != "", " %s", e.Generation)
		add(e.Cause != "", " (%s)", e.Cause)
		add(e.Failure != "", " !%s", e.Failure)
		add(e.Nested, " nested")
		add(e.Duration.Known, " %v", e.Duration.Value)
		add(e.At.HasUptime, " @%v", e.At.Uptime)
		add(e.ToSafepoint.Known, " reach %v", e.ToSafepoint.Value)
		add(e.User.Known, " cpu %v", e.User.Value+e.Sys.Value)
		add(e.Heap.AfterBytes.Known, " %dK->%dK", e.Heap.BeforeBytes.Value/kiB, e.Heap.AfterBytes.Value/kiB)
		add(e.Heap.LiveBytes.Known, " live %dK", e.Heap.LiveBytes.Value/kiB)
		add(e.Threads != nil, " %q", e.Threads)
		if e.Trace != nil {
			add(true, " on Ps %v+%v/%v/%v", e.Trace.Pause, e.Trace.Assist, e.Trace.Background, e.Trace.Idle)
		}
		if e.Totals != nil {
			add(true, " %v of %v", e.Totals.GC, e.Totals.Process)
		}
		all = append(all, text)
	}
	return all
}

func durations(events []Event, kind Kind) []time.Duration {
	var all []time.Duration
	for _, e := range events {
		if e.Kind == kind {
			all = append(all, e.Duration.Value)
		}
	}
	return all
}
