package reports_test

import (
	"encoding/xml"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/analyze/synthetic"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/reports"
	"github.com/gcbench/gcbench/results"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func resultsOf(run *record.Run) *results.Run { return (*results.Run)(record.NewHandle(run)) }

func write(t *testing.T, run *record.Run) (dir string) {
	dir = t.TempDir()
	check(t, reports.Write(resultsOf(run), dir))
	return dir
}

func read(t *testing.T, path ...string) string {
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(data)
}

func expect(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("nothing matches %s in:\n%.3000s", pattern, text)
		}
	}
}

func program(t *testing.T, name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skip(name, "is not installed")
	}
	return path
}

func TestFindingsSayWhatWasPlanted(t *testing.T) {
	run := synthetic.Sweep{
		Workloads: []string{"shop"}, Collectors: []string{"jvm/g1", "jvm/zgc", "model/g1"}, HeapsMiB: []int{8, 16, 64, 512, 1024}, Forks: 10, Noise: 0.01,
		Scale: func(c record.Cell) float64 {
			return max(1, map[string]float64{"jvm/zgc16MiB": 1.5}[c.Collector+c.Heap])
		},
	}.Run(1)
	synthetic.Fail(run, record.OOM, func(f *record.Fork) bool { return f.Collector == "jvm/zgc" && f.Heap == "8MiB" })
	expect(t, read(t, write(t, run), "report.md"),
		`(?s)^# gcbench report.*\n## Answers.*shop spends 67% .*at 8MiB under jvm/g1.*\n## Findings.*\n## shop.*\n## Warnings.*\n## Method`,
		`- Measured\. The cheapest in CPU: at 8MiB, only jvm/g1 fits; at 16MiB, jvm/g1, with jvm/zgc next at \+(49|50)\.\d% .*; at 64MiB, at 512MiB and at 1024MiB, jvm/g1 and jvm/zgc cannot be told apart\.`,
		`- Measured\. The cliff: for jvm/g1, \+(59|60).* from 64MiB down to 16MiB; for jvm/zgc, .* from 64MiB down to 16MiB, then oom at 8MiB\.`,
		`- Measured\. More memory stops paying .*: for jvm/g1 and for jvm/zgc, at 512MiB\.`,
		`- Modelled\. The GC CPU that pause times hide: for model/g1, 75%\.`,
		`- What not to trust: .*whose error is unknown.*oom \(1 cell\)`,
		`We measured jvm/g1 \(jvm 1.0\) and jvm/zgc .* 10 forks of 1 iteration\.`)
}

func awkwardRun() *record.Run {
	return synthetic.Sweep{
		Workloads: []string{"=1+1", "<b>"}, Collectors: []string{"a_b|c%", `[x]\{$~^#&"é日`}, HeapsMiB: []int{16, 128, 1024}, Forks: 4, Noise: 0.01,
	}.Run(1)
}

func TestNamesStayText(t *testing.T) {
	dir := write(t, awkwardRun())
	expect(t, read(t, dir, "report.md"), `\n## &lt;b&gt;\n`, `\n\| a\\_b\\\|c% \|`)
	expect(t, read(t, dir, "summary.csv"), `\n'=1\+1,`)
	expect(t, read(t, dir, "bench.txt"), `\nBenchmarkGC/workload=%3D1\+1/collector=a_b\|c%25/heap=16MiB/cpus=2\t1\t[\d.]+ ns/op\t`)
	expect(t, read(t, dir, "tables/geomeans.tex"), `\na\\_b\\textbar\{\}c\\% &`)
	if strings.Contains(read(t, dir, "report.html"), "<b>") {
		t.Error("the page holds a name as markup")
	}
	plots, err := filepath.Glob(filepath.Join(dir, "plots/*.svg"))
	if err != nil || len(plots) == 0 {
		t.Fatal("no plots", err)
	}
	for _, plot := range plots {
		check(t, xml.Unmarshal([]byte(read(t, plot)), new(struct{})))
		expect(t, read(t, strings.TrimSuffix(plot, "svg")+"pdf"), `^%PDF-`)
	}
}

func TestRunsWithLittleInThem(t *testing.T) {
	for name, strip := range map[string]func(*record.Run){
		"0 forks": func(r *record.Run) { r.Forks = nil },
		"1 fork":  func(r *record.Run) { r.Forks, r.Manifest = r.Forks[:1], nil },
		"ran in none of the heaps: crashed": func(r *record.Run) {
			synthetic.Fail(r, record.Crashed, func(*record.Fork) bool { return true })
		},
		"no figure above 0": func(r *record.Run) {
			r.Forks = synthetic.Sweep{Workloads: []string{"a"}, Collectors: []string{"go"}, HeapsMiB: []int{8, 16}, CPUs: []int{1, 2}, Forks: 2, Scale: func(record.Cell) float64 { return 0 }}.Run(1).Forks
		},
	} {
		run := awkwardRun()
		strip(run)
		text := read(t, write(t, run), "report.md")
		expect(t, text, name)
		if strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
			t.Errorf("%s:\n%s", name, text)
		}
	}
}

func TestLaTeXCompiles(t *testing.T) {
	latex, dir := program(t, "pdflatex"), write(t, awkwardRun())
	paper := `\documentclass{article}\usepackage{booktabs}\begin{document}\input{tables/method}\par\input{tables/geomeans}\end{document}`
	check(t, os.WriteFile(filepath.Join(dir, "paper.tex"), []byte(paper), 0o666))
	for _, file := range []string{"tables.tex", "paper.tex"} {
		cmd := exec.CommandContext(t.Context(), latex, "-halt-on-error", "-interaction=nonstopmode", file)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", file, err, out)
		}
	}
}

// userScript uses the page as a reader would, and leaves what it saw in the title.
const userScript = `<script>window.addEventListener("load", () => {
  const seen = [], shown = selector => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility());
  const choose = (id, value) => Object.assign(document.getElementById(id), {value}).dispatchEvent(new Event("change"));
  seen.push("broken=" + [...document.images].filter(image => !image.naturalWidth).length + "/" + document.images.length);
  choose("workload", "<b>");
  choose("collector", "a_b|c%");
  seen.push(shown("h2").map(h => h.textContent).join());
  const cost = shown("section[data-workload] table")[0];
  for (const title of ["GC CPU", "GC CPU", "heap"]) {
    [...cost.querySelectorAll("th button")].find(b => b.textContent.startsWith(title)).click();
    seen.push([...cost.tBodies[0].rows].filter(r => r.checkVisibility()).map(r => r.cells[1].textContent).join());
  }
  document.title = seen.join(" ");
})</script>`

func TestPageInChromium(t *testing.T) {
	browser := program(t, "chromium")
	// The page is moved away from its plots, as it is when it is mailed.
	page := filepath.Join(t.TempDir(), "page.html")
	check(t, os.WriteFile(page, []byte(read(t, write(t, awkwardRun()), "report.html")+userScript), 0o666))
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--user-data-dir=" + t.TempDir(), "--dump-dom", page,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium's sandbox refuses root
	}
	dom, err := exec.CommandContext(t.Context(), browser, args...).Output()
	check(t, err)
	expect(t, html.UnescapeString(regexp.MustCompile(`<title>.*</title>`).FindString(string(dom))),
		`broken=0/[1-9]\d* Answers,Findings,Across workloads,<b>,(Warnings,)?Method 1024MiB,128MiB,16MiB 16MiB,128MiB,1024MiB 16MiB,128MiB,1024MiB<`)
}
