package benchfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// line is a line of go test's output, and its number in the file.
type line struct {
	number int
	text   string
}

// goOutput gathers what go test wrote.
type goOutput struct {
	path           string
	runs           []*testRun
	failedPackages []string
	// unread holds the numbers of the lines that should have had a result.
	unread []int
}

// testRun is the output of one test binary. benchfmt does not tell where one ends, or what failed in it.
type testRun struct {
	header   map[string]string
	results  []line
	failures []string
	ended    bool
	// awaited is the name on the last of results, until it has its figures.
	awaited string
}

func readGoText(path, text string) (*record.Run, error) {
	out := &goOutput{path: path}
	for i, text := range strings.Split(text, "\n") {
		out.add(line{i + 1, text})
	}
	return out.run()
}

// readGoJSON joins the output of go test -json, whose events split lines and mix packages.
func readGoJSON(path, text string) (*record.Run, error) {
	type packageLine struct {
		line
		pkg string
	}
	out := &goOutput{path: path}
	var lines []packageLine
	pending := map[string]string{}
	for i, text := range strings.Split(text, "\n") {
		if !strings.HasPrefix(text, "{") {
			continue // the go command's own messages may be among them
		}
		var event struct{ Package, Output string }
		if err := json.Unmarshal([]byte(text), &event); err != nil {
			out.unread = append(out.unread, i+1)
			continue
		}
		parts := strings.Split(pending[event.Package]+event.Output, "\n")
		for _, part := range parts[:len(parts)-1] {
			lines = append(lines, packageLine{line{i + 1, part}, event.Package})
		}
		pending[event.Package] = parts[len(parts)-1]
	}
	for _, own := range lists.GroupBy(lines, func(l packageLine) string { return l.pkg }) {
		for _, l := range own {
			out.add(l.line)
		}
	}
	return out.run()
}

// current returns the test binary that is writing. A header after results is the next one's.
func (o *goOutput) current(isHeader bool) *testRun {
	if n := len(o.runs); n > 0 {
		if last := o.runs[n-1]; !last.ended && (!isHeader || len(last.results) == 0) {
			return last
		}
	}
	o.runs = append(o.runs, &testRun{header: map[string]string{}})
	return o.runs[len(o.runs)-1]
}

func (o *goOutput) add(l line) {
	words := strings.Fields(l.text)
	if len(words) == 0 {
		return
	}
	switch first := words[0]; {
	case first == "goos:", first == "goarch:", first == "pkg:", first == "cpu:":
		o.current(true).header[strings.TrimSuffix(first, ":")] = strings.Join(words[1:], " ")
	case strings.HasPrefix(first, "Benchmark"):
		// A failure follows the name on the same line.
		if at := slices.Index(words, "FAIL:"); at > 0 && words[at-1] == "---" {
			o.add(line{l.number, strings.Join(words[at-1:], " ")})
			return
		}
		r := o.current(false)
		r.results = append(r.results, line{l.number, strings.Join(words, " ")})
		r.awaited = first
		r.complete(words[1:])
	case first == "---" && len(words) > 2 && words[1] == "FAIL:" && strings.HasPrefix(words[2], "Benchmark"):
		r := o.current(false)
		r.failures = append(r.failures, strings.TrimPrefix(words[2], "Benchmark"))
	case strings.HasPrefix(l.text, "FAIL") && first == "FAIL" && len(words) > 1:
		o.failedPackages = append(o.failedPackages, words[1])
		o.end()
	case len(words) == 1 && (first == "PASS" || first == "FAIL"), strings.HasPrefix(l.text, "ok  "):
		o.end()
	case len(o.runs) > 0:
		o.runs[len(o.runs)-1].complete(words)
	}
}

// complete gives the last name its figures, if the words end in them. What a benchmark prints comes between the two.
func (r *testRun) complete(words []string) {
	if at := slices.Index(words, "ns/op"); at >= 2 && r.awaited != "" {
		r.results[len(r.results)-1].text = r.awaited + " " + strings.Join(words[at-2:], " ")
		r.awaited = ""
	}
}

func (o *goOutput) end() {
	if n := len(o.runs); n > 0 {
		o.runs[n-1].ended = true
	}
}

func (o *goOutput) run() (*record.Run, error) {
	var processes []*process
	var damage, setups []string
	for _, r := range o.runs {
		own, err := o.processesOf(r)
		if err != nil {
			return nil, err
		}
		processes = append(processes, own...)
		if len(r.header) == 0 {
			continue // only the results were kept
		}
		if system := r.header["goos"]; system != "" {
			setups = append(setups, strings.TrimSpace(system+"/"+r.header["goarch"]+" "+r.header["cpu"]))
		}
		if !r.ended && len(r.results) > 0 {
			damage = append(damage, fmt.Sprintf("%s:%d: no PASS or FAIL follows, so go test may have been cut short", o.path, r.results[len(r.results)-1].number))
		}
	}
	if len(o.unread) > 0 {
		damage = append(damage, fmt.Sprintf("%s:%d: the line is not a whole result, as when a benchmark prints or is cut short; %s left out",
			o.path, slices.Min(o.unread), units.Count(len(o.unread), "such line")))
	}
	failed := slices.Compact(slices.Sorted(slices.Values(o.failedPackages)))
	if len(failed) > 0 {
		damage = append(damage, fmt.Sprintf("%s: go test failed in %s", o.path, strings.Join(failed, ", ")))
	}
	if len(processes) == 0 {
		if len(damage) > 0 {
			return nil, fmt.Errorf("%s, and no benchmark has a result; mend that, and run go test -bench again", damage[len(damage)-1])
		}
		return nil, fmt.Errorf("%s: go test ran no benchmark; run it with -bench . -benchmem", o.path)
	}
	about := &record.Imported{Tool: "go test", Setup: joinDistinct(setups), FailedPackages: failed}
	run := assemble(o.path, about, processes, remedies{
		processes: "in place of -count, run go test several times and append to the file",
		bytes:     "run go test with -benchmem",
	})
	run.Damage = damage
	return run, nil
}

func joinDistinct(texts []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(texts))), " and ")
}

// processesOf returns what one test binary measured of each benchmark.
func (o *goOutput) processesOf(r *testRun) ([]*process, error) {
	var names []string
	samples := map[string][]record.Values{}
	text := strings.Join(lists.Map(r.results, func(l line) string { return l.text }), "\n")
	reader := benchfmt.NewReader(strings.NewReader(text), o.path)
	for reader.Scan() {
		switch result := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			o.unread = append(o.unread, r.results[result.Line-1].number)
		case *benchfmt.Result:
			name := result.Name.String()
			if samples[name] == nil {
				names = append(names, name)
			}
			samples[name] = append(samples[name], goSample(result))
		}
	}
	if reader.Err() != nil {
		return nil, fmt.Errorf("%s: a line that starts with Benchmark is too long to be a result; remove it", o.path)
	}
	split := procsSplitter(names)
	var processes []*process
	for _, full := range names {
		name, procs := split(full)
		processes = append(processes, &process{cell: cellOf("go", r.header["pkg"], name, procs), samples: samples[full]})
	}
	for _, full := range slices.Compact(slices.Sorted(slices.Values(r.failures))) {
		name, procs := split(full)
		isChild := func(other string) bool { return strings.HasPrefix(other, name+"/") }
		if slices.ContainsFunc(r.failures, isChild) {
			continue // it fails only for its sub-benchmark
		}
		// A failure in the first trial, of one operation, is printed with no GOMAXPROCS.
		if name == full && len(processes) > 0 {
			procs = processes[0].cell.CPUs
		}
		processes = append(processes, &process{cell: cellOf("go", r.header["pkg"], name, procs), failed: true})
	}
	return processes, nil
}

func goSample(result *benchfmt.Result) record.Values {
	value := func(unit string) float64 {
		if v, found := result.Value(unit); found {
			return v
		}
		return math.NaN()
	}
	return newSample(value("sec/op"), value("B/op"), value("allocs/op"))
}

// procsSplitter returns a function that takes GOMAXPROCS off the end of one of these names.
//
// go test adds no "-1". So if some name has no number, GOMAXPROCS was 1, and the
// end of Make/size-64 is a part of its name, unless -cpu ran Make/size too.
func procsSplitter(names []string) func(full string) (name string, procs int) {
	cut := func(full string) (name string, procs int) {
		at := strings.LastIndexByte(full, '-')
		if n, err := strconv.Atoi(full[at+1:]); at > 0 && err == nil && n > 1 {
			return full[:at], n
		}
		return full, 0
	}
	ranOnOne := false
	ran := map[string]bool{}
	for _, full := range names {
		_, procs := cut(full)
		ranOnOne = ranOnOne || procs == 0
		ran[full] = true
	}
	return func(full string) (string, int) {
		name, procs := cut(full)
		if ranOnOne && !ran[name] && strings.Contains(name, "/") {
			return full, 1
		}
		return name, cmp.Or(procs, 1)
	}
}
