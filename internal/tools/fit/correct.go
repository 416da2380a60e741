package fit

import (
	"cmp"
	"math"

	"github.com/gcbench/gcbench/internal/base/units"
)

// A knob is a part of a design that trials can move.
type knob int

const (
	liveKnob knob = iota
	lastingKnob
	lifetimeKnob
	burstKnob
	lastingDensityKnob
	settledDensityKnob
	computeKnob
	serialKnob
	storesKnob
	codeKnob
	knobCount
)

// basis holds, for each knob that trials have moved, what it was fitted to.
type basis [knobCount]string

// A match sets a run of the workload beside each of the evidence's observations.
type match struct {
	*Evidence
	got []Figures
	// countsOnly leaves out all that depends on a machine's speed.
	countsOnly bool
}

// mean returns that of a value over the observations for which it is not NaN, or NaN.
func (m match) mean(of func(want, got *Figures) float64) float64 {
	var sum, count float64
	for i := range m.got {
		if value := of(&m.Observations[i].Figures, &m.got[i]); !math.IsNaN(value) {
			sum += value
			count++
		}
	}
	return sum / count
}

func logRatio(figure Figure, want, got *Figures) float64 {
	slack := aboutFigures[figure].slack
	return math.Log((want[figure] + slack) / (got[figure] + slack))
}

// shortfall is the factor by which the workload's figure should rise, if the figure is known.
func (m match) shortfall(figure Figure) (factor float64, known bool) {
	// One noisy trial must not throw the design far.
	const maxStep = 3
	factor = math.Exp(m.mean(func(want, got *Figures) float64 { return logRatio(figure, want, got) }))
	return within(factor, 1.0/maxStep, maxStep), !math.IsNaN(factor) && (aboutFigures[figure].count || !m.countsOnly)
}

// firstKnown returns the shortfall of the first of some figures that both sides have, and its name.
func (m match) firstKnown(figures ...Figure) (factor float64, name string) {
	for _, figure := range figures {
		if factor, known := m.shortfall(figure); known {
			return factor, aboutFigures[figure].name
		}
	}
	return 1, ""
}

// distance is the weighted sum of the squared errors.
func (m match) distance() (sum float64) {
	for figure, about := range aboutFigures {
		if about.count || !m.countsOnly {
			sum += orZero(m.mean(func(want, got *Figures) float64 { return math.Pow(about.weight*logRatio(Figure(figure), want, got), 2) }))
		}
	}
	return sum
}

// A correction moves each knob by the error of the figure that it governs.
type correction struct {
	match
	design
	basis
}

func (c *correction) note(k knob, figureName string) { c.basis[k] = cmp.Or(figureName, c.basis[k]) }

// correctHeap is for what is live, and how long.
func (c *correction) correctHeap() {
	o := c.main()
	// Under GOGC the live size sets the cycles, which a log shows more finely. Go's least heap breaks that tie.
	const minLiveBytes = 3 * units.MiB
	if factor, known := c.shortfall(Cycles); known && o.Heap.GOGC > 0 && o.liveBytes() > minLiveBytes && c.growth == nil {
		c.liveBytes /= factor
		c.note(liveKnob, aboutFigures[Cycles].name)
	} else if factor, name := c.firstKnown(Live, Floor); name != "" && c.growth == nil {
		c.liveBytes = max(c.liveBytes/2, c.liveBytes+(1-1/factor)*(o.liveBytes()+aboutFigures[Live].slack))
		c.note(liveKnob, name)
	}
	if !o.pausesDoTheWork() {
		return
	}
	_, name := c.firstKnown(Survived, YoungPauses, Pauses)
	c.lastingBytes *= c.survivalShortfall()
	c.note(lastingKnob, name)
	if factor, name := c.firstKnown(Unevenness); name != "" && (factor > 1 || c.burstBytes >= minBurstBytes) {
		c.burstBytes = max(c.burstBytes, minBurstBytes/2) * math.Pow(factor, 1.5)
		c.note(burstKnob, name)
	}
}

// survivalShortfall is the factor by which more should survive.
func (m match) survivalShortfall() float64 {
	factor, _ := m.firstKnown(Survived, YoungPauses, Pauses)
	// Pauses that are too short on the whole, but too many, want dearer objects and not more of them.
	if stops, known := m.shortfall(Stops); known && factor > 1 && stops < 1 {
		return stops
	}
	return factor
}

// correctLifetime makes what survives live longer while too little of it is promoted. Where it can live no longer, settled data turns over.
func (c *correction) correctLifetime() {
	factor, known := c.shortfall(Promoted)
	if !known || !c.main().pausesDoTheWork() {
		return
	}
	// More survivors will be promoted more without any help.
	if more, name := c.firstKnown(Survived); name != "" && (more > 1) == (factor > 1) {
		factor = math.Exp(math.Copysign(max(0, math.Abs(math.Log(factor))-math.Abs(math.Log(more))), factor-1))
	}
	// Promotion levels off as lifetimes grow, so a small miss would drive them far.
	const tolerance = 1.1
	if factor < tolerance && factor > 1/tolerance {
		return
	}
	c.note(lifetimeKnob, aboutFigures[Promoted].name)
	// What lives through this many collections is promoted by any policy that could promote more.
	const oldCycles = 4
	if factor > 1 && c.lastingBytes >= maxLastingPart*c.liveBytes && c.lifetimeBytes > oldCycles*c.main().cycleBytes() || factor < 1 && c.turnover > usualTurnover {
		c.turnover = max(usualTurnover, c.turnover+c.mean(func(want, got *Figures) float64 { return want[Promoted] - got[Promoted] }))
		return
	}
	c.design = c.withLifetime(c.lifetimeBytes*math.Sqrt(factor), c.main().cycleBytes())
}

// correctDensity is for what it costs to trace a byte.
func (c *correction) correctDensity() {
	o := c.main()
	if !o.pausesDoTheWork() {
		factor, name := c.firstKnown(GCCPU, Concurrent)
		c.settledObjectBytes /= factor
		c.lastingObjectBytes = c.settledObjectBytes
		c.note(settledDensityKnob, name)
		c.note(lastingDensityKnob, name)
		return
	}
	factor, name := c.firstKnown(YoungPauses, Pauses)
	if more, known := c.shortfall(Survived); known && name != "" {
		c.lastingObjectBytes /= factor / more
		c.note(lastingDensityKnob, name)
	} else if usual, known := c.shortfall(UsualPause); known {
		c.lastingObjectBytes /= usual / c.survivalShortfall()
		c.note(lastingDensityKnob, aboutFigures[UsualPause].name)
	}
	factor, name = c.firstKnown(Remark)
	c.compiledMethods *= factor
	c.note(codeKnob, name)
	factor, name = c.firstKnown(FullPause, Marking)
	c.settledObjectBytes /= factor
	c.note(settledDensityKnob, name)
}

// correctTime is for the program's own work.
func (c *correction) correctTime() {
	if c.countsOnly {
		return
	}
	if factor, known := c.shortfall(BarrierCPU); known {
		// Samples are few, so only half of their error is believed.
		more := c.storesPerByte * (math.Sqrt(factor) - 1)
		c.storesPerByte += more
		c.computeSeconds -= more * storeSeconds / 2
		c.note(storesKnob, aboutFigures[BarrierCPU].name)
	}
	moreCPU := c.mean(func(want, got *Figures) float64 {
		return (want[ProcessCPU] - got[ProcessCPU] - orZero(want[GCCPU]-got[GCCPU])) / bytesPerGB
	})
	moreTime := c.Observations[0].runningSeconds() - c.got[0].runningSeconds()
	if !c.main().has(Pauses) {
		moreTime = 1/c.main().Figures[Rate] - 1/c.got[0][Rate]
	}
	// Where CPU time is known only from a run on other CPUs, the pace of the main one counts for more.
	tooSlow := moreTime < 0 && c.serialSeconds == 0 && !c.main().has(ProcessCPU)
	switch {
	case (math.IsNaN(moreCPU) || tooSlow) && c.bytesPerSecond == 0 && !math.IsNaN(moreTime):
		c.computeSeconds *= 1 + within(moreTime/c.got[0].runningSeconds(), -0.5, 2)
		c.computeSeconds = max(c.computeSeconds, moreTime)
		c.note(computeKnob, aboutFigures[Rate].name)
	case !math.IsNaN(moreCPU):
		if c.serialSeconds > 0 || c.main().has(ProcessCPU) || moreCPU < 0 || moreTime > 0 {
			c.computeSeconds += moreCPU
			c.note(computeKnob, aboutFigures[ProcessCPU].name)
		}
		c.correctSerial(moreTime)
	}
}

// correctSerial adds so many seconds for each byte under the lock, which sets the pace once it is nearly always held.
func (c *correction) correctSerial(moreTime float64) {
	// A smaller miss is not worth a lock.
	const tolerance = 0.08
	running := c.got[0].runningSeconds()
	switch {
	case c.threads == 1 || c.bytesPerSecond > 0 || math.IsNaN(moreTime) || c.serialSeconds == 0 && moreTime < tolerance*running:
		return
	case moreTime > 0:
		c.serialSeconds = max(c.serialSeconds+moreTime, (running+moreTime)/2)
	case c.serialSeconds < running/2:
		c.serialSeconds = 0
	default:
		c.serialSeconds *= 1 + moreTime/running
	}
	if !c.main().has(ProcessCPU) {
		c.computeSeconds = max(c.computeSeconds, c.serialSeconds)
	}
	c.note(serialKnob, aboutFigures[Rate].name)
}
