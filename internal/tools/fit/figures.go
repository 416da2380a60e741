package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/target"
)

// Figure is something by which a program and a run of the workload are compared.
type Figure int

// The figures. Times and counts are for each GB allocated, unless their comment says otherwise.
const (
	// Rate is in bytes a second.
	Rate Figure = iota
	ProcessCPU
	// Live is what marking or full collections left. Floor and Typical are the 10th and 35th percentiles of what any
	// pause did: up to half of G1's pauses collect nothing, and come at any point.
	Live
	Floor
	Typical
	// Survived and Promoted are shares of the bytes allocated.
	Survived
	Promoted
	// Unevenness is how much the survivors of one young collection differ from those of the next, as a share of their mean.
	Unevenness
	Cycles
	Stops
	GCCPU
	BarrierCPU
	Pauses
	YoungPauses
	Concurrent
	// UsualPause and Remark are the median seconds of a young collection, and of the pause that ends G1's marking.
	UsualPause
	Remark
	// Markings and Fulls are for each young collection.
	Markings
	Fulls
	// FullPause and Marking are the mean seconds of a full collection, and of marking the old generation beside the program.
	FullPause
	Marking
	figureCount
)

const bytesPerGB = 1e9

// Figures holds one of each. Unknown is NaN.
type Figures [figureCount]float64

// Unknown returns figures of which none is known.
func Unknown() (f Figures) {
	for i := range f {
		f[i] = math.NaN()
	}
	return f
}

func (f *Figures) has(figure Figure) bool { return !math.IsNaN(f[figure]) }

// setPerGB leaves a figure unknown if its total is 0, as in a log that lacks its lines.
func (f *Figures) setPerGB(figure Figure, total, allocatedBytes float64) {
	if total > 0 {
		f[figure] = total / allocatedBytes * bytesPerGB
	}
}

// runningSeconds is the time for each byte in which the program was not paused.
func (f *Figures) runningSeconds() float64 { return 1/f[Rate] - orZero(f[Pauses])/bytesPerGB }

// A Pause is what the barest log says of a stop.
type Pause struct {
	Kind                PauseKind
	Seconds, AfterBytes float64
}

// A PauseKind is what a pause is for.
type PauseKind int

// The kinds. A mixed collection counts as a young one.
const (
	YoungPause PauseKind = iota
	RemarkPause
	OtherMarkingPause
	FullCollection
)

// SetPauses sums up those of a time in which so many bytes were allocated.
func (f *Figures) SetPauses(pauses []Pause, allocatedBytes float64) {
	lengths := map[PauseKind][]float64{}
	var seconds float64
	for _, p := range pauses {
		lengths[p.Kind] = append(lengths[p.Kind], p.Seconds)
		seconds += p.Seconds
	}
	f.setPerGB(Stops, float64(len(pauses)), allocatedBytes)
	f.setPerGB(Pauses, seconds, allocatedBytes)
	f.setPerGB(YoungPauses, floats.Sum(lengths[YoungPause]), allocatedBytes)
	f.setLevels(lists.Map(pauses, func(p Pause) float64 { return p.AfterBytes }))
	if youngs := float64(len(lengths[YoungPause])); youngs > 0 {
		f[UsualPause] = stats.Median(lengths[YoungPause])
		f[Markings], f[Fulls] = float64(len(lengths[RemarkPause]))/youngs, float64(len(lengths[FullCollection]))/youngs
	}
	if remarks := lengths[RemarkPause]; remarks != nil {
		f[Remark] = stats.Median(remarks)
	}
	if fulls := lengths[FullCollection]; fulls != nil {
		f[FullPause] = stat.Mean(fulls, nil)
	}
}

func (f *Figures) setLevels(afterBytes []float64) {
	if sorted := slices.Sorted(slices.Values(afterBytes)); len(sorted) > 0 {
		f[Floor] = stat.Quantile(0.1, stat.Empirical, sorted, nil)
		f[Typical] = stat.Quantile(0.35, stat.Empirical, sorted, nil)
	}
}

// setUnevenness takes what each young collection copied. Differences between neighbours leave a slow drift out.
func (f *Figures) setUnevenness(survivedBytes []float64) {
	if len(survivedBytes) < target.MinCycles {
		return
	}
	var squares float64
	for i, bytes := range survivedBytes[1:] {
		squares += (bytes - survivedBytes[i]) * (bytes - survivedBytes[i])
	}
	f[Unevenness] = math.Sqrt(squares/2/float64(len(survivedBytes)-1)) / stat.Mean(survivedBytes, nil)
}

func rateText(bytesPerSecond float64) string { return units.Bytes(bytesPerSecond) + "/s" }

// aboutFigures says how each is shown and judged.
var aboutFigures = [figureCount]struct {
	name   string
	format func(float64) string
	// slack is added to both sides of a ratio: a difference that small is a log's rounding.
	slack float64
	// weight is that of its error in the choice between two designs. Counts are those that no host's speed moves.
	weight float64
	count  bool
}{
	Rate:        {"Allocation rate", rateText, 0, 1, false},
	ProcessCPU:  {"Process CPU per GB", units.Seconds, 0, 1, false},
	Live:        {"Live size", units.Bytes[float64], units.MiB, 1, true},
	Floor:       {"Heap after a pause, low", units.Bytes[float64], units.MiB, 2, true},
	Typical:     {"Heap after a pause, usual", units.Bytes[float64], units.MiB, 1.5, true},
	Survived:    {"Bytes that survive", units.PrecisePercent, 0.001, 1, true},
	Promoted:    {"Bytes promoted", units.PrecisePercent, 0.003, 0.6, true},
	Unevenness:  {"Unevenness of survival", units.Percent, 0.15, 0.6, true},
	Cycles:      {"Cycles per GB", units.Short, 0, 1, true},
	Stops:       {"Pauses per GB", units.Short, 0, 1, true},
	GCCPU:       {"GC CPU per GB", units.Seconds, 0, 1.5, false},
	BarrierCPU:  {"Barrier CPU per GB", units.Seconds, 0.002, 0.3, false},
	Pauses:      {"Pause time per GB", units.Seconds, 0, 2, false},
	YoungPauses: {"Young pause time per GB", units.Seconds, 0, 0.5, false},
	Concurrent:  {"Concurrent time per GB", units.Seconds, 0, 1, false},
	UsualPause:  {"A usual young pause", units.Seconds, 0, 1.5, false},
	Remark:      {"A remark pause", units.Seconds, 0, 1, false},
	Markings:    {"Markings per young pause", units.Short, 0.15, 1, true},
	Fulls:       {"Full pauses per young one", units.Short, 0.1, 1, true},
	FullPause:   {"A full collection", units.Seconds, 0, 1, false},
	Marking:     {"A marking of the old generation", units.Seconds, 0, 0.3, false},
}

func orZero(n float64) float64 {
	if math.IsNaN(n) {
		return 0
	}
	return n
}

func within(n, least, most float64) float64 { return min(max(n, least), most) }
