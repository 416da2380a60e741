package fit

import "math"

// tolerance is about what two trials of one workload differ by on a quiet host.
const tolerance = 0.07

// knobs are the parts of a design that runs corrected.
type knobs struct{ live, density, recent, promotion, compute bool }

// cost is the figure that stands for the collector's work, and its name.
// A JVM's CPU times are rounded to 10 ms, so its elapsed times serve better. A
// brief trial may meet no old collection, so young pauses are matched where both sides have them.
func (e *evidence) cost(got figures) (name string, logged, run float64) {
	switch {
	case e.isGo():
		return "GC CPU", e.cpu, got.cpu
	case !e.pausesDoTheWork():
		return "concurrent time", e.concurrent, got.concurrent
	case e.youngPauses > 0 && got.youngPauses > 0:
		return "young pause time", e.youngPauses, got.youngPauses
	}
	return "pause time", e.pauses, got.pauses
}

// corrected moves each free parameter by the error of the figure that it
// governs, and marks it in k. It also returns those errors, as log ratios.
func (d design) corrected(e *evidence, got figures, k *knobs) (next design, errs []float64) {
	// One noisy trial must not throw the design far.
	const maxStep = 3
	ratio := func(want, have float64) (float64, bool) {
		if !(want > 0 && have > 0) {
			return 1, false
		}
		errs = append(errs, math.Abs(math.Log(want/have)))
		return within(want/have, 1.0/maxStep, maxStep), true
	}
	if r, ok := ratio(e.liveBytes, got.liveBytes); ok {
		k.live, d.liveBytes, d.recentBytes = true, d.liveBytes*r, d.recentBytes*r
	}
	// No parameter governs the cycles, but a design that upsets them is a worse one.
	ratio(e.cycles, got.cycles)
	const minPromotion = 0.005
	unseen := max(minPromotion, e.promotedResolution, got.promotedResolution)
	if off := e.promoted - got.promoted; math.Abs(off) > unseen {
		k.promotion, d.promotion = true, d.promotion+off
		ratio(e.promoted+unseen, got.promoted+unseen)
	}
	if d.bytesPerSecond == 0 {
		if _, ok := ratio(e.bytesPerSecond, got.bytesPerSecond); ok {
			k.compute = true
			d.computeSeconds += (1/e.bytesPerSecond - 1/got.bytesPerSecond) * float64(d.threads)
		}
	}
	_, logged, run := e.cost(got)
	r, ok := ratio(logged, run)
	// A young collection costs what survives it. More survivors would also be
	// promoted, so once that is too much, or at a bound, the density takes over.
	overflows := r > 1 && got.promoted > e.promoted+unseen && d.promotion <= 0
	if ok && e.pausesDoTheWork() && !overflows {
		before := d.recentBytes
		d.recentBytes *= r
		d = d.bounded()
		k.recent, r = true, r*before/d.recentBytes
	}
	if math.Abs(r-1) > 1e-9 {
		k.density, d.objectBytes = true, d.objectBytes/r
	}
	return d.bounded(), errs
}
