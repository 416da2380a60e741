package benchfile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/gcbench/gcbench/internal/analyze/benchfile"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/record"
)

func sample(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// open gives every file a CSV's name, since only the content may count.
func open(t *testing.T, text string) *record.Run {
	t.Helper()
	run, err := benchfile.Open(write(t, "iterations.csv", text))
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func wantCells(t *testing.T, run *record.Run, m record.Metric, want ...string) {
	t.Helper()
	var got []string
	for _, c := range summary.Of(run) {
		got = append(got, fmt.Sprintf("%s cpus=%d %s %s %.4g", c.Workload, c.CPUs, strings.TrimPrefix(c.Settings(), "pkg=example.com/shop/"), c.Status, summary.ForkValues(c.Forks, m)))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s: %s", m, diff)
	}
}

func hasCaveat(run *record.Run, part string) bool {
	return strings.Contains(strings.Join(run.Imported.Caveats, "\n"), part)
}

func TestGoOutputIsReadHoweverItWasSaved(t *testing.T) {
	text := sample(t, "base.txt")
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	powerShell, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for _, saved := range []string{text, "\ufeff" + windows, powerShell, strings.Repeat("x", 100_000) + "\n" + text} {
		run := open(t, saved)
		wantCells(t, run, record.AllocBytes, "Make/size-64 cpus=2 a ok [64 64 64]", "Make/size-1024 cpus=2 a ok [1024 1024 1024]",
			"Free cpus=2 a ok [0 0 0]", "Last cpus=2 a ok [8 8 8]", "Last cpus=2 b ok [256 256 256]")
		if !hasCaveat(run, "are not forks") || len(run.Damage) > 0 || run.Imported.Setup != "linux/amd64 AMD EPYC" {
			t.Errorf("got %+v and %q", run.Imported, run.Damage)
		}
	}
}

func TestGoJSON(t *testing.T) {
	wantCells(t, open(t, sample(t, "new.jsonl")), record.AllocBytes, "Make/size-64 cpus=2 a ok [96]", "Make/size-1024 cpus=2 a ok [1024]",
		"Free cpus=2 a ok [16]", "Last cpus=2 a ok [8]", "Last cpus=2 b ok [256]")
}

func TestEachProcessIsAForkAndItsTimeIsNotCPU(t *testing.T) {
	const process = "pkg: p\nBenchmarkA-8 10 %d ns/op\nBenchmarkA-8 10 %d ns/op\nPASS\n"
	run := open(t, fmt.Sprintf(process+process, 100, 300, 500, 700))
	wantCells(t, run, record.Wall, "A cpus=8 pkg=p ok [2e-07 6e-07]")
	wantCells(t, run, record.ProcessCPU, "A cpus=8 pkg=p ok []")
	if hasCaveat(run, "are not forks") || !hasCaveat(run, "-benchmem") {
		t.Error(run.Imported.Caveats)
	}
}

func TestGOMAXPROCSIsToldFromASubBenchmarksNumber(t *testing.T) {
	wantCells(t, open(t, sample(t, "one.txt")), record.AllocObjects,
		"Make/size-64 cpus=1 a ok [1]", "Make/size-1024 cpus=1 a ok [1]", "Free cpus=1 a ok [0]", "Last cpus=1 a ok [1]")
	wantCells(t, open(t, sample(t, "cpus.txt")), record.AllocObjects,
		"Make/size-64 cpus=1 a ok [1]", "Make/size-64 cpus=2 a ok [1]", "Make/size-1024 cpus=1 a ok [1]", "Make/size-1024 cpus=2 a ok [1]",
		"Free cpus=1 a ok [0]", "Free cpus=2 a ok [0]", "Last cpus=1 a ok [1]", "Last cpus=2 a ok [1]")
}

func TestNamesThatDifferInCapitalsAreNotPooled(t *testing.T) {
	wantCells(t, open(t, "BenchmarkF/x 1 1 B/op\nBenchmarkF/X 1 2 B/op\n"), record.AllocBytes, "F/x cpus=1 capitals=1 ok [1]", "F/X cpus=1 capitals=1,3 ok [2]")
}

func TestABenchmarkThatPrintsKeepsItsResult(t *testing.T) {
	run := open(t, "goos: linux\nBenchmarkA \tstarting\n3 items\n 10 5 ns/op 640 B/op\nBenchmarkB \tready 10 5 ns/op 64 B/op\n 1 1 ns/op 1 B/op\nPASS\n")
	wantCells(t, run, record.AllocBytes, "A cpus=1  ok [640]", "B cpus=1  ok [64]")
}

func TestFailedAndTornGoOutput(t *testing.T) {
	wantCells(t, open(t, sample(t, "fail.txt")), record.AllocBytes, "Make/size-64 cpus=2 a ok [64]", "Make/size-1024 cpus=2 a ok [1024]",
		"Last cpus=2 a ok [8]", "Free cpus=2 a crashed []", "Last cpus=2 b ok [256]")
	if failed := open(t, sample(t, "panic.txt")).Imported.FailedPackages; !cmp.Equal(failed, []string{"example.com/shop/a"}) {
		t.Error(failed)
	}
	torn := open(t, "goos: linux\nBenchmarkA 10 5 ns/op 640 B/op\nBenchmarkA 10 5 ns/op 64")
	wantCells(t, torn, record.AllocBytes, "A cpus=1  ok [640]")
	if damage := strings.Join(torn.Damage, "\n"); !strings.Contains(damage, ":3: no PASS") || !strings.Contains(damage, ":3: the line is not a whole result") {
		t.Error(damage)
	}
}

func TestJMH(t *testing.T) {
	text := sample(t, "jmh.json")
	// The second is the middle dot as Windows saves it.
	for _, saved := range []string{text, strings.ReplaceAll(text, "·", "\xb7")} {
		run := open(t, saved)
		cells := []string{
			"Lists.make/side=left/size=16 cpus=1 pkg=demo.shop mode=avgt ok ", "Lists.make cpus=4 pkg=demo.shop mode=thrpt ok ",
			"Lists.add cpus=1 pkg=demo.shop mode=sample ok ", "Lists.idle cpus=1 pkg=demo.shop mode=ss ok ",
		}
		wantCells(t, run, record.Wall, cells[0]+"[1.1e-08 1.4e-08]", cells[1]+"[4e-08 4e-08]", cells[2]+"[0.0002 0.0003]", cells[3]+"[0.002 0.004]")
		wantCells(t, run, record.AllocBytes, cells[0]+"[32 32]", cells[1]+"[48 48]", cells[2]+"[0 16]", cells[3]+"[0 0]")
		if !hasCaveat(run, "-f 3") {
			t.Error(run.Imported.Caveats)
		}
	}
	means := open(t, `[{"benchmark":"A.b","mode":"avgt","primaryMetric":{"score":2,"scoreUnit":"s/op","rawData":[]}}]`)
	wantCells(t, means, record.Wall, "A.b cpus=1 mode=avgt ok [2]")
}

func TestBadFilesAreExplained(t *testing.T) {
	jmh := sample(t, "jmh.json")
	for want, text := range map[string]string{
		"bad.txt:3: JMH's JSON is torn": strings.Join(strings.Split(jmh, "\n")[:3], "\n"),
		"threads cannot be a string":    strings.Replace(jmh, `"threads" : 1`, `"threads" : "x"`, 1),
		`the unit "furlongs"`:           strings.Replace(jmh, "ns/op", "furlongs", 1),
		"Nor is it the output":          "",
		"it has no result":              "[\n]\n",
		"ran no benchmark":              "PASS\nok  \tp\t0.1s\n",
		"go test failed in p, and no":   "FAIL\tp [build failed]\nFAIL\n",
		"over the limit":                "goos: linux\n" + strings.Repeat("\n", 64<<20),
	} {
		_, err := benchfile.Open(write(t, "bad.txt", text))
		if err == nil || !strings.Contains(err.Error(), want) || fault.ExitCode(err) != fault.ExitBadInput {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestADateComesFromTheContentOrTheName(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"bench-2026-03-01.txt", "", "2026-03-01 00:00:00"},
		{"20260301-021730.json", "", "2026-03-01 02:17:30"},
		{"2026-03-01-4fbf33b.txt", "", "2026-03-01 00:00:00"},
		{"2026-03-01.txt", "date: 2026-04-02T10:00:00+02:00\r\n", "2026-04-02 08:00:00"},
		{"a20260301f.txt", "", "0001-01-01 00:00:00"},
		{"2026-13-01.txt", "", "0001-01-01 00:00:00"},
	} {
		if got := benchfile.Date(write(t, c.name, c.text)).UTC().Format(time.DateTime); got != c.want {
			t.Errorf("%s: got %s", c.name, got)
		}
	}
}

func TestACIJobsStampsAreLeftOut(t *testing.T) {
	for _, stamp := range []string{"2024-03-01T10:00:01.1234567Z ", "[2024-03-01T10:00:01.123Z] "} {
		text := stamp + strings.ReplaceAll("goos: linux\npkg: example.com/shop/cart\nBenchmarkAdd-2 100 50 ns/op\nPASS", "\n", "\n"+stamp)
		wantCells(t, open(t, text), record.Wall, "Add cpus=2 cart ok [5e-08]")
	}
}
