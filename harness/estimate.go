package harness

import (
	"math"
	"time"

	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/measure/gocpu"
)

func (s stretch) result() Result {
	r := Result{
		Wall: time.Duration(s.wallNs), ProcessCPU: time.Duration(s.processCPUNs), Cycles: int(s.cycles),
		AllocatedBytes: s.allocatedBytes, PauseTotal: time.Duration(s.pauseNs),
	}
	if s.cycles > 0 {
		r.LiveBytes = new(s.liveBytes)
	}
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
	add := func(w warning.Warning) { warnings = append(warnings, Warning(w)) }
	unknown := Estimate{math.NaN(), 0, 1}
	cpuNs, gcNs, totalNs := float64(s.processCPUNs), s.window.GCNs(), s.window.TotalNs()
	if s.cycles == 0 || totalNs == 0 {
		return unknown, []Warning{Warning(warning.LibraryNoCycles(gocpu.MinCycles))}
	}
	if cpuNs <= 0 {
		return unknown, []Warning{Warning(warning.LibraryTooShort())}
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
		add(warning.LibraryFewCycles(gocpu.MinCycles, math.Ceil(gocpu.MinCycles/n)))
	}
	if float64(max(s.headNs, s.tailNs)) > maxMismatch*float64(s.wallNs) {
		// At worst every P ran in the tail, and the rest of the CPU time is all that the window had.
		least = min(least, gcNs/totalNs*max(0, 1-float64(s.tailNs)*float64(s.procs)/cpuNs))
		if s.cycles >= gocpu.MinCycles {
			add(warning.LibraryUnevenCycles(rounded(time.Duration(s.headNs)), rounded(time.Duration(s.tailNs))))
		}
	}
	if ratio > gocpu.MaxRatio {
		add(warning.LibraryOffCPU(ratio))
	}
	// At worst only one P had work to do in each pause.
	pauses := s.window.PauseNs / max(gcNs, 1)
	overstated := pauses * (1 - 1/float64(s.procs))
	least *= 1 - overstated
	if value*overstated > gocpu.Slack {
		add(warning.LibraryPauseCPU(pauses))
	}
	low, high := gocpu.Range(least, most)
	return Estimate{value, low, high}, warnings
}

// mayBeDiluted reports whether a share rests on the guess that what ran before the stretch
// was like it. A set-up on more threads breaks that, and a mark has no range to say so with.
func (s stretch) mayBeDiluted(share float64) bool {
	raw := s.window.GCNs() / float64(s.processCPUNs)
	return float64(s.headNs) > maxMismatch*float64(s.wallNs) && raw-share > gocpu.Slack
}
