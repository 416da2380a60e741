// Package warn words each warning of a run: its cause, and then its remedy.
//
//nolint:revive // each function's message says what it is for
package warn

import (
	"fmt"
	"strings"
	"time"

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
	return warning.Code("no_steady_state").Newf("the cost of an iteration was still drifting after %d of warm-up; set warmup to a larger count, or make iterations longer", iterations)
}

func HeapRounded(askedBytes, gotBytes int64) Warning {
	return warning.Code("heap_rounded").Newf("the heap of %s became %s, in whole regions or pages; give heaps as multiples of 2 MiB, or use smaller regions", units.Bytes(askedBytes), units.Bytes(gotBytes))
}

func OldUncollected(promotedBytes, iterations float64) Warning {
	return warning.Code("old_uncollected").Newf("%s was promoted and no old cycle ran, so that cost and its pauses are missing; run about %s iterations to see one", units.Bytes(promotedBytes), units.Short(iterations))
}

func Extrapolated(reasons []string) Warning {
	return warning.Extrapolated.Newf("the model extrapolates, so its error here is unknown: %s; trust its trends more than its seconds", strings.Join(reasons, "; "))
}

func ModelError(seen, stated float64, twin string, cells int) Warning {
	return warning.Code("model_error").Newf("the model's GC CPU is %s from that of %s at the median of %s, which passes its stated error of %s by more than noise explains; "+
		"trust the measured figures, and fit the model to this machine with \"calibration: host\"", units.Percent(seen), twin, units.Count(cells, "cell"), units.Percent(stated))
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
	return warning.Code("survivors").Newf("the figures come from the %s that finished, which are a biased sample", units.Count(forks, "fork"))
}

func OneFork() Warning {
	return warning.Code("one_fork").Newf("one fork gives no interval; set forks to 6 or more")
}

func Outlier(fork int, cpuSeconds, meanSeconds float64) Warning {
	return warning.Code("outlier").Newf("fork %d used %s of CPU against a mean of %s; it is kept, and widens the interval", fork, units.Seconds(cpuSeconds), units.Seconds(meanSeconds))
}

func Checksum(fork, iteration int, otherCell fmt.Stringer) Warning {
	return warning.Code("checksum").Newf("fork %d, iteration %d has another checksum than on %s, so they did not do the same work; trust neither", fork, iteration, otherCell)
}

func CodeOnly(code warning.Code) Warning {
	return code.Newf("some iterations carry this warning; the run folder's report has its cause")
}

func NoSamplerOrTrace(why string) Warning {
	return warning.NoGCCPU.Newf("there is no sampler (%s) and no trace to take GC CPU from; rank settings by process CPU, or allow sampling", why)
}

func NoSampler(why string) Warning {
	return warning.NoSampler.Newf("GC CPU is estimated from the runtime's own clock, which can be 5 points off, or more in a program that blocks, as there is no sampler (%s); rank settings by process CPU", why)
}

func LostSamples(lost, kept int64) Warning {
	return warning.Profile.Newf("the sampler lost %d samples and kept %d, so GC's share may be biased; leave gcbench a CPU of its own", lost, kept)
}

func NoSymbols(share float64, why string) Warning {
	return warning.OtherProcesses.Newf("%s of the CPU counts as the application's for lack of symbols (%s), so GC's share may be too low; make the program readable", units.Percent(share), why)
}

func NotGo(share float64) Warning {
	return warning.OtherProcesses.Newf("%s of the CPU went to processes that are not Go, and counts as the application's; measure the Go program alone", units.Percent(share))
}

func OwnSettings(offGoal, cycles int) Warning {
	return warning.Code("own_settings").Newf("%d of %s did not aim at the heap that gcbench set, so the figures are not those of that setting; stop the program or its wrapper from setting GOGC or the memory limit itself", offGoal, units.Count(cycles, "GC cycle"))
}

func NoTrace() Warning {
	return warning.Code("no_trace").Newf("the program wrote no gctrace to its error output, so its cycles, pauses and live size are unknown; have its wrapper pass that output and GODEBUG through")
}

func SeveralGoProcesses() Warning {
	return warning.SeveralProcesses.Newf("several Go processes ran, each with the whole limit, so cycles and pauses are their sums and the live size is their mean; measure one alone")
}

func TornTrace(torn, lines float64) Warning {
	return warning.UnreadLog.Newf("the program's own error output tore %.0f of %.0f lines of the trace, so cycles and pauses may be missing; have it log less, or to standard output", torn, lines)
}

func SeveralJVMs(count int) Warning {
	return warning.SeveralProcesses.Newf("%d JVMs collected, each with the whole heap, so the figures are their sums; measure one alone", count)
}

func UnnamedGCThreads() Warning {
	return warning.NoGCCPU.Newf("this JVM gives its collector's threads no names that gcbench knows, so their CPU time cannot be told from the program's; use JDK 11 or later, or Serial")
}

func NoThreadCPU(shortest time.Duration) Warning {
	return warning.NoGCCPU.Newf("the CPU time of the JVM's threads could not be read; use Linux, and a program that runs for longer than %s", shortest)
}

func Strays(program string, children int) Warning {
	return warning.Code("strays").Newf("%s ended with %d of its child processes still running, which were killed, so their work may be undone; have it wait for them", program, children)
}

func SharedCPUs() Warning {
	return warning.SharedCPUs.Newf("the load shared the server's CPUs, which inflates wall time and latency, though only the server's CPU time is counted; give the server fewer CPUs")
}

func GoCommand(subcommand string) Warning {
	return warning.Code("go_command").Newf("go %s is measured whole, with its compiler and linker; build the program first, and measure that", subcommand)
}

func NeverCollected(program string) Warning {
	return warning.NeverCollected.Newf("%s never collected while it was measured, so no setting can save it any GC; if that is not how it really runs, give it more work or less heap", program)
}

func ShortIterations(short, iterations int, minSeconds float64) Warning {
	return warning.Code("short_iterations").Newf("%d of %s took under %s, too little to time by lines of output; make them longer, or have the program flush each line as it writes it", short, units.Count(iterations, "iteration"), units.Seconds(minSeconds))
}

func MarksOnAnotherClock() Warning {
	return warning.Code("marks").Newf("the program's iterations are timed on another clock than gcbench's, so single pauses and heap sizes cannot be placed in them; build it with this release's harness library, and run it on this host's clock")
}

func OverlappingMarks() Warning {
	return warning.Code("marks").Newf("the program's iterations overlap, so the whole run counts as one; mark them in one goroutine of one process")
}

func ShortWarmup(iterations, warmup int) Warning {
	return warning.Code("short_warmup").Newf("the program ran %s, too few for %d of warm-up, so the last is measured; have it run more", units.Count(iterations, "iteration"), warmup)
}

func Cleanup(err error) Warning {
	return warning.Code("cleanup").Newf("later forks may find what this one left, as %v", err)
}

func TimerStopped(share float64) Warning {
	return warning.Code("timer_stopped").Newf("the benchmark stops its timer within its loop, for %s of the time, and that work is in every figure but the allocation; move it out of the loop", units.Percent(share))
}

func GOMAXPROCS(chosen, cpus int) Warning {
	return warning.Code("gomaxprocs").Newf("the runtime chose GOMAXPROCS=%d for %s, as it does under a CPU quota; lower cpus, or raise the quota", chosen, units.Count(cpus, "CPU"))
}

func HeapGoal(goalBytes, askedBytes float64) Warning {
	return warning.Code("heap_goal").Newf("the heap goal was %s, not the %s asked for; add warm-up iterations, in which the limit is fitted", units.Bytes(goalBytes), units.Bytes(askedBytes))
}

func CommandHeapGoal(goalBytes, askedBytes float64) Warning {
	return warning.Code("heap_goal").Newf("the heap goal was %s, not the %s asked for, as the limit also counts the runtime's own memory, which differs with the program and GOMAXPROCS; read the cell as a heap of that size, which heap_goal_bytes records", units.Bytes(goalBytes), units.Bytes(askedBytes))
}

func GCLimiter() Warning {
	return warning.Code("gc_limiter").Newf("the runtime capped GC at half the CPU and let the heap overshoot, so this cell understates its cost; give it more heap")
}

func OffCPU(ratio, share, low, high float64) Warning {
	return warning.OffCPU.Newf("the runtime counted %.2f times the CPU that the OS gave it, so GC's share is estimated at %s but may be from %s to %s; use a quiet host", ratio, units.Percent(share), units.Percent(low), units.Percent(high))
}

func OffCPUSampled(ratio, share float64, samples int64, estimated float64) Warning {
	return warning.OffCPU.Newf("the runtime counted %.2f times the CPU that the OS gave it, so GC's share of %s is taken from %s, where the runtime's estimate was %s; use a quiet host, as waiting for a CPU also changes how the collector works", ratio, units.Percent(share), units.Count(samples, "sample"), units.Percent(estimated))
}

func PauseCPU(shareOfGC, shareOfProcess float64) Warning {
	return warning.PauseCPU.Newf("pauses are %s of GC CPU, and the runtime charges them to every CPU, so it may overstate by up to %.1f points of the share; check with profile: true", units.Percent(shareOfGC), 100*shareOfProcess)
}

func UnreadableProfile(err error) Warning {
	return warning.Profile.Newf("the CPU profile could not be read (%v); check that the disk has room", err)
}

func FewSamples(samples int64) Warning {
	return warning.Profile.Newf("the profile has only %d samples, so GC's share is rough; measure more work, or more iterations", samples)
}

func LowCoverage(share float64) Warning {
	return warning.Profile.Newf("the CPU profile covers only %s of the CPU time, as it does when threads often sleep or wait for a CPU, so its shares are biased; use a quiet host, or prefer gc_share", units.Percent(share))
}

func JVMWarning(said string) Warning {
	return warning.Code("jvm_warning").Newf("the JVM said %q; check that the cell ran as its flags say", said)
}

func ProcessorCount(got, want int) Warning {
	return warning.Code("processor_count").Newf("the JVM sized itself for %s, not %d, as it does under a CPU quota; lower cpus, or raise the quota", units.Count(got, "CPU"), want)
}

func Allocation(gotBytes, wantBytes float64) Warning {
	return warning.Code("allocation").Newf("a request allocated %s, where its layouts come to %s; unless a flag changes the size of objects, the compiler removed some", units.Bytes(gotBytes), units.Bytes(wantBytes))
}

func JIT(share float64) Warning {
	return warning.Code("jit").Newf("the JIT compiler took %s of the CPU in the measured iterations, so the code was not yet warm; give it more warm-up, or longer iterations", units.Percent(share))
}

func JITInShare(share, jitShare float64) Warning {
	return warning.Code("jit_in_share").Newf("GC's share of %s is of all the CPU, %s of which went to the JIT compiler; without that it is %s, which is nearer to what a long run would show",
		units.Percent(share), units.Percent(jitShare), units.Percent(share/(1-jitShare)))
}

func UnreadLog(lines int, firstLine int64) Warning {
	return warning.UnreadLog.Newf("%s of the JVM's log could not be read, from line %d on, so pauses may be missing; run 'gcbench log' on it to see them", units.Count(lines, "line"), firstLine)
}

func NoGCCPUInJDK() Warning {
	return warning.NoGCCPU.Newf("this JDK does not report its GC CPU, and this system does not report that of each thread; use JDK 26 or later, or Linux")
}

func UnclassifiedThreads(share float64, names []string) Warning {
	return warning.Code("unclassified_threads").Newf("%s of the CPU went to threads that gcbench does not know (%s); if they are the collector's, add that to GC's share", units.Percent(share), strings.Join(names, ", "))
}

func FixedLayout(cause error) Warning {
	first, _, _ := strings.Cut(cause.Error(), "\n")
	return warning.FixedLayout.Newf("its functions lie alike in every fork, so a change of up to a few percent may be luck: it cannot be linked again, as %s; a new layout needs go build of Go 1.23 or later, and sources that stay as they are", strings.TrimSuffix(first, ":"))
}

func NoTurns(why string) Warning {
	return warning.NoTurns.Newf("it ran alone, and its ratios are the noisier for that, since %s; --schedule alone skips the attempt", why)
}

func CoarseAllocation(cycleBytes float64) Warning {
	return warning.CoarseAllocation.Newf("a cycle allocates only about %s and the log gives whole MiB, so alloc_bytes may be a third off; take it from a cell with a larger heap",
		units.Bytes(cycleBytes))
}

// Overloaded is of one phase, unless that is "".
func Overloaded(phase string, servedPerSecond, ratePerSecond float64) Warning {
	if phase != "" {
		phase = fmt.Sprintf("in the phase %q, ", phase)
	}
	return warning.Code("overloaded").Newf("%sthe threads served %s requests a second of the %s that arrived, so latency is that of a growing queue; lower the rate, or give it more threads or heap",
		phase, units.Digits(servedPerSecond, 3), units.Digits(ratePerSecond, 3))
}
