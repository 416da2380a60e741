package gclog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func wantSameEvents(t failer, clean, handed string) Summary {
	t.Helper()
	want, _ := readText(t, clean)
	got, summary := readText(t, handed)
	if diff := cmp.Diff(brief(want), brief(got)); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
	return summary
}

func TestAStretchThatComesAgainCountsOnce(t *testing.T) {
	logs := fixtures(t)
	rapid.Check(t, func(t *rapid.T) {
		log := logs[rapid.SampledFrom([]string{"go1.26.log", "jdk25-g1.log"}).Draw(t, "log")]
		lines := slices.Collect(strings.Lines(log))
		var starts []int
		for i, line := range lines {
			if strings.Contains(line, "] GC(") && strings.Contains(line, " Pause ") || strings.HasPrefix(line, "gc ") && !strings.HasPrefix(line, "gc 1 ") {
				starts = append(starts, i)
			}
		}
		first := rapid.IntRange(0, len(starts)-5).Draw(t, "first")
		from, to := starts[first], starts[rapid.IntRange(first+4, len(starts)-1).Draw(t, "last")]
		if uptime := regexp.MustCompile(`\[[\d.]+s\]`).FindString(lines[from]); uptime != "" && strings.Contains(lines[to-1], uptime) {
			t.Skip("a stretch within one millisecond does not go back")
		}
		if summary := wantSameEvents(t, log, strings.Join(slices.Concat(lines[:to], lines[from:]), "")); summary.Repeats == 0 {
			t.Fatalf("no repeat was counted")
		}
	})
}

func TestEventsThatLostTheirNewlinesAllCount(t *testing.T) {
	for _, name := range []string{"go1.26.log", "jdk25-g1.log"} {
		log := fixtures(t)[name]
		for _, gap := range []string{" ", "\t"} {
			wantSameEvents(t, log, strings.ReplaceAll(log, "\n", gap))
		}
	}
}

func TestNewestFirstShowsInTwoEventsAndBehindMuchOtherOutput(t *testing.T) {
	const first, second, third = "[1.000s] GC(1) Pause Young 3M->1M(9M) 1ms\n", "[2.000s] GC(2) Pause Young 3M->1M(9M) 2ms\n", "[3.000s] GC(3) Pause Young 3M->1M(9M) 3ms\n"
	wantSameEvents(t, first+second, second+first)
	wantSameEvents(t, first+second+third, strings.Repeat("served a request\n", 30_000)+third+second+first)
}

func TestEachLineOfOpenJ9CountsOnce(t *testing.T) {
	const start, end = `<exclusive-start id="2" timestamp="2024-03-01T10:00:01.000" />` + "\n", `<exclusive-end id="9" timestamp="2024-03-01T10:00:01.012" durationms="12.000" />` + "\n"
	wantSameEvents(t, start+end, start+start+end+end)
}

func TestConcurrentCollectorsGiveWhatMarkingFound(t *testing.T) {
	checkCases(t, []formatCase{
		{"a major cycle of ZGC adds its generations", `GC(4) Major Collection (Proactive)
GC(4) Y:      Live:         -                 7M (11%)           7M (11%)           7M (11%)
GC(4) O:      Live:         -                14M (22%)          14M (22%)          14M (22%)
GC(4) Major Collection (Proactive) 52M(81%)->46M(72%) 0.012s
GC(5) Minor Collection (Allocation Rate) 52M(81%)->
GC(6) Major Collection (Proactive) Aborted`, []string{"cycle Major Collection (Proactive) 12ms 53248K->47104K live 21504K", "unread line 5"}},
		{"Shenandoah's garbage is taken from its heap", `GC(9) Collectable Garbage: 30720K (100%), Immediate: 0B (0%), CSet: 30720K (100%)
GC(9) Concurrent cleanup 50M->50M(96M) 1ms
GC(9) Concurrent cleanup 60M->36M(96M) 1ms
GC(10) Collectable Garbage: 100K (3%), Immediate: 0B (0%), CSet: 100K (3%)
GC(10) Concurrent cleanup 50M->50M(96M) 1ms`, []string{
			"concurrent cleanup 1ms 51200K->51200K live 20480K", "concurrent cleanup 1ms 61440K->36864K", "concurrent cleanup 1ms 51200K->51200K",
		}},
	})
}

func TestAPauseInATableKeepsItsLength(t *testing.T) {
	const pause = "[1.000s][info][gc] GC(1) Pause Young 3M->1M(9M) 1ms"
	wantSameEvents(t, pause, "EVENTS\t7\t"+pause+"\t1709287201000")
	wantSameEvents(t, pause, "| 10:00 | "+pause+"  | web |")
	events, _ := readText(t, "| 10:00 | "+pause+" |\n| 10:01 | [61.000s][info][gc] GC(2) Pause Young 3M->1M(9M) 1ms |")
	if processes := len(durations(events, Begin)); processes != 1 {
		t.Errorf("two times made %d processes", processes)
	}
}

func TestABriefOverlapOfJDK8CountsOnce(t *testing.T) {
	var lines []string
	for i := range 8 {
		lines = append(lines, fmt.Sprintf("60.%d00: [GC (Allocation Failure) 900K->100K(2000K), 0.0010000 secs]\n", i))
	}
	wantSameEvents(t, strings.Join(lines, ""), strings.Join(slices.Concat(lines[:7], lines[1:]), ""))
}

func TestAnAddressNamesAWriter(t *testing.T) {
	events, _ := readText(t, "10.0.0.1 | [1.000s][info][gc] GC(1) Pause Young 3M->1M(9M) 1ms\n10.0.0.2 | [1.300s][info][gc] GC(1) Pause Young 3M->1M(9M) 2ms")
	if processes := len(durations(events, Begin)); processes != 2 {
		t.Errorf("two addresses made %d processes", processes)
	}
}

func TestLikePausesWithinAMillisecondAreNoRepeats(t *testing.T) {
	events, _ := readText(t, `[1.000s][info][gc,phases] GC(1) Pause Mark Start 0.010ms
[1.000s][info][gc,phases] GC(1) Pause Mark End 0.005ms
[1.000s][info][gc,phases] GC(1) Pause Relocate Start 0.010ms`)
	if got := durations(events, Pause); len(got) != 3 {
		t.Errorf("got %v", got)
	}
}

func TestAnyPrefixThatNamesAWriterTellsProcessesApart(t *testing.T) {
	logs := fixtures(t)
	rapid.Check(t, func(t *rapid.T) {
		log := logs[rapid.SampledFrom([]string{"go1.26.log", "jdk25-g1.log"}).Draw(t, "log")]
		format := rapid.SampledFrom([]string{
			"web-%s app ", "pods/%s.log:", `2024-03-01T10:00:01Z {app="web", pod="%s"} `, "2024-03-01T10:00:01.123000+00:00 ecs/web/%s ", "Mar  1 10:00:01 app[web.%s]: ",
		}).Draw(t, "prefix")
		lines := slices.Collect(strings.Lines(log))
		// The second process is a third of the log behind the first.
		var mixed []string
		for i := range len(lines) + len(lines)/3 {
			if i < len(lines) {
				mixed = append(mixed, fmt.Sprintf(format, "a")+lines[i])
			}
			if j := i - len(lines)/3; j >= 0 {
				mixed = append(mixed, fmt.Sprintf(format, "b")+lines[j])
			}
		}
		if rapid.Bool().Draw(t, "newest first") {
			slices.Reverse(mixed)
		}
		if summary := wantSameEvents(t, log+log, strings.Join(mixed, "")); summary.Switches > 0 {
			t.Fatalf("got %+v", summary)
		}
	})
}

func TestShortRunsInTurnAreNotSortedByTheirWords(t *testing.T) {
	var log string
	for run := range 5 {
		for id := range 2 {
			log += fmt.Sprintf("web [0.%d%d0s][info][gc] GC(%[1]d) Pause Young 3M->1M(9M) 1ms\n", id*5, run)
		}
	}
	if events, _ := readText(t, log); len(durations(events, Begin)) != 5 {
		t.Errorf("got %q", brief(events))
	}
}
