package runner

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

func TestSidesRunBackToBackInEveryRound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := &plan.Plan{Against: &record.Against{}, Settings: record.Settings{Forks: 3, Seed: rapid.Int64().Draw(t, "seed")}}
		for i := range rapid.IntRange(1, 6).Draw(t, "workloads") {
			for _, side := range rapid.SampledFrom([][]string{{record.BaseSide, record.NewSide}, {record.NewSide}}).Draw(t, "sides") {
				c := &plan.Cell{}
				c.Workload, c.Vary, c.Basis, c.Forks = fmt.Sprint(i), []record.Setting{{Key: record.SideKey, Value: side}}, record.Measured, p.Forks
				p.Cells = append(p.Cells, c)
			}
		}
		all := tasks(p, nil)
		if len(all) != p.Forks*len(p.Cells) {
			t.Fatalf("got %d forks of %d cells", len(all), len(p.Cells))
		}
		for i, base := range all {
			isTwin := func(o task) bool {
				return o.cell != base.cell && o.cell.Workload == base.cell.Workload && o.fork == base.fork
			}
			if base.cell.Side() == record.BaseSide && !slices.ContainsFunc(all[max(0, i-1):min(len(all), i+2)], isTwin) {
				t.Fatalf("fork %d of %s is not next to its other side", base.fork, base.cell.Cell)
			}
		}
	})
}
