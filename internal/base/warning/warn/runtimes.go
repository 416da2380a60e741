//nolint:revive // each function's message says what it is for
package warn

import (
	"strings"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning"
)

func GOMAXPROCS(chosen, cpus int) Warning {
	return warning.GOMAXPROCS.Newf("the runtime chose GOMAXPROCS=%d for %s, as it does under a CPU quota; lower cpus, or raise the quota", chosen, units.Count(cpus, "CPU"))
}

func HeapGoal(goalBytes, askedBytes float64) Warning {
	return warning.HeapGoal.Newf("the heap goal was %s, not the %s asked for; add warm-up iterations, in which the limit is fitted", units.Bytes(goalBytes), units.Bytes(askedBytes))
}

func GCLimiter() Warning {
	return warning.GCLimiter.Newf("the runtime capped GC at half the CPU and let the heap overshoot, so this cell understates its cost; give it more heap")
}

func OffCPU(ratio, share, low, high float64) Warning {
	return warning.OffCPU.Newf("the runtime counted %.2f times the CPU that the OS gave it, so GC's share is estimated at %s but may be from %s to %s; use a quiet host", ratio, units.Percent(share), units.Percent(low), units.Percent(high))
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
	return warning.JVMWarning.Newf("the JVM said %q; check that the cell ran as its flags say", said)
}

func ProcessorCount(got, want int) Warning {
	return warning.ProcessorCount.Newf("the JVM sized itself for %s, not %d, as it does under a CPU quota; lower cpus, or raise the quota", units.Count(got, "CPU"), want)
}

func Allocation(gotBytes, wantBytes float64) Warning {
	return warning.Allocation.Newf("a request allocated %s, where its layouts come to %s; unless a flag changes the size of objects, the compiler removed some", units.Bytes(gotBytes), units.Bytes(wantBytes))
}

func JIT(share float64) Warning {
	return warning.JIT.Newf("the JIT compiler took %s of the CPU in the measured iterations, so the code was not yet warm; give it more warm-up, or longer iterations", units.Percent(share))
}

func UnreadLog(lines int, firstLine int64) Warning {
	return warning.UnreadLog.Newf("%s of the JVM's log could not be read, from line %d on, so pauses may be missing; run 'gcbench log' on it to see them", units.Count(lines, "line"), firstLine)
}

func NoGCCPUInJDK() Warning {
	return warning.NoGCCPU.Newf("this JDK does not report its GC CPU, and this system does not report that of each thread; use JDK 26 or later, or Linux")
}

func UnclassifiedThreads(share float64, names []string) Warning {
	return warning.UnclassifiedThreads.Newf("%s of the CPU went to threads that gcbench does not know (%s); if they are the collector's, add that to GC's share", units.Percent(share), strings.Join(names, ", "))
}
