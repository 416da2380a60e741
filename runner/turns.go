package runner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/record"
)

// split divides a block's forks of one round into those that take turns and those that run alone.
// It goes by the forks so far, so a resumed run decides as an unbroken one would.
func (s *session) split(block []task) (together, alone []task) {
	if !s.plan.InTurns(block[0].cell, block[0].fork) {
		return nil, block
	}
	why, needBytes := "", 0.0
	for _, t := range block {
		own := lists.Filter(s.done, func(f *record.Fork) bool { return f.Key() == t.cell.Key() })
		failed := lists.Filter(own, func(f *record.Fork) bool { return !f.Status.Completed() })
		switch {
		case slices.ContainsFunc(failed, func(f *record.Fork) bool { return !f.InTurns() }):
			alone = append(alone, t) // its status says why
			continue
		case len(failed) > 0:
			reason, _, _ := strings.Cut(failed[0].Reason, "\n")
			why = fmt.Sprintf("%s ran alone and failed in turns, as when two copies share a file or a port (%s)", t.cell.Cell, reason)
		}
		together = append(together, t)
		needBytes += executor.PeakRSSBytes(own)
	}
	why = cmp.Or(why, s.executor.WhyTooLarge(needBytes))
	if why == "" || len(together) < 2 {
		return together, alone
	}
	if s.keptAlone[together[0].cell] == "" {
		s.executor.Notef("running %s alone, since %s", block[0].cell.Block, why)
	}
	for _, t := range together {
		s.keptAlone[t.cell] = why
	}
	return nil, block
}
