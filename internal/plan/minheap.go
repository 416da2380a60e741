package plan

import (
	"context"
	"errors"
	"fmt"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/record"
)

const (
	// The search ends within a fiftieth of the answer, on a multiple of this, or of the collector's own step.
	searchStepBytes = 256 * units.KiB
	searchParts     = 50
	// basisIterations is the length of a trial for heap_basis: the second starts in a used heap.
	basisIterations = 2
	// ownGuessBytes starts the search for the user's own program. Far below its need, a trial is slow.
	ownGuessBytes = 32 * units.MiB
)

var errNeverFits = errors.New("it completes in no heap")

// Minheap is the result of a search.
type Minheap struct {
	// Bytes is the smallest heap that completed, and FailedBytes the largest that did not, or 0.
	Bytes, FailedBytes int64
	// Failure is how that one ended.
	Failure record.Status
}

// FindMinheap searches for the smallest heap in which a cell's fork ends ok.
// The plan must be prepared.
func (p *Plan) FindMinheap(ctx context.Context, e *executor.Executor, c *Cell, iterations int) (Minheap, error) {
	ceiling := int64(program.MaxHeapBytes)
	if memory := p.Machine.MemoryBytes; memory > 0 && c.Basis == record.Measured {
		ceiling = memory
	}
	need := int64(ownGuessBytes)
	if c.Own == nil {
		need = int64(c.Program.NeedBytes(c.Collector.Target.Format(0), iterations))
	}
	return bisect(max(need, units.MiB), ceiling, max(searchStepBytes, c.Collector.Kind.HeapStepBytes), func(bytes int64) (record.Status, error) {
		order := p.Fork(c, 0)
		order.Heap, order.Schedule = target.Heap{LimitBytes: bytes}, target.Schedule{Measured: iterations}
		fork, err := e.Run(ctx, c.Resolved, c.Target, order)
		if err == nil && c.Own != nil {
			err = c.Own.CheckTrial(ctx, &fork.Outcome, bytes)
		}
		if err != nil {
			return "", err
		}
		e.Notef("%s on %s in %s: %s", c.Workload, c.Collector.Name, units.Bytes(bytes), fork.Status)
		if fork.Status == record.Crashed && bytes > 2*need+64*units.MiB {
			// A runtime may crash in a heap too small to start in, but not in this much.
			return "", fmt.Errorf("%s on %s crashed: %s", c.Workload, c.Collector.Name, fork.Reason)
		}
		return fork.Status, nil
	})
}

// bisect doubles the heap from the guess until a trial is ok, and then halves the gap.
func bisect(guessBytes, ceilingBytes, stepBytes int64, try func(bytes int64) (record.Status, error)) (Minheap, error) {
	// More memory does not cure a workload that is too long for the timeout.
	const maxTimeouts = 4
	var found Minheap
	timeouts := 0
	for bytes := max(1, guessBytes/stepBytes) * stepBytes; ; {
		status, err := try(bytes)
		switch {
		case err != nil:
			return Minheap{}, err
		case status == record.OK:
			found.Bytes = bytes
		default:
			found.FailedBytes, found.Failure = bytes, status
		}
		if status == record.Timeout {
			timeouts++
		}
		switch gap := found.Bytes - found.FailedBytes; {
		case found.Bytes == 0 && (bytes >= ceilingBytes || timeouts >= maxTimeouts):
			return Minheap{}, fmt.Errorf("%w up to %s, where it ends in %s; lower its requests, or raise the timeout", errNeverFits, units.Bytes(bytes), status)
		case found.Bytes == 0:
			bytes = min(2*bytes, ceilingBytes)
		case gap < 2*stepBytes || gap <= found.Bytes/searchParts || found.Bytes <= units.MiB:
			return found, nil
		default:
			bytes = max(units.MiB, (found.FailedBytes+gap/2)/stepBytes*stepBytes)
		}
	}
}

// sameWork is equal for cells that share a minimum heap.
func sameWork(c *Cell) string {
	if c.Own != nil {
		return fmt.Sprint(c.WorkloadIndex, " ", c.ProgramHash, " ", c.CPUs)
	}
	return c.ProgramHash
}

// measureMinheaps finds what 1x is under heap_basis: minheap, for each program
// whose workload does not state it: the least over the sweep's collectors.
func (p *Plan) measureMinheaps(ctx context.Context, e *executor.Executor) error {
	type search struct {
		program   string
		collector *Collector
	}
	searched, least := map[search]bool{}, map[string]int64{}
	for _, c := range p.Cells {
		// Of two sides only the first, the base, is searched, so that both get its heaps.
		if key := (search{sameWork(c), c.Collector}); c.NeedsBasis() && !searched[key] {
			searched[key] = true
			found, err := p.FindMinheap(ctx, e, c, basisIterations)
			if err != nil && !errors.Is(err, errNeverFits) {
				return err
			}
			if err == nil && (least[sameWork(c)] == 0 || found.Bytes < least[sameWork(c)]) {
				least[sameWork(c)] = found.Bytes
			}
		}
	}
	for _, c := range p.Cells {
		if !c.NeedsBasis() {
			continue
		}
		if least[sameWork(c)] == 0 {
			return fmt.Errorf("%s completed in no heap on any collector, so it has no minimum; state minheap in its file, or raise timeout", c.Workload)
		}
		c.SetBasis(least[sameWork(c)])
	}
	return nil
}
