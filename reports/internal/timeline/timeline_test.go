package timeline

import (
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/record"
)

func TestLegendGivesSharesOfTheTimeThatAllCoresCover(t *testing.T) {
	dir, name := t.TempDir(), record.TimelineName("cell")
	stored := record.Timeline{Cores: 2, Spans: []record.Span{
		{Core: 0, StartNs: 0, EndNs: 600e3, Activity: "mutator"},
		{Core: 0, StartNs: 600e3, EndNs: 1000e3, Activity: "pause", Name: "young"},
		{Core: 1, StartNs: 0, EndNs: 100e3, Activity: "idle marking"},
		{Core: 1, StartNs: 100e3, EndNs: 5000e3, Activity: "idle"},
	}}
	if err := stored.Write(dir, name); err != nil {
		t.Fatal(err)
	}
	read, err := record.ReadTimeline(dir, name)
	if err != nil {
		t.Fatal(err)
	}
	var svg strings.Builder
	if err := WriteSVG(&svg, "<b>", read); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"mutator 30%", "pause 20%", "concurrent GC 5%", "idle 45%", "core 1", "&lt;b&gt;"} {
		if !strings.Contains(svg.String(), want) {
			t.Errorf("the drawing lacks %q", want)
		}
	}
}
