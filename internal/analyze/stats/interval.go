// Package stats holds the statistics that results rest on. It is a leaf.
//
// Every function takes one value for each fork: iterations in one process are
// not independent, and pooling them gives intervals that are far too narrow.
package stats

import (
	"math"

	descriptive "github.com/montanaflynn/stats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Confidence is the level of every interval.
const Confidence = 0.95

// Interval is an estimate and its confidence limits. What is unknown is NaN.
type Interval struct{ Value, Lo, Hi float64 }

// Point is an estimate with no interval.
func Point(value float64) Interval { return Interval{value, math.NaN(), math.NaN()} }

// unbounded is an estimate whose data rule out no value. As a Point it would pass for an exact one.
func unbounded(value float64) Interval { return Interval{value, math.Inf(-1), math.Inf(1)} }

// Unknown is the lack of an estimate.
func Unknown() Interval { return Point(math.NaN()) }

// Known reports whether there is an estimate.
func (i Interval) Known() bool { return !math.IsNaN(i.Value) }

// Bounded reports whether there is an interval, though a limit may be infinite.
func (i Interval) Bounded() bool { return !math.IsNaN(i.Lo) && !math.IsNaN(i.Hi) }

// Within cuts the limits back to the values that are possible.
func (i Interval) Within(least, most float64) Interval {
	return Interval{i.Value, max(i.Lo, least), min(i.Hi, most)}
}

func criticalT(samples int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(samples - 1)}.Quantile(0.5 + Confidence/2)
}

// Mean returns the mean with Student's t interval.
func Mean(values []float64) Interval { return MeanOf(values).Interval() }

// Median returns the middle value, or NaN if there is none.
func Median(values []float64) float64 {
	median, _ := descriptive.Median(values) // it fails only on no values, and then gives NaN
	return median
}

// PairedRatio returns sum(over) ÷ sum(under) with Fieller's interval, for
// values that come in pairs. If under's mean cannot be told from 0 it has no bounds.
func PairedRatio(over, under []float64) Interval {
	y, x := stat.Mean(over, nil), stat.Mean(under, nil)
	if len(over) == 0 || x == 0 {
		return Unknown()
	}
	if len(over) == 1 {
		return Point(y / x)
	}
	// The limits are the roots r of (y − r·x)² = t² · Var(y − r·x).
	scale := math.Pow(criticalT(len(over)), 2) / float64(len(over))
	a := x*x - scale*stat.Variance(under, nil)
	b := x*y - scale*stat.Covariance(over, under, nil)
	c := y*y - scale*stat.Variance(over, nil)
	if a <= 0 {
		return unbounded(y / x)
	}
	root := math.Sqrt(max(0, b*b-a*c))
	return Interval{y / x, min(y/x, (b-root)/a), max(y/x, (b+root)/a)}
}

// Outliers returns the indexes of the values that lie far from the rest: by
// several times the rest's own spread, and by enough to matter.
func Outliers(values []float64) []int {
	const (
		minValues = 5
		// Iglewicz and Hoaglin's 3.5 standard deviations, as median absolute deviations.
		maxDeviations = 3.5 / 0.6745
		minDistance   = 0.1
	)
	if len(values) < minValues {
		return nil
	}
	median := Median(values)
	spread, _ := descriptive.MedianAbsoluteDeviation(values) // it fails only on no values
	var far []int
	for i, value := range values {
		if math.Abs(value-median) > max(maxDeviations*spread, minDistance*median) {
			far = append(far, i)
		}
	}
	return far
}
