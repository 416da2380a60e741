package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/runner"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestVerdicts(t *testing.T) {
	nan := math.NaN()
	for _, c := range []struct {
		family string
		result result
		want   verdict
	}{
		{"model", result{Interval: stats.Point(1)}, holds},
		{"model", result{Interval: stats.Point(2)}, fails},
		{"jvm", result{Interval: stats.Interval{Value: 1, Lo: 0.9, Hi: 1.1}}, holds},
		{"jvm", result{Interval: stats.Interval{Value: 1, Lo: 0.5, Hi: 1.1}}, holdsUnsure},
		{"jvm", result{Interval: stats.Interval{Value: 1, Lo: nan, Hi: nan}}, holdsUnsure},
		{"jvm", result{Interval: stats.Interval{Value: 2, Lo: 1, Hi: 3}}, failsUnsure},
		{"jvm", result{Interval: stats.Interval{Value: 0.5, Lo: 0.4, Hi: 0.6}}, fails},
		{"jvm", result{missing: "oom"}, fails},
		{"jvm", result{missing: "timeout"}, unknown},
	} {
		if got := about(1, "", "", func(*side) result { return c.result }).judge(&side{family: c.family}); got != c.want {
			t.Errorf("%s %+v: %v, want %v", c.family, c.result, got, c.want)
		}
	}
}

// plannedSide gives every cell of the sweeps one row, so that a check of a cell that they lack shows.
func plannedSide(t *testing.T, family string, paths ...string) *side {
	t.Helper()
	csv := "workload,collector,heap,cpus,heap_bytes,fork,iteration,wall_s,process_cpu_s,gc_cpu_s,gc_pause_cpu_s,alloc_bytes," +
		"pause_total_s,pause_max_s,time_to_safepoint_total_s,pauses_per_request,stall_total_s\n"
	s := &side{family: family, cells: map[cellKey]*summary.Cell{}}
	for _, path := range paths {
		sweep, err := runner.Load(path)
		must(t, err)
		p, err := plan.New(sweep, catalog.Kinds(), host.Machine{Host: record.Host{MemoryBytes: 8 * units.GiB}, Allowed: []int{0, 1}})
		must(t, err)
		for _, c := range p.Cells {
			name := strings.Replace(c.Collector.Name, "model/", family+"/", 1)
			csv += fmt.Sprintf("%s,%s,%s,%d,%d,0,0,1,2,0.5,0.125,1e9,0.01,0.0005,0.001,3,0\n", c.Workload, name, c.Heap, c.CPUs, c.HeapBytes)
		}
		s.manifest = &record.Manifest{Collectors: []record.Collector{{Runtime: "test"}}, Cells: []record.PlannedCell{p.Cells[0].PlannedCell}}
	}
	path := filepath.Join(t.TempDir(), "iterations.csv")
	must(t, os.WriteFile(path, []byte(csv), 0o666))
	run, err := record.Open(path)
	must(t, err)
	s.add(run)
	return s
}

func TestSweepsHaveEveryCellThatIsChecked(t *testing.T) {
	for family, last := range map[string]string{"model": "article", "jvm": "sweeps/two-cores.yaml"} {
		s := plannedSide(t, family, "sweeps/opening.yaml", "sweeps/frequent.yaml", last)
		for _, o := range observations() {
			for _, c := range o.checks {
				if r := c.of(s); r.missing != "" {
					t.Errorf("%s: %s is %s", family, c.label, r.missing)
				}
			}
		}
	}
}

func TestPageKeepsItsProseAndNeedsNoJDK(t *testing.T) {
	model := plannedSide(t, "model", "sweeps/opening.yaml", "sweeps/frequent.yaml", "article")
	path := filepath.Join(t.TempDir(), "article.md")
	must(t, os.WriteFile(path, []byte("Above\n"+"<!-- make article: begin -->"+"stale"+"<!-- make article: end -->"+"\nBelow\n"), 0o666))
	must(t, writePage(path, model, &side{family: "jvm"}))
	bytes, err := os.ReadFile(path)
	must(t, err)
	text := string(bytes)
	for _, want := range []string{"Above\n", "\nBelow\n", "can be concurrent | holds | unavailable |", "| 75.0% | unavailable |"} {
		if !strings.Contains(text, want) || strings.Contains(text, "stale") {
			t.Errorf("the page lacks %q, or kept its old figures:\n%s", want, text)
		}
	}
	must(t, os.WriteFile(path, []byte("Above\n"+"<!-- make article: begin -->"), 0o666))
	if writePage(path, model, model) == nil {
		t.Error("a page with one marker was rewritten")
	}
}
