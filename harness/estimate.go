package harness

import (
	"fmt"
	"math"
	"time"

	"github.com/gcbench/gcbench/internal/measure/gocpu"
)

func (s stretch) result() Result {
	r := Result{Wall: time.Duration(s.wallNs), ProcessCPU: time.Duration(s.processCPUNs), Cycles: int(s.cycles)}
	r.Cores = float64(s.processCPUNs) / float64(max(s.wallNs, 1))
	r.GCShare, r.Warnings = s.share()
	r.GCCPUSeconds, r.GCCores = r.GCShare.times(r.ProcessCPU.Seconds()), r.GCShare.times(r.Cores)
	return r
}

// maxMismatch is the part of a stretch by which the counters' window may differ from it unremarked.
// At a share of a half, that is an error of 5 points.
const maxMismatch = 0.1

// share is the collector's time by the runtime's count, deflated by as much as the runtime overcounted all time.
func (s stretch) share() (Estimate, []Warning) {
	var warnings []Warning
	warnf := func(code, format string, args ...any) {
		warnings = append(warnings, Warning{code, fmt.Sprintf(format, args...)})
	}
	unknown := Estimate{math.NaN(), 0, 1}
	cpuNs, gcNs, totalNs := float64(s.processCPUNs), s.window.GCNs(), s.window.TotalNs()
	if s.cycles == 0 || totalNs == 0 {
		warnf("no_cycles", "no GC cycle ended, so what this garbage will cost is not known yet; measure more work, enough for %d cycles", gocpu.MinCycles)
		return unknown, warnings
	}
	if cpuNs <= 0 {
		warnf("too_short", "the operating system counted no CPU time in so short a stretch; measure more work")
		return unknown, warnings
	}

	// What the program did between the last cycle and the start is in the window too. Take it to be like the rest.
	insideNs := float64(max(s.wallNs-s.tailNs, 1))
	ratio := totalNs * insideNs / (insideNs + float64(s.headNs)) / cpuNs
	// Below 1, CPU time was spent where the runtime has not counted it, and the collector's is then right as it stands.
	raw := gcNs / cpuNs
	value := min(1, raw/max(1, ratio))
	least, most := min(value, gcNs/totalNs), raw

	if s.cycles < gocpu.MinCycles {
		// A cycle that is under way at either end is counted whole, or not at all.
		n := float64(s.cycles)
		least, most = least*(n-1)/n, most*(n+1)/n
		warnf("few_cycles", "with under %d GC cycles, one more or less changes the figure; measure %.0f times as much work", gocpu.MinCycles, math.Ceil(gocpu.MinCycles/n))
	}
	if float64(max(s.headNs, s.tailNs)) > maxMismatch*float64(s.wallNs) {
		// At worst every P ran in the tail, and the rest of the CPU time is all that the window had.
		least = min(least, gcNs/totalNs*max(0, 1-float64(s.tailNs)*float64(s.procs)/cpuNs))
		if s.cycles >= gocpu.MinCycles {
			warnf("uneven_cycles", "the runtime's counters move when a GC cycle ends, and none did for %s before the start and %s before the end; call runtime.GC before starting, or measure more work",
				rounded(time.Duration(s.headNs)), rounded(time.Duration(s.tailNs)))
		}
	}
	if ratio > gocpu.MaxRatio {
		warnf("off_cpu", "the runtime counted %.2f times the CPU that the OS gave it, as it does when threads block in system calls or wait for a CPU; rely on the range, or have gcbench sample the program from outside", ratio)
	}
	// At worst only one P had work to do in each pause.
	pauses := s.window.PauseNs / max(gcNs, 1)
	overstated := pauses * (1 - 1/float64(s.procs))
	least *= 1 - overstated
	if value*overstated > gocpu.Slack {
		warnf("pause_cpu", "pauses are %.0f%% of GC CPU, and the runtime charges them to every CPU, so it may overstate; rely on the range, or have gcbench sample the program from outside", 100*pauses)
	}
	low, high := gocpu.Range(least, most)
	return Estimate{value, low, high}, warnings
}
