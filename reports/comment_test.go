package reports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/record"
)

// commentOn gives the Markdown of benchmarks whose new side takes factor times the CPU and the bytes.
func commentOn(t *testing.T, names []string, factor float64, sites []record.Site) string {
	t.Helper()
	run := &record.Run{Source: t.TempDir(), VaryKeys: []string{record.SideKey}}
	run.Manifest = &record.Manifest{Against: &record.Against{Ref: "main", Commit: "abc", Threshold: 0.02, Sweep: "my bench.yaml"}}
	var found []record.CellSites
	for _, name := range names {
		cell := record.Cell{Workload: name, Collector: "go", Heap: "default", CPUs: 1}
		found = append(found, record.CellSites{Cell: cell, Operations: 1000, Sites: sites, BaseProfile: "a", NewProfile: "b"})
		for round := range 6 {
			for side, scale := range map[string]float64{record.BaseSide: 1, record.NewSide: factor} {
				fork := &record.Fork{Fork: round, Outcome: record.Outcome{Status: record.OK, Iterations: []record.Iteration{{}}}}
				fork.Resolved = record.Resolved{Cell: cell, Basis: record.Measured}
				fork.Vary = []record.Setting{{Key: record.SideKey, Value: side}}
				values := &fork.Iterations[0].Values
				values.Set(record.Operations, 1000)
				values.Set(record.ProcessCPU, scale*0.002)
				values.Set(record.AllocBytes, scale*1_884_000)
				run.Forks = append(run.Forks, fork)
			}
		}
	}
	if err := record.WriteSites(run.Source, found); err != nil {
		t.Fatal(err)
	}
	verdict, err := newVerdict(nil, run, nil)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := verdict.WriteMarkdown(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestACommentOpensWithWhatMatters(t *testing.T) {
	own := record.Site{Measure: record.SiteBytes, Function: "example.com/btree.(*node).mutableFor", File: "btree.go", Lines: []int64{243}, Share: 1}
	collector := record.Site{Measure: record.SiteCPU, Function: record.InCollector, Share: 0.9}
	const figures = "- `Clone`: 1,884 → 3,768 B/op (+100%), CPU +100%"
	for want, got := range map[string]string{
		figures + ", from `mutableFor` at `btree.go:243`\n\nTo repeat it:\n\n```sh\ngcbench run 'my bench.yaml' --against abc --threshold 2%\n```\n\n<details>": commentOn(t, []string{"Clone"}, 2, []record.Site{own}),
		figures + "; no single call site explains it: most of the added CPU went to the collector\n":                                                            commentOn(t, []string{"Clone"}, 2, []record.Site{collector}),
		"No regression past 2% was shown; in the noisiest cell it could have detected 2% in CPU and 2% in allocation.\n\n<details>":                             commentOn(t, []string{"Clone"}, 1, nil),
	} {
		if !strings.HasPrefix(got, want) {
			t.Errorf("got\n%s\nwant it to open with\n%s", got, want)
		}
	}
}

func TestACommentFitsAndKeepsTextAsText(t *testing.T) {
	var names []string
	for i := range 600 {
		names = append(names, fmt.Sprintf("@team #12 `x` </details> %d %s", i, strings.Repeat("é", i%90)))
	}
	got := commentOn(t, names, 2, []record.Site{{Measure: record.SiteBytes, Function: "m.f", File: "@a.go", Share: 1}})
	if len(got) > 65_536 || !strings.Contains(got, "more regressions") || !strings.HasSuffix(got, "\n</details>\n") {
		t.Errorf("it has %d bytes, and must fit, say what it left out and close its fold", len(got))
	}
	for line := range strings.Lines(strings.TrimSuffix(got, "</details>\n")) {
		if parts := strings.Split(line, "``"); len(parts) == 3 {
			line = parts[0] + strings.ReplaceAll(parts[2], "`@a.go`", "")
		}
		for _, markup := range []string{"@team", "@a", "#12", "`x`", "</details>"} {
			if strings.Contains(line, markup) {
				t.Fatalf("%s is live in %s", markup, line)
			}
		}
	}
}
