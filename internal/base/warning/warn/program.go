//nolint:revive // each function's message says what it is for
package warn

import (
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning"
)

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
	return warning.OwnSettings.Newf("%d of %s did not aim at the heap that gcbench set, so the figures are not those of that setting; stop the program or its wrapper from setting GOGC or the memory limit itself", offGoal, units.Count(cycles, "GC cycle"))
}

func NoTrace() Warning {
	return warning.NoTrace.Newf("the program wrote no gctrace to its error output, so its cycles, pauses and live size are unknown; have its wrapper pass that output and GODEBUG through")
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

func NoThreadCPU(shortest time.Duration) Warning {
	return warning.NoGCCPU.Newf("the CPU time of the JVM's threads could not be read; use Linux, and a program that runs for longer than %s", shortest)
}

func Strays(program string, children int) Warning {
	return warning.Strays.Newf("%s ended with %d of its child processes still running, which were killed, so their work may be undone; have it wait for them", program, children)
}

func SharedCPUs() Warning {
	return warning.SharedCPUs.Newf("the load shared the server's CPUs, which inflates wall time and latency, though only the server's CPU time is counted; give the server fewer CPUs")
}

func GoCommand(subcommand string) Warning {
	return warning.GoCommand.Newf("go %s is measured whole, with its compiler and linker; build the program first, and measure that", subcommand)
}

func NeverCollected(program string) Warning {
	return warning.NeverCollected.Newf("%s never collected while it was measured, so no setting can save it any GC; if that is not how it really runs, give it more work or less heap", program)
}

func ShortIterations(short, iterations int, minSeconds float64) Warning {
	return warning.ShortIterations.Newf("%d of %s took under %s, too little to time by lines of output; make them longer, or have the program flush each line as it writes it", short, units.Count(iterations, "iteration"), units.Seconds(minSeconds))
}

func OverlappingMarks() Warning {
	return warning.Marks.Newf("the program's iterations overlap, so the whole run counts as one; mark them in one goroutine of one process")
}

func ShortWarmup(iterations, warmup int) Warning {
	return warning.ShortWarmup.Newf("the program ran %s, too few for %d of warm-up, so the last is measured; have it run more", units.Count(iterations, "iteration"), warmup)
}

func Cleanup(err error) Warning {
	return warning.Cleanup.Newf("later forks may find what this one left, as %v", err)
}

func TimerStopped(share float64) Warning {
	return warning.TimerStopped.Newf("the benchmark stops its timer within its loop, for %s of the time, and that work is in every figure but the allocation; move it out of the loop", units.Percent(share))
}
