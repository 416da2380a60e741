package reports

import (
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/record"
)

func TestTheMedianOfTwoCellsLiesBetweenThem(t *testing.T) {
	r := &compare.Result{BaseSources: []string{"base"}}
	r.Metrics = []record.Metric{record.GCCPU}
	for _, size := range []float64{0.1, 0.3} {
		r.Cells = append(r.Cells, &compare.Change{Metric: record.GCCPU.String(), Detectable: size})
	}
	if notes := strings.Join(comparisonNotes(r), " "); !strings.Contains(notes, "of 20% in the median") {
		t.Error(notes)
	}
}
