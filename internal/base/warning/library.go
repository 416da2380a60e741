//nolint:revive // each function's message says what it is for
package warning

import "time"

func LibraryNoCycles(enough int) Warning {
	return Code("no_cycles").Newf("no GC cycle ended, so what this garbage will cost is not known yet; measure more work, enough for %d cycles", enough)
}

func LibraryTooShort() Warning {
	return Code("too_short").Newf("the operating system counted no CPU time in so short a stretch; measure more work")
}

func LibraryFewCycles(enough int, factor float64) Warning {
	return FewCycles.Newf("with under %d GC cycles, one more or less changes the figure; measure %.0f times as much work", enough, factor)
}

func LibraryUnevenCycles(head, tail time.Duration) Warning {
	return Code("uneven_cycles").Newf("the runtime's counters move when a GC cycle ends, and none did for %s before the start and %s before the end; call runtime.GC before starting, or measure more work", head, tail)
}

func LibraryOffCPU(ratio float64) Warning {
	return OffCPU.Newf("the runtime counted %.2f times the CPU that the OS gave it, as it does when threads block in system calls or wait for a CPU; rely on the range, or have gcbench sample the program from outside", ratio)
}

func LibraryPauseCPU(shareOfGC float64) Warning {
	return PauseCPU.Newf("pauses are %.0f%% of GC CPU, and the runtime charges them to every CPU, so it may overstate; rely on the range, or have gcbench sample the program from outside", 100*shareOfGC)
}

func LibraryUntimed(untimed time.Duration) Warning {
	return Code("untimed").Newf("the GC figures include %s for which the timer did not run; call harness.Benchmark just before the loop, and do not stop the timer", untimed)
}

func LibraryUnmarked(err error, variable string) Warning {
	return Code("unmarked").Newf("gcbench was not told of an iteration (%v); let the program write the file named in %s", err, variable)
}
