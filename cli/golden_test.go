package cli

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

// These tests know only the command line, so that they hold however the packages are arranged.

var updateGolden = flag.Bool("update", false, "rewrite the files in "+goldenDir)

const goldenDir = "testdata/golden"

// keepsMarkup names the cases whose HTML is compared with its tags. The rest keep only its text, to stay small.
var keepsMarkup = []string{"report/format-1", "report/escaping", "history/steps", "log/target.html"}

// A goldenCase is one call of gcbench, in a copy of the stored inputs.
type goldenCase struct {
	name string // its file in goldenDir, without ".golden"
	args string // $OUT is a folder of its own, whose files are compared too
}

func goldenCases() []goldenCase {
	var cases []goldenCase
	add := func(name, args string, formats ...string) {
		if len(formats) == 0 {
			cases = append(cases, goldenCase{name, args})
		}
		for _, format := range formats {
			cases = append(cases, goldenCase{name + "." + format, args + " --format " + format})
		}
	}

	for _, run := range []string{"sweep", "vary", "latency", "jvm", "barriers", "programs", "against", "format-1"} {
		add("report/"+run, "report "+run+" --out $OUT")
	}
	add("report/bare-csv", "report format-1/iterations.csv --baseline model/g1 --out $OUT")
	add("report/foreign-csv", "report csv/example.csv --baseline serial --out $OUT")
	add("report/escaping", "report csv/base.csv --out $OUT")
	add("report/unknown-baseline", "report csv/example.csv --baseline cereal --out $OUT")
	add("report/doubled-row", "report csv/twice.csv --out $OUT")
	add("report/newer-format", "report csv/newer.csv --out $OUT")

	verdicts := []string{"text", "markdown", "json"}
	add("compare/regressed", "compare nights/08.csv nights/09.csv", verdicts...)
	add("compare/history", "compare nights nights/09.csv", verdicts...)
	add("compare/against", "compare against", verdicts...)
	add("compare/same", "compare format-1 format-1", verdicts...)
	add("compare/escaping", "compare csv/base.csv csv/slower.csv", verdicts...)
	add("compare/oom", "compare csv/base.csv csv/oom.csv", verdicts...)
	add("compare/improved", "compare csv/slower.csv csv/base.csv")
	add("compare/inconclusive", "compare csv/base.csv csv/slower.csv --threshold 10.1% --fail-on inconclusive")
	add("compare/metric", "compare nights nights/10.csv --last 3 --metric alloc_bytes")
	add("compare/nothing-shared", "compare csv/base.csv csv/other.csv")

	add("history/steps", "history nights --out $OUT")
	add("history/no-steps", "history nights --metric wall_s --threshold 50% --out $OUT")
	add("history/absent", "history absent --out $OUT")

	// The logs are named, so that a new fixture of the parser needs no golden file.
	for _, log := range []string{
		"go1.26", "jdk8-cms", "jdk8-g1", "jdk8-parallel", "jdk8-serial-timeout", "jdk11-cms",
		"jdk11-serial-undecorated", "jdk17-shenandoah", "jdk17-zgc", "jdk21-genzgc", "jdk25-g1", "jdk25-serial-timeout",
	} {
		add("log/"+log, "log logs/"+log+".log", "text", "json", "csv", "html")
	}
	add("log/target", "log logs/jdk25-g1.log --target 1ms", "text", "json", "html")
	add("log/window", "log diagnose/gc.log --since 1500ms --until 3s")
	add("log/not-a-log", "log csv/base.csv")

	add("diagnose/go", "diagnose diagnose/cpu.pprof diagnose/heap.pprof diagnose/gctrace.txt", "text", "json")
	add("diagnose/cpu", "diagnose diagnose/cpu.pprof", "text", "json")
	add("diagnose/heap", "diagnose diagnose/heap.pprof", "text", "json")
	add("diagnose/gctrace", "diagnose logs/go1.26.log", "text", "json")
	add("diagnose/jvm", "diagnose logs/jdk25-g1.log", "text", "json")
	add("diagnose/histogram", "diagnose diagnose/gc.log diagnose/histogram.txt", "text", "json")
	add("diagnose/truncated", "diagnose diagnose/cut.txt")
	add("diagnose/two-runtimes", "diagnose diagnose/histogram.txt logs/go1.26.log")
	return cases
}

// TestGolden holds the whole output of each command that reads stored results against a file.
func TestGolden(t *testing.T) {
	// Relative paths in a copy keep the checkout's place out of the outputs.
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(goldenDir, "inputs"))); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(filepath.Join(dir, "logs"), os.DirFS(logFixtures)); err != nil {
		t.Fatal(err)
	}
	for _, c := range goldenCases() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			got := c.run(t, dir)
			path := filepath.Join(goldenDir, c.name+".golden")
			if *updateGolden {
				if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
					t.Fatal(err)
				}
				writeFile(t, path, got)
			}
			if want := readFile(t, path); got != want {
				t.Errorf("the output changed; if that is meant, run make golden\n%s", diff.Diff(path, []byte(want), "got", []byte(got)))
			}
		})
	}
}

// run returns the call, its exit code, what it printed and each file that it wrote.
func (c goldenCase) run(t *testing.T, dir string) string {
	t.Helper()
	out := "out/" + c.name
	args := strings.ReplaceAll(c.args, "$OUT", out)
	var stdout, stderr strings.Builder
	// TestMain puts gcbench on the PATH.
	cmd := exec.CommandContext(t.Context(), "gcbench", strings.Fields(args)...)
	cmd.Dir = dir
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil && cmd.ProcessState == nil {
		t.Fatal(err)
	}

	var text strings.Builder
	fmt.Fprintf(&text, "$ gcbench %s\nexit code %d\n", args, cmd.ProcessState.ExitCode())
	section := func(name, body string) {
		if strings.HasPrefix(strings.ToLower(body), "<!doctype html") && !slices.Contains(keepsMarkup, c.name) {
			body = textOfPage(body)
		}
		fmt.Fprintf(&text, "-- %s --\n%s", name, withoutLastBits(withoutDrawings(body)))
	}
	section("stdout", stdout.String())
	section("stderr", stderr.String())
	written := os.DirFS(filepath.Join(dir, out))
	err := fs.WalkDir(written, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
			return err
		case filepath.Ext(name) == ".pdf":
			// Each has an SVG twin, whose labels are compared.
			section(name, "")
		default:
			section(name, readFile(t, filepath.Join(dir, out, name)))
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return text.String()
}

var (
	markup      = regexp.MustCompile(`(?s)(?:<style.*?</style>|<script.*?</script>|<[^>]*>)+`)
	svgElement  = regexp.MustCompile(`(?s)<svg\b.*?</svg>`)
	svgLabel    = regexp.MustCompile(`>([^<>]+)</(?:text|tspan|title)>`)
	inlineImage = regexp.MustCompile(`"data:image/[^"]*"`)
	decimal     = regexp.MustCompile(`\d+\.\d+(?:e[-+]?\d+)?`)
)

// textOfPage puts a bar in place of each run of tags.
func textOfPage(page string) string {
	return markup.ReplaceAllString(page, "|")
}

// withoutDrawings cuts each plot down to its labels: coordinates are bulky, and no one can read their diff.
func withoutDrawings(text string) string {
	text = svgElement.ReplaceAllStringFunc(text, func(svg string) string {
		var labels []string
		for _, match := range svgLabel.FindAllStringSubmatch(svg, -1) {
			labels = append(labels, match[1])
		}
		return "[svg: " + strings.Join(labels, " | ") + "]"
	})
	return inlineImage.ReplaceAllString(text, `"data:..."`)
}

// withoutLastBits rounds the numbers that are printed in full, whose last bits
// depend on whether the processor fuses a multiplication with an addition.
func withoutLastBits(text string) string {
	const fullDigits, keptDigits = 14, 9
	return decimal.ReplaceAllStringFunc(text, func(number string) string {
		mantissa, _, _ := strings.Cut(number, "e")
		digits := strings.TrimLeft(strings.Replace(mantissa, ".", "", 1), "0")
		value, err := strconv.ParseFloat(number, 64)
		if err != nil || len(digits) < fullDigits {
			return number
		}
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', keptDigits, 64), 64)
		return strconv.FormatFloat(value, 'f', -1, 64)
	})
}
