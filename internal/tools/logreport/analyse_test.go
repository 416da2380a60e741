package logreport

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/analyze/mmu"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

const ms = Millis(time.Millisecond)

func safepointLine(end time.Duration, operation string, reaching, total time.Duration) string {
	return fmt.Sprintf("[%dns][info][safepoint] Safepoint %q, Reaching safepoint: %d ns, Total: %d ns\n", end, operation, reaching, total)
}

func TestStoppedTimeIsSplitAndCountedOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		micros := func(label string, most int) time.Duration {
			return time.Duration(rapid.IntRange(1, most).Draw(t, label)) * time.Microsecond
		}
		var log strings.Builder
		log.WriteString("[0ns][info][gc] Using G1\n")
		var now, gc, other, reaching time.Duration
		var stops []mmu.Stop
		for id := range rapid.IntRange(1, 40).Draw(t, "stops") {
			start, reach, work := now+micros("gap", 500_000), micros("reach", 50_000), micros("work", 50_000)
			now = start + reach + work
			operation := "ThreadDump"
			if rapid.Bool().Draw(t, "gc") {
				operation, gc = "G1CollectForAllocation", gc+work
				fmt.Fprintf(&log, "[%dns][info][gc] GC(%d) Pause Young (Normal) 9M->1M(9M) %.3fms\n", now, id, work.Seconds()*1000)
			} else {
				other += work
			}
			reaching += reach
			stops = append(stops, mmu.Stop{Start: start, End: now})
			log.WriteString(safepointLine(now, operation, reach, reach+work))
		}
		target := micros("target", 100_000)
		r := analyse(t, log.String(), Options{Target: target})
		s := r.Stopped
		if s.GC != Millis(gc) || *s.Other != Millis(other) || *s.ToSafepoint != Millis(reaching) || s.Totals != r.Safepoints.Totals {
			t.Fatalf("got %+v, want GC %v, other %v, to safepoint %v", s, gc, other, reaching)
		}
		if *r.Span != Seconds(now) || !slices.Equal(r.MMU, lowest(nil, mmu.Curve(stops, now, mmuWindows))) {
			t.Fatalf("span %v or utilisation %v is not that of the stops", *r.Span, r.MMU)
		}
		over := slices.DeleteFunc(stops, func(s mmu.Stop) bool { return s.End-s.Start <= target })
		if !slices.EqualFunc(over, r.Target.Stops, func(a mmu.Stop, b Stop) bool { return a.Start == time.Duration(*b.Uptime) }) {
			t.Fatalf("over the target: got %v, want %v", r.Target.Stops, over)
		}
	})
}

func TestFixturesAddUp(t *testing.T) {
	paths, _ := filepath.Glob(fixture("*"))
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		r := analyseInput(t, gclog.Input{Name: path}, Options{})
		want := r.Pauses.Totals
		if r.Safepoints != nil {
			want = r.Safepoints.Totals
		}
		if r.Stopped.Totals != want || len(r.Warnings) > 0 || sum(r.Pauses.ByName) != r.Pauses.Totals {
			t.Errorf("%s: stopped %+v, want %+v; warnings %q", path, r.Stopped.Totals, want, r.Warnings)
		}
	}
}

func TestASlowSafepointIsExplained(t *testing.T) {
	for _, name := range []string{"jdk8-serial-timeout", "jdk25-serial-timeout"} {
		r := analyseInput(t, gclog.Input{Name: fixture(name)}, Options{Target: 50 * time.Millisecond})
		if !strings.Contains(r.finding("hidden_stops"), "Waiting for threads") || r.Target.Count != 4 {
			t.Fatalf("%s: findings %v, %d stops over the target", name, r.Findings, r.Target.Count)
		}
		var causes []string
		for _, stop := range r.Target.Stops {
			causes = append(causes, stop.Cause)
			if !slices.Equal(stop.Threads, []string{"spinner <1>"}) {
				t.Errorf("%s: line %d was held up by %q", name, stop.Line, stop.Threads)
			}
		}
		if !slices.Contains(causes, "ThreadDump") || !slices.Contains(causes, "Full pause (System.gc())") {
			t.Errorf("%s: causes %q", name, causes)
		}
	}
}

func TestThreadsAreFoundInJDK8sStandardOutput(t *testing.T) {
	content, err := os.ReadFile(fixture("jdk8-serial-timeout"))
	if err != nil {
		t.Fatal(err)
	}
	var gcLog, stdout strings.Builder
	for line := range strings.Lines(string(content)) {
		if strings.Contains(line, "+0000: ") {
			gcLog.WriteString(line)
		} else {
			stdout.WriteString(line)
		}
	}
	r, err := Analyse(t.Context(), []gclog.Input{
		{Name: "stdout", Reader: strings.NewReader(stdout.String())}, {Name: "gc.log", Reader: strings.NewReader(gcLog.String())},
	}, Options{})
	if err != nil || r.Stopped.Totals != r.Safepoints.Totals || r.Stopped.Count != 4 {
		t.Fatalf("error %v, report %+v", err, r)
	}
	for _, stop := range r.LongestStops {
		if stop.Operation == nil || len(stop.Threads) != 1 {
			t.Errorf("no operation or thread in %+v", stop)
		}
	}
}

func TestStatistics(t *testing.T) {
	const (
		pause   = "1.100: [GC (Allocation Failure) 9K->1K(9K), 0.0205 secs]\n"
		stopped = "1.121: Total time for which application threads were stopped: 0.121 seconds, Stopping threads took: 0.1 seconds\n" +
			"2.050: Total time for which application threads were stopped: 0.050 seconds, Stopping threads took: 0.001 seconds\n"
		rows = "1.000: GenCollectForAllocation [ 9 1 1 ] [ 100 0 100 0 20 ] 0\n2.000: RevokeBias [ 9 0 0 ] [ 0 0 1 0 49 ] 0\n"
	)
	t.Run("a late batch names the stops", func(t *testing.T) {
		r := analyse(t, pause+stopped+rows, Options{})
		if r.Stopped.Total != 171*ms || r.LongestStops[1].Cause != "RevokeBias" {
			t.Errorf("stopped %v in %+v", r.Stopped.Total, r.LongestStops)
		}
	})
	t.Run("they stand in for safepoint lines", func(t *testing.T) {
		r := analyse(t, pause+rows, Options{})
		if r.Safepoints.Source != "statistics" || r.Stopped.Total != 170*ms+ms/2 || r.Stopped.Count != 2 {
			t.Errorf("source %s, stopped %+v", r.Safepoints.Source, r.Stopped.Totals)
		}
	})
	t.Run("they can show more than the GC log", func(t *testing.T) {
		r := analyse(t, pause+stopped+"3.000: RevokeBias [ 9 0 0 ] [ 0 0 9000 0 0 ] 0\n", Options{})
		if !strings.Contains(r.finding("statistics_exceed_log"), "a stop of 9 s") {
			t.Errorf("findings %v", r.Findings)
		}
	})
}

func TestLogsThatCoverUnlikeTimesAreFlagged(t *testing.T) {
	const pause = "[1000000000ns][info][gc] GC(0) Pause Remark 20ms\n"
	safepoint := safepointLine(time.Second, "G1PauseRemark", 0, 21*time.Millisecond)
	another := func(id int) string { return strings.Replace(pause, "GC(0)", fmt.Sprintf("GC(%d)", id), 1) }
	for want, log := range map[string]string{
		"No pause line explains 1 safepoint":  pause + safepoint + safepointLine(2*time.Second, "G1PauseRemark", 0, 21*time.Millisecond),
		"No safepoint line covers 3 pauses":   pause + safepoint + another(1) + another(2) + another(3),
		"The statistics list 4 safepoints (4": pause + safepoint + strings.Repeat("2.000: RevokeBias [ 9 0 0 ] [ 0 0 1 0 0 ] 0\n", 4),
	} {
		if got := analyse(t, log, Options{}).Warnings; len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("warnings %q, want %q", got, want)
		}
	}
}

func TestPercentiles(t *testing.T) {
	for _, n := range []int{1000, 2 * maxExact} {
		var counted tally
		counted.logged = true
		for i := range n {
			counted.add("", time.Duration(n-i)*time.Microsecond)
		}
		d := counted.distribution()
		for share, got := range map[float64]*Millis{0.5: d.P50, 0.9: d.P90, 0.99: d.P99, 0.999: d.P999} {
			if miss := math.Abs(float64(*got)/(share*float64(n)*1000) - 1); miss > 0.008 || n <= maxExact && miss > 1e-9 {
				t.Errorf("quantile %v of %d is %v", share, n, time.Duration(*got))
			}
		}
	}
	if d := analyse(t, "GC(0) Pause Remark 1ms", Options{}).Pauses; *d.P50 != ms || d.P90 != nil {
		t.Errorf("one pause gave %+v", d)
	}
}

// goLog has a cycle each second, in a program that allocates 100 MiB/s and keeps 1 MiB/s of it.
func goLog(cycles int) string {
	var log strings.Builder
	for i := 1; i <= cycles; i++ {
		fmt.Fprintf(&log, "gc %d @%d.000s 1%%: 1+98+1 ms clock, 2+30/40/6+2 ms cpu, %d->%d->%d MB, 200 MB goal, 2 P\n", i, i, i+89, i+99, i)
	}
	return log.String()
}

func TestAllocationLiveSizeAndCPUOfGo(t *testing.T) {
	r := analyse(t, goLog(100), Options{})
	if rate, slope := r.Allocation.BytesPerSecond/(1<<20), *r.Live.BytesPerSecond/(1<<20); math.Abs(rate-100) > 1e-6 || math.Abs(slope-1) > 1e-6 {
		t.Errorf("allocates %v MiB/s and keeps %v", rate, slope)
	}
	if *r.GCCPU != Seconds(8*time.Second) || r.CPU.Basis != estimated || !strings.Contains(r.finding("hidden_cpu"), "wall time on a P") {
		t.Errorf("CPU %v, %+v", *r.GCCPU, r.CPU)
	}
	if r.finding("live_growth") == "" || r.finding("assists") == "" || r.Safepoints != nil || r.Stalls != nil {
		t.Errorf("findings %v", r.Findings)
	}
}

func TestPromotionIsNoLeak(t *testing.T) {
	var log strings.Builder
	for i := range 100 {
		fmt.Fprintf(&log, "[%d.000s] GC(%d) Pause Young (Allocation Failure) %dM->%dM(999M) 1ms\n", i+1, i, i+50, i+1)
	}
	r := analyse(t, log.String(), Options{})
	if r.Live.Source != "after_any_collection" || r.finding("live_growth") != "" || r.Allocation.BytesPerSecond != 50<<20 {
		t.Errorf("live %+v, allocation %+v, findings %v", r.Live, r.Allocation, r.Findings)
	}
}

func TestTheJVMsTableIsPreferredForAWholeProcess(t *testing.T) {
	const log = `[1.000s] GC(0) Pause Young (Normal) 9M->1M(9M) 200ms
[1.000s] GC(0) User=0.05s Sys=0.01s Real=0.20s
[9.000s] === CPU time Statistics ===
[9.000s]   Total  8.0000  100.00  0.9
[9.000s]   Garbage Collection  2.0000  25.00  0.2
[9.000s] ====`
	if r := analyse(t, log, Options{}); *r.GCCPU != Seconds(2*time.Second) || *r.CPU.ProcessShare != 0.25 || r.finding("starved_pauses") == "" {
		t.Errorf("CPU %v, findings %v", *r.GCCPU, r.Findings)
	}
	if r := analyse(t, log, Options{Since: moment(t, "0.5")}); *r.GCCPU != Seconds(60*ms) || !strings.Contains(r.CPU.Note, "lower bound") {
		t.Errorf("CPU of a part %v, %+v", *r.GCCPU, r.CPU)
	}
}

func TestWhatCannotBeKnownIsExplained(t *testing.T) {
	r := analyse(t, "GC(0) Garbage Collection (Warmup) 9M(10%)->8M(8%)", Options{})
	if r.Pauses != nil || r.GCCPU != nil || r.Span != nil || r.Allocation != nil || r.Stalls.Count != 0 {
		t.Errorf("got %+v", r)
	}
	for key, flag := range map[string]string{"pauses": "-Xlog:gc*", "safepoints": "-Xlog:safepoint", "gc_cpu_s": "-Xlog:cpu", "mmu": "uptime"} {
		if !strings.Contains(r.Unavailable[key], flag) {
			t.Errorf("%s: %q does not name %s", key, r.Unavailable[key], flag)
		}
	}
}

func TestSharedLogsGiveTotalsOnly(t *testing.T) {
	var log strings.Builder
	for i := range 20 {
		fmt.Fprintf(&log, "[%d.000s] GC(%d) Pause Young (Normal) 9M->1M(9M) 1ms\n", 100+i+i%2*5000, 50+i)
	}
	if r := analyse(t, log.String(), Options{}); r.Pauses.Count != 20 || r.Span != nil || r.MMU != nil || r.Stopped.Share != nil || len(r.Warnings) != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestSinceAndUntil(t *testing.T) {
	var log strings.Builder
	for i := range 50 {
		fmt.Fprintf(&log, "[2024-03-01T10:20:%02d.000+0200][%d.000s] GC(%d) Pause Remark 100ms\n", i+1, i+101, i+9)
	}
	for _, ends := range [][2]string{
		{"110.5", "2m0.5s"}, {"2024-03-01 10:20:10.5", "2024-03-01t10:20:20.500"}, {"2024-03-01T08:20:10.5Z", "120,5 s"},
	} {
		r := analyse(t, log.String(), Options{Since: moment(t, ends[0]), Until: moment(t, ends[1])})
		if r.Pauses.Count != 10 || *r.Span != Seconds(10*time.Second) || *r.Stopped.Share != 0.1 {
			t.Errorf("%q: %d pauses in %v", ends, r.Pauses.Count, time.Duration(*r.Span))
		}
	}
	if r := analyse(t, log.String(), Options{Since: moment(t, "110.2"), Until: moment(t, "110.4")}); r.Pauses.Count != 0 || r.WriteHTML(io.Discard) != nil {
		t.Errorf("a quiet time has %d pauses, or no page", r.Pauses.Count)
	}
	for want, c := range map[string]struct{ log, since string }{
		"outside the log":    {log.String(), "1h"},
		"lacks the clock":    {goLog(3), "2024-03-01"},
		"has no time stamps": {"GC(0) Pause Remark 1ms", "1s"},
	} {
		_, err := Analyse(t.Context(), []gclog.Input{{Name: "gc.log", Reader: strings.NewReader(c.log)}}, Options{Since: moment(t, c.since)})
		if fault.ExitCode(err) != fault.ExitBadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func TestListsAndPlotsAreBounded(t *testing.T) {
	var log strings.Builder
	const stops = 5 * maxSlots
	for i := range time.Duration(stops) {
		log.WriteString(safepointLine((i+1)*time.Second, fmt.Sprint("Op", int(i)), 0, time.Millisecond+i))
	}
	r := analyse(t, log.String(), Options{Target: time.Microsecond})
	if got := r.Target.Stops; r.Target.Count != stops || len(got) != maxListed || got[0].Duration != ms+stops-maxListed {
		t.Errorf("%d stops listed of %d, from %v", len(got), r.Target.Count, got[0].Duration)
	}
	if byName := r.Safepoints.ByName; len(byName) != maxGroups+1 || sum(byName) != r.Safepoints.Totals {
		t.Errorf("%d names that add up to %+v", len(byName), sum(byName))
	}
	longest := slices.MaxFunc(r.timeline.slots[:], func(a, b slot) int { return int(a[otherStop].value - b[otherStop].value) })
	if Millis(longest[otherStop].value) != r.Stopped.Max {
		t.Errorf("the plot's longest stop is %v, not %v", longest[otherStop].value, r.Stopped.Max)
	}
}
