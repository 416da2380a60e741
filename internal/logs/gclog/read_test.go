package gclog

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

// TestFixturesMatchAPlainCount checks the readers against patterns that share nothing with them.
func TestFixturesMatchAPlainCount(t *testing.T) {
	// A scavenge in a remark, and the sizes of a generation, are cut out first.
	nested := regexp.MustCompile(`(?m)^.*Pause Young \(CMS Final Remark\).*$|(?s:\[YG occupancy.*?\[1 CMS-remark)`)
	patterns := map[Kind][]string{
		Pause: {
			`(?m)GC\(\d+\) (?:.: )?Pause .* ([\d.]+)(ms)$`, `(?m)(?:\)|\)\]), ([\d.]+) (s)ecs\](?: \[Times|$)`,
			`%: ([\d.]+)\+.*? (ms) clock`, `\+([\d.]+) (ms) clock`,
		},
		Safepoint: {`were stopped: ([\d.]+) (s)econds`, `Total: (\d+) (ns)`},
		Stall:     {`Allocation Stall \(.*\) ([\d.]+)(ms)`},
	}
	for name, log := range fixtures(t) {
		events, _ := readText(t, log)
		if len(durations(events, Pause)) == 0 || len(durations(events, Unread)) > 0 {
			t.Errorf("%s: no pauses, or unread lines: %q", name, brief(events))
		}
		// Only an undecorated log of Serial has a full collection in a young one.
		if name == "jdk11-serial-undecorated.log" {
			log = regexp.MustCompile(`.*Pause Full \(Allocation Failure\).*`).ReplaceAllString(log, "")
		}
		for kind, expressions := range patterns {
			var want []time.Duration
			for _, expression := range expressions {
				for _, match := range regexp.MustCompile(expression).FindAllStringSubmatch(nested.ReplaceAllString(log, ""), -1) {
					d, err := time.ParseDuration(match[1] + match[2])
					if err != nil {
						t.Fatal(err)
					}
					want = append(want, d)
				}
			}
			slices.Sort(want)
			if diff := cmp.Diff(want, slices.Sorted(slices.Values(durations(events, kind)))); diff != "" {
				t.Errorf("%s: %v: -want +got:\n%s", name, kind, diff)
			}
		}
	}
}

func eachLine(format func(line string) string) func(string) string {
	return func(log string) string {
		var changed strings.Builder
		for line := range strings.Lines(log) {
			changed.WriteString(format(strings.TrimSuffix(line, "\n")) + "\n")
		}
		return changed.String()
	}
}

func prefixed(prefix string) func(string) string {
	return eachLine(func(line string) string { return prefix + line })
}

func inJSON(format, ending string) func(string) string {
	return eachLine(func(line string) string {
		quoted, _ := json.Marshal(line + ending) // a string always encodes
		return fmt.Sprintf(format, quoted)
	})
}

func utf16(order unicode.Endianness, mark unicode.BOMPolicy) func(string) string {
	return func(log string) string {
		encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(log) // the fixtures are ASCII
		return encoded
	}
}

func gzipped(log string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, log) // a buffer takes it all
	_ = w.Close()
	return packed.String()
}

func TestLogsAsTheyComeReadLikeCleanOnes(t *testing.T) {
	const date = "2024-03-01T10:20:30.123456789Z"
	changes := map[string]func(string) string{
		"CRLF":            strings.NewReplacer("\n", "\r\n").Replace,
		"CR":              strings.NewReplacer("\n", "\r").Replace,
		"no-break spaces": strings.NewReplacer(" ", "\u00a0").Replace,
		"mark":            func(log string) string { return "\uFEFF" + log },
		"UTF-16":          utf16(unicode.LittleEndian, unicode.UseBOM),
		"unmarked UTF-16": utf16(unicode.BigEndian, unicode.IgnoreBOM),
		"gzip":            gzipped,
		"zero bytes":      func(log string) string { return strings.Repeat("\x00", 3*blockBytes) + log },
		"decimal commas": func(log string) string {
			return regexp.MustCompile(`(\d)\.(\d)`).ReplaceAllString(log, "$1,$2")
		},
		"application lines": eachLine(func(line string) string { return line + "\n12:00:01.5 [main] INFO ids=[1, 2] took 5ms" }),
		"unended output":    prefixed("working... "),
		"docker -t":         prefixed(date + " "),
		"compose":           prefixed("\x1b[36mshop-1  |\x1b[0m "),
		"kubectl":           prefixed("[pod/shop-5d/app] " + date + " "),
		"journald":          prefixed("Mar 01 10:20:30 web java[812]: "),
		"journald ISO":      prefixed("2024-03-01T10:20:30+0100 web java[812]: "),
		"kubelet": eachLine(func(line string) string {
			return date + " stdout P " + line[:len(line)/2] + "\n" + date + " stderr F noise\n" + date + " stdout F " + line[len(line)/2:]
		}),
		"json-file":     inJSON(`{"log":%s,"stream":"stdout","time":"`+date+`"}`, "\n"),
		"journald JSON": inJSON(`{ "_PID" : "812", "MESSAGE" : %s }`, ""),
	}
	for name, log := range fixtures(t) {
		clean, _ := readText(t, log)
		for change, apply := range changes {
			events, summary := readText(t, apply(log))
			if diff := cmp.Diff(brief(clean), brief(events)); diff != "" || summary.LongLines > 0 {
				t.Errorf("%s with %s: -want +got:\n%s", name, change, diff)
			}
		}
	}
}

func drawFixture(t *rapid.T, logs map[string]string) string {
	return logs[rapid.SampledFrom(slices.Sorted(maps.Keys(logs))).Draw(t, "log")]
}

func TestACutLogInventsNothing(t *testing.T) {
	logs := fixtures(t)
	rapid.Check(t, func(t *rapid.T) {
		log := drawFixture(t, logs)
		from := rapid.IntRange(0, len(log)).Draw(t, "from")
		part := log[from:rapid.IntRange(from, len(log)).Draw(t, "to")]
		whole, _ := readText(t, log)
		events, _ := readText(t, part)
		for _, kind := range []Kind{Pause, Safepoint, Stall, Concurrent} {
			for _, e := range events {
				// Without its outer pause, an inner one counts as it stands.
				inner := e.Cause == remarkCause || e.Full
				if e.Kind == kind && !inner && !slices.Contains(durations(whole, kind), e.Duration.Value) {
					t.Fatalf("%q is not in the whole log", brief([]Event{e}))
				}
			}
		}
	})
}

func TestRotatedFilesReadInAnyOrder(t *testing.T) {
	logs := fixtures(t)
	delete(logs, "jdk8-serial-timeout.log")      // standard output is never rotated
	delete(logs, "jdk11-serial-undecorated.log") // too short to cut in three
	delete(logs, "go1.26.log")
	rapid.Check(t, func(t *rapid.T) {
		log := drawFixture(t, logs)
		lines := slices.Collect(strings.Lines(log))
		third := len(lines) / 3
		a, b := third+rapid.IntRange(-3, 3).Draw(t, "a"), 2*third+rapid.IntRange(-3, 3).Draw(t, "b")
		inputs := []Input{
			input("gc.log.2", strings.Join(lines[:a], "")), input("gc.log.0.gz", gzipped(strings.Join(lines[a:b], ""))), input("gc.log", strings.Join(lines[b:], "")),
		}
		whole, _ := readText(t, log)
		events, _ := readInputs(t, rapid.Permutation(inputs).Draw(t, "order")...)
		if diff := cmp.Diff(brief(whole), brief(events)); diff != "" {
			t.Fatalf("-want +got:\n%s", diff)
		}
	})
}

func TestSafepointsInAFileOfTheirOwnFollowTheirPauses(t *testing.T) {
	var collections, safepoints strings.Builder
	log := fixtures(t)["jdk25-serial-timeout.log"]
	for line := range strings.Lines(log) {
		if strings.Contains(line, "[safepoint") {
			safepoints.WriteString(line)
		} else {
			collections.WriteString(line)
		}
	}
	stops := func(events []Event) []string {
		return brief(slices.DeleteFunc(events, func(e Event) bool { return e.Kind == Timeout }))
	}
	whole, _ := readText(t, log)
	events, _ := readInputs(t, input("safepoint.log", safepoints.String()), input("gc.log", collections.String()))
	if diff := cmp.Diff(stops(whole), stops(events)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestEachStartIsAProcess(t *testing.T) {
	for name, log := range fixtures(t) {
		once, _ := readText(t, log)
		events, summary := readText(t, log+log+log)
		begins := len(durations(events, Begin))
		diff := cmp.Diff(slices.Repeat(brief(once), 3), brief(events))
		if begins != 3 || summary.MissingCycles != 0 || diff != "" {
			t.Errorf("%s three times: %d processes, %d missing cycles, -want +got:\n%s", name, begins, summary.MissingCycles, diff)
		}
	}
}

func TestProcessesThatShareALogAreNoticed(t *testing.T) {
	var log strings.Builder
	for i := range 10 {
		fmt.Fprintf(&log, "[%d.000s][info][gc] GC(%d) Pause Remark 1ms\n", 100-50*(i%2)+i, 20+i/2)
	}
	if _, summary := readText(t, log.String()); summary.Switches != 5 {
		t.Errorf("%d switches, want 5", summary.Switches)
	}
}

func TestMissingPartsAreNoticed(t *testing.T) {
	if _, summary := readText(t, "GC(3) Pause Remark 1ms\nGC(40) Pause Remark 1ms"); summary.MissingCycles != 36 {
		t.Errorf("%d missing cycles, want 36", summary.MissingCycles)
	}
	file := func(from int) Input {
		var log strings.Builder
		for i := range 100 {
			fmt.Fprintf(&log, "%d.000: [GC 9K->1K(9K), 0.01 secs]\n", from+i)
		}
		return input(fmt.Sprint("from", from), log.String())
	}
	_, summary := readInputs(t, file(1000), file(1100), file(1300))
	if len(summary.Warnings) != 1 || !strings.HasPrefix(summary.Warnings[0], "from1300 begins 1m41.01s after") {
		t.Errorf("warnings %q, want one of the gap before the third file", summary.Warnings)
	}
	_, summary = readInputs(t, file(1000), file(1050), input("notes", "hello"))
	if got := strings.Join(summary.Warnings, "\n"); !strings.Contains(got, "from1050 begins 48.99s before") || !strings.Contains(got, "notes has no GC events") {
		t.Errorf("warnings %q, want those of an overlap and of a stray file", got)
	}
}

func TestAnEndlessLineCostsOneBlock(t *testing.T) {
	long := strings.Repeat("x", 20*blockBytes)
	events, summary := readText(t, long+"[1.000s][info][gc] GC(0) Pause Remark 1ms\n[2.000s][info][gc] GC(0) Pause Cleanup 2ms\n")
	if got := brief(events); len(got) != 2 || summary.LongLines != 1 || summary.Lines != 2 {
		t.Errorf("events %q in %d lines, %d long", got, summary.Lines, summary.LongLines)
	}
}

func TestLinesAreCountedAcrossShortReads(t *testing.T) {
	events, _ := readInputs(t, Input{Name: "gc.log", Reader: iotest.OneByteReader(strings.NewReader("a\r\n\r\nb\rGC(0) Pause Remark 1ms\r\n"))})
	if got := events[1]; got.Kind != Pause || got.Line != 4 {
		t.Errorf("%v on line %d, want a pause on line 4", got.Kind, got.Line)
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	log := fixtures(t)["jdk25-g1.log"]
	damaged := []byte(gzipped(log))
	damaged[len(damaged)-6]++
	for want, inputs := range map[string][]Input{
		"a.gz:114: the gzip stream is damaged": {{Name: "a.gz", Reader: bytes.NewReader(damaged)}},
		"a.zip: the archive is damaged":        {input("a.zip", "PK\x03\x04...")},
		"a.xz: it is compressed":               {input("a.xz", "\xfd7zXZ")},
		"a and b.gz begin with the same":       {input("a", log), input("b.gz", gzipped(log))},
		"testdata: it is a folder":             {{Name: "testdata"}},
		"a and b have no clock in common": {
			input("a", "[1.0s] GC(0) Pause Remark 1ms"), input("b", `[2024-03-01T10:20:30.123+0000] Safepoint "Cleanup", Total: 5 ns`),
		},
	} {
		if _, err := Read(t.Context(), inputs, func(*Event) {}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
	events, summary := readText(t, gzipped(log)[:len(damaged)/2])
	if len(durations(events, Pause)) == 0 || len(summary.Warnings) != 1 {
		t.Errorf("half a gzip stream gave %d events and warnings %q", len(events), summary.Warnings)
	}
}

func TestReadingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	log := strings.Repeat("GC(0) Pause Remark 1ms\n", 2*blockBytes)
	if _, err := Read(ctx, []Input{input("gc.log", log)}, func(*Event) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, want the context's", err)
	}
}

func TestATornLineIsReadRightOrReported(t *testing.T) {
	logs := fixtures(t)
	// Unified logging writes each line whole; these runtimes write piece by piece.
	maps.DeleteFunc(logs, func(name, _ string) bool { return !strings.HasPrefix(name, "jdk8") && !strings.HasPrefix(name, "go") })
	rapid.Check(t, func(t *rapid.T) {
		log := drawFixture(t, logs)
		whole, _ := readText(t, log)
		// Ranges favour their ends, so the place comes from a seed.
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 10 {
			at := random.IntN(len(log))
			events, _ := readText(t, log[:at]+"INFO served\n"+log[at:])
			for _, kind := range []Kind{Pause, Safepoint, Stall} {
				got, want := durations(events, kind), durations(whole, kind)
				invented := slices.ContainsFunc(events, func(e Event) bool {
					return e.Kind == kind && !slices.Contains(want, e.Duration.Value) && !e.Full && e.Cause != remarkCause
				})
				if invented || !slices.Equal(got, want) && len(durations(events, Unread)) == 0 {
					t.Fatalf("torn between %q and %q: a %v is wrong, or lost in silence", log[max(0, at-60):at], log[at:min(len(log), at+60)], kind)
				}
			}
		}
	})
}
