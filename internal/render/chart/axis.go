package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gcbench/gcbench/internal/base/lists"
)

// Tick is a labelled place on an axis.
type Tick = plot.Tick

// Axis is one side of a panel.
type Axis struct {
	Label string
	Log   bool
	// Relative says that its values are ratios, so that it must hold 1, and not 0.
	Relative bool
	// Ticks are chosen for the data if there are none. Labels that would overlap are dropped.
	Ticks []Tick
	// Named says that the ticks are names, of which none may be dropped. They are slanted if need be.
	Named bool
	// Covers are values that the axis must hold, whatever the data.
	Covers []float64
}

// span is the least and the greatest of some values.
type span struct{ least, most float64 }

func emptySpan() span { return span{math.Inf(1), math.Inf(-1)} }

func (s *span) cover(a Axis, value float64) {
	if !math.IsNaN(value) && !math.IsInf(value, 0) && (value > 0 || !a.Log) {
		s.least, s.most = min(s.least, value), max(s.most, value)
	}
}

// apply fits the plot's axis, of about that length, to the span, with that part of it to spare at each end.
func (a Axis) apply(axis *plot.Axis, s span, spare float64, length vg.Length) {
	for _, value := range a.Covers {
		s.cover(a, value)
	}
	if s.least > s.most {
		s = span{1, 1}
	}
	if a.Log {
		pad := max(1.05, math.Pow(s.most/s.least, spare))
		axis.Scale, axis.Min, axis.Max = plot.LogScale{}, s.least/pad, s.most*pad
		axis.Tick.Marker = logTicks(axis.Min, axis.Max, length)
	} else {
		pad := cmp.Or(spare*(s.most-s.least), 0.5)
		axis.Min, axis.Max = s.least-pad, s.most+pad
		axis.Tick.Marker = linearTicks(axis.Min, axis.Max, length)
	}
	switch {
	case a.slantRoom(length) > 0:
		axis.Tick.Marker = plot.ConstantTicks(slices.CompactFunc(slices.SortedFunc(slices.Values(a.Ticks), byValue), func(a, b Tick) bool { return a.Value == b.Value }))
		axis.Tick.Label.Rotation, axis.Tick.Label.XAlign, axis.Tick.Label.YAlign = slant, draw.XRight, draw.YCenter
	case len(a.Ticks) > 0:
		axis.Tick.Marker = thinned(a.Ticks, axis, length)
	}
}

const slant = math.Pi / 3

func byValue(a, b Tick) int { return cmp.Compare(a.Value, b.Value) }

// slantRoom is the height that names need more if they do not fit side by side, or else 0.
func (a Axis) slantRoom(length vg.Length) vg.Length {
	if !a.Named || len(a.Ticks) == 0 {
		return 0
	}
	widest := slices.Max(lists.Map(a.Ticks, func(t Tick) vg.Length { return textStyle(smallType).Width(t.Label) }))
	if names := len(lists.Distinct(a.Ticks, func(t Tick) string { return t.Label })); (widest+margin)*vg.Length(names+1) <= length {
		return 0
	}
	return widest * vg.Length(math.Sin(slant))
}

// tickAt labels a value with all its digits, less the error of arithmetic: late in a log, ticks differ only in the last.
func tickAt(value float64) Tick {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 12, 64), 64) // it is a number
	return Tick{Value: value, Label: strconv.FormatFloat(rounded, 'f', -1, 64)}
}

// linearTicks steps by 1, 2 or 5 times a power of ten.
func linearTicks(least, most float64, length vg.Length) (ticks plot.ConstantTicks) {
	const leastPitch = 18
	mostTicks := min(7, max(4, int(length/leastPitch)))
	step := math.Pow10(int(math.Floor(math.Log10((most - least) / float64(mostTicks)))))
	for _, factor := range []float64{2, 2.5, 2} {
		if (most-least)/step > float64(mostTicks) {
			step *= factor
		}
	}
	for i := range mostTicks + 1 {
		if value := (math.Ceil(least/step) + float64(i)) * step; value <= most {
			ticks = append(ticks, tickAt(value))
		}
	}
	return ticks
}

// logTicks marks the powers of ten, and more where there are few.
func logTicks(least, most float64, length vg.Length) (ticks plot.ConstantTicks) {
	factors := []float64{1}
	switch {
	case most/least < 5:
		return linearTicks(least, most, length)
	case most/least < 500:
		factors = []float64{1, 2, 5}
	}
	for power := int(math.Floor(math.Log10(least))); math.Pow10(power) <= most; power++ {
		for _, factor := range factors {
			if value := factor * math.Pow10(power); value >= least && value <= most {
				ticks = append(ticks, tickAt(value))
			}
		}
	}
	return ticks
}

// thinned returns the ticks that lie on the axis, without the labels that would run into the one before.
func thinned(all []Tick, axis *plot.Axis, axisLength vg.Length) plot.ConstantTicks {
	const gap = 3
	ticks := slices.DeleteFunc(slices.Clone(all), func(t Tick) bool { return t.Value < axis.Min || t.Value > axis.Max })
	slices.SortStableFunc(ticks, byValue)
	ticks = slices.CompactFunc(ticks, func(a, b Tick) bool { return a.Value == b.Value })
	free := math.Inf(-1)
	for i, t := range ticks {
		middle, half := axis.Norm(t.Value)*float64(axisLength), float64(axis.Tick.Label.Width(t.Label))/2
		if middle-half < free {
			ticks[i].Label = ""
		} else {
			free = middle + half + gap
		}
	}
	return ticks
}
