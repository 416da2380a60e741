package gclog

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

const jstatHeader = "S0 S1 E O M CCS YGC YGCT FGC FGCT CGC CGCT GCT"

func total(all []time.Duration) (sum time.Duration) {
	for _, d := range all {
		sum += d
	}
	return sum
}

func TestJstatReadsAlikeBehindAnyPrefixAndInEitherOrder(t *testing.T) {
	prefixes := []string{"", "Jan 01 10:00:00 ", "2024-03-01 10:00:00 ", "1709287200 ", "web-1 | ", "Fri Mar  1 10:00:00 UTC 2024 "}
	rapid.Check(t, func(t *rapid.T) {
		prefix := rapid.SampledFrom(prefixes).Draw(t, "prefix")
		header, causes := jstatHeader, ""
		if rapid.Bool().Draw(t, "-gccause") {
			header, causes = header+" LGCC GCC", " G1 Evacuation Pause No GC"
		}
		timed := rapid.Bool().Draw(t, "-t")
		if timed {
			header = "Timestamp " + header
		}
		if rapid.Bool().Draw(t, "the header has the prefix too") {
			header = prefix + header
		}
		var rows []string
		var pauses, ms int
		for i := range rapid.IntRange(3, 12).Draw(t, "rows") {
			if i > 0 {
				pauses += rapid.IntRange(1, 9).Draw(t, "pauses")
				ms += rapid.IntRange(1, 90).Draw(t, "ms")
			}
			row := fmt.Sprintf("0.00 40.00 20.00 55.00 96.00 92.00 %d %.3f 2 1.000 - - %.3f%s", 200+pauses, 4+float64(ms)/1e3, 5+float64(ms)/1e3, causes)
			if timed {
				row = fmt.Sprintf("%d.0 %s", 500+i, row)
			}
			rows = append(rows, prefix+row)
		}
		lines := slices.Concat([]string{header}, rows)
		switch rapid.SampledFrom([]string{"as printed", "reversed", "sorted"}).Draw(t, "order") {
		case "reversed":
			slices.Reverse(lines)
		case "sorted":
			slices.Reverse(lines[1:])
		}
		events, _ := readText(t, strings.Join(lines, "\n"))
		got := durations(events, Pause)
		if len(got) != pauses || total(got) != time.Duration(ms)*time.Millisecond || len(events) != pauses+2 {
			t.Fatalf("%d events have %d pauses of %v, want %d of %d ms, in\n%s", len(events), len(got), total(got), pauses, ms, strings.Join(lines, "\n"))
		}
	})
}

func TestJstatRowsThatCannotBeTrusted(t *testing.T) {
	checkCases(t, []formatCase{
		{"a row cut short is not one with a shorter prefix", jstatHeader + `
0.00 40.00 20.00 55.00 96.00 92.00 10 1.000 0 0.000 0 0.000 1.000
0.00 40.00 20.00 55.00 96.00 92.00 11 1.002 0 0.000 0 0.000 1.002
0.00 40.00 20.00 55.00 96 92 12 1.004 0 0.000 0`, []string{"pause Young 2ms", "unread line 4"}},
		{"nor is one of an idle JVM", jstatHeader + `
0.00 40.00 20.00 55.00 96.00 92.00 0 0.000 0 0.000 0 0.000 0.000
0.00 40.00 20.00 55.00 96.00 92.00 0 0.000 0 0.000 0 0.000`, []string{"unread line 3"}},
		{"one host's counts are not taken from another's", jstatHeader + `
web1: 0.00 40.00 20.00 55.00 96.00 92.00 10 1.000 0 0.000 0 0.000 1.000
web2: 0.00 40.00 20.00 55.00 96.00 92.00 50 5.000 0 0.000 0 0.000 5.000
web1: 0.00 40.00 20.00 55.00 96.00 92.00 11 1.002 0 0.000 0 0.000 1.002`, []string{"unread line 3", "pause Young 2ms"}},
		{"a script's own column is not GCT", jstatHeader + `
Fri Mar  1 23:59:59 CET 2024 0.00 40.00 20.00 55.00 96.00 92.00 10 1.000 0 0.000 0 0.000 1.000
0.00 40.00 20.00 55.00 96.00 92.00 11 1.002 0 0.000 0 0.000 1.002 51200`, []string{"pause Young 2ms"}},
		{"-gcold has no time for young pauses", `Timestamp MC MU OC OU YGC FGC FGCT GCT
1.0 512.0 100.0 4096.0 100.0 10 0 0.000 1.000
2.0 512.0 100.0 4096.0 100.0 11 0 0.000 1.002`, []string{"unread line 1"}},
	})
}

func TestJstatTakesItsSpanFromDatesOnlyBetweenRows(t *testing.T) {
	const first = jstatHeader + "\n2024-03-01T10:00:00.000Z 0.00 40.00 20.00 55.00 96.00 92.00 1 1.000 0 0.000 0 0.000 1.000\n"
	const second = "2024-03-01T10:00:07.000Z 0.00 40.00 20.00 55.00 96.00 92.00 2 1.002 0 0.000 0 0.000 1.002\n"
	events, _ := readText(t, first+second)
	if span, _ := events[len(events)-1].At.Sub(events[0].At); span != 7*time.Second {
		t.Errorf("two rows span %v", span)
	}
	events, _ = readText(t, first)
	if len(events) != 3 || slices.ContainsFunc(events, func(e Event) bool { return e.At.Known() }) {
		t.Errorf("a lone row gave %+v", events)
	}
}
