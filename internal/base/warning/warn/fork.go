// Package warn words each warning of a run: its cause, and then its remedy.
//
//nolint:revive // each function's message says what it is for
package warn

import (
	"fmt"
	"strings"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning"
)

type Warning = warning.Warning

func Steal(share float64) Warning {
	return warning.Steal.Newf("the hypervisor took %s of the fork's CPUs, which inflates wall time and latency; rely on the CPU figures, or use a dedicated host", units.Percent(share))
}

func BusyHost(share float64) Warning {
	return warning.BusyHost.Newf("other processes used %s of the fork's CPUs, which inflates wall time and latency; stop them, or pin the sweep to other CPUs", units.Percent(share))
}

func Throttled(seconds float64) Warning {
	return warning.Throttled.Newf("a CPU quota held the fork back for %.1f s, which inflates wall time and latency; lower cpus to the quota, or raise it", seconds)
}

func NotPinned(got, want string) Warning {
	return warning.NotPinned.Newf("the fork ran on CPUs %s, not %s; something else sets its affinity, such as a cpuset", got, want)
}

func NoSteadyState(iterations int) Warning {
	return warning.NoSteadyState.Newf("the cost of an iteration was still drifting after %d of warm-up; set warmup to a larger count, or make iterations longer", iterations)
}

func HeapRounded(askedBytes, gotBytes int64) Warning {
	return warning.HeapRounded.Newf("the heap of %s became %s, in whole regions or pages; give heaps as multiples of 2 MiB, or use smaller regions", units.Bytes(askedBytes), units.Bytes(gotBytes))
}

func OldUncollected(promotedBytes, iterations float64) Warning {
	return warning.OldUncollected.Newf("%s was promoted and no old cycle ran, so that cost and its pauses are missing; run about %s iterations to see one", units.Bytes(promotedBytes), units.Short(iterations))
}

func Extrapolated(reasons []string) Warning {
	return warning.Extrapolated.Newf("the model extrapolates, so its error here is unknown: %s; trust its trends more than its seconds", strings.Join(reasons, "; "))
}

func FewCycles(cycles int, remedy Remedy) Warning {
	return warning.FewCycles.Newf("%s in all the measured iterations is too few for a steady figure; %s", units.Count(cycles, "GC cycle"), remedy)
}

func FewCyclesInIteration(cycles int, remedy Remedy) Warning {
	return warning.FewCycles.Newf("an iteration with %s is too short to attribute, though the sum over iterations holds to within a cycle; %s", units.Count(cycles, "GC cycle"), remedy)
}

// Remedy is a way to get more GC cycles.
type Remedy string

const (
	MoreWork     Remedy = "give the program more work, or less heap"
	MoreRequests Remedy = "raise requests, or use a smaller heap"
)

func RaiseRequestsTo(requests float64) Remedy {
	return Remedy("raise requests to about " + units.Digits(requests, 2))
}

func Survivors(forks int) Warning {
	return warning.Survivors.Newf("the figures come from the %s that finished, which are a biased sample", units.Count(forks, "fork"))
}

func OneFork() Warning {
	return warning.OneFork.Newf("one fork gives no interval; set forks to 6 or more")
}

func Outlier(fork int, cpuSeconds, meanSeconds float64) Warning {
	return warning.Outlier.Newf("fork %d used %s of CPU against a mean of %s; it is kept, and widens the interval", fork, units.Seconds(cpuSeconds), units.Seconds(meanSeconds))
}

func Checksum(fork, iteration int, otherCell fmt.Stringer) Warning {
	return warning.Checksum.Newf("fork %d, iteration %d has another checksum than on %s, so they did not do the same work; trust neither", fork, iteration, otherCell)
}

func CodeOnly(code warning.Code) Warning {
	return code.Newf("some iterations carry this warning; the run folder's report has its cause")
}
