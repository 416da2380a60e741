// Package sampler samples other processes' stacks through Linux's perf events,
// and says what their Go code was doing. Its timer is its own and counts only
// time on a CPU, so programs that block, and busy hosts, do not bias it as they
// do the runtime's counters and pprof. It knows nothing of how programs are started.
package sampler

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/gostack"
)

// Profile is the samples of a program and its descendants, over time.
type Profile struct {
	// Period is the CPU time that a sample stands for.
	Period time.Duration
	// Kernel says that time in the kernel was sampled, which takes privilege. If so, a
	// share of the samples is a share of the process's CPU time, and otherwise of its user time alone.
	Kernel bool
	// Lost counts the records that the kernel dropped because they were not read in time.
	Lost int64
	// Unreadable says which programs had no symbols to be read, and why. Their samples count as foreign.
	Unreadable []string

	// bins is in order of time, and has none that is empty.
	bins []bin
	// shift is the base-2 logarithm of a bin's width in nanoseconds.
	shift int
	// allocating counts the samples in the allocator, by who called it.
	allocating map[allocatingStack]int64
	// stacks is nil unless they were asked for.
	stacks *stackLog
	// inRuntime counts the samples whose innermost function is the allocator's or the
	// collector's, and so has a caller. callerless counts those of them that showed none.
	inRuntime, callerless int64
}

// MaxMissingShare is the part of the samples or cycles above which those that are missing or foreign can move a share by a point or two.
const MaxMissingShare = 0.05

// notGo is the slot of a bin for samples of other languages.
const notGo = gostack.Activities

type bin struct {
	index  int64
	counts [notGo + 1]uint32
}

// maxBins holds a profile to 5 MiB. Two minutes of CPU are kept exactly, and an hour's run to within 70 ms.
const maxBins = 1 << 17

func (p *Profile) find(index int64) (at int, found bool) {
	return slices.BinarySearchFunc(p.bins, index, func(b bin, index int64) int { return cmp.Compare(b.index, index) })
}

func (p *Profile) add(timeNs int64, slot gostack.Activity) {
	for len(p.bins) >= maxBins {
		p.coarsen()
	}
	at, found := p.find(timeNs >> p.shift)
	if !found {
		p.bins = slices.Insert(p.bins, at, bin{index: timeNs >> p.shift})
	}
	p.bins[at].counts[slot]++
}

// coarsen doubles the width of the bins.
func (p *Profile) coarsen() {
	p.shift++
	merged := p.bins[:0]
	for _, b := range p.bins {
		b.index >>= 1
		if len(merged) == 0 || merged[len(merged)-1].index != b.index {
			merged = append(merged, b)
			continue
		}
		for slot, n := range b.counts {
			merged[len(merged)-1].counts[slot] += n
		}
	}
	p.bins = merged
}

// Between counts the samples with fromNs <= CLOCK_MONOTONIC < toNs. Those of
// processes that are not Go count as Application, and foreign says how many
// they were. The counts of adjoining spans add up to that of the whole.
func (p *Profile) Between(fromNs, toNs int64) (counts gostack.Counts, foreign int64) {
	if toNs <= fromNs {
		return counts, 0
	}
	widthNs := int64(1) << p.shift
	first, _ := p.find(fromNs >> p.shift)
	for _, b := range p.bins[first:] {
		startNs := b.index << p.shift
		if startNs >= toNs {
			break
		}
		// A bin that the span cuts is shared out in proportion.
		from, to := max(fromNs, startNs)-startNs, min(toNs-startNs, widthNs)
		for slot, n := range b.counts {
			part := int64(n)*to/widthNs - int64(n)*from/widthNs
			if slot == int(notGo) {
				foreign += part
			} else {
				counts[slot] += part
			}
		}
	}
	counts[gostack.Application] += foreign
	return counts, foreign
}

// CheckStacks returns an error if the kernel gave only the innermost function of
// most stacks, as older ones do on arm64. Nearly all of the collector's work then passes for the application's.
func (p *Profile) CheckStacks() error {
	if 2*p.callerless > p.inRuntime {
		return errors.New("this kernel gives only the innermost function of each stack, which hides the collector; use a newer kernel")
	}
	return nil
}

// CheckShare returns an error if so few samples are the collector's that the
// runtime's own estimate of its share cannot be of the same run.
func CheckShare(counts gostack.Counts, estimatedShare float64) error {
	// A busy host inflates an uncorrected estimate about threefold (docs/method.md).
	const maxFactor = 4
	// With this many expected, chance leaves under a quarter less than once in a million runs.
	const minExpected = 40
	total, found := float64(counts.Total()), float64(counts.Explicit())
	if expected := estimatedShare * total; expected >= minExpected && found < expected/maxFactor {
		return fmt.Errorf("its samples put GC's share at %s and the runtime at %s, so their stacks are likely cut short; use a newer kernel, or raise kernel.perf_event_max_stack",
			units.Percent(found/total), units.Percent(estimatedShare))
	}
	return nil
}

// Available says why sampling is not possible here, or returns nil.
func Available() error {
	s, err := Follow(os.Getpid())
	if err == nil {
		s.Stop()
	}
	return err
}
