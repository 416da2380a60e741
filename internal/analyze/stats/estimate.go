package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gcbench/gcbench/internal/base/lists"
)

// Estimate is a value with the variance of its error, and the degrees of
// freedom behind that variance. The variance is NaN if nothing shows it.
type Estimate struct{ Value, Variance, DegreesOfFreedom float64 }

// Exact is a value with no error, such as a model gives.
func Exact(value float64) Estimate { return Estimate{value, 0, math.Inf(1)} }

// MeanOf estimates the mean of independent values.
func MeanOf(values []float64) Estimate {
	n := float64(len(values))
	if n < 2 {
		return Estimate{stat.Mean(values, nil), math.NaN(), 0}
	}
	if slices.Min(values) == slices.Max(values) {
		return Estimate{values[0], 0, n - 1} // free of rounding error, which a test would take for a change
	}
	mean, variance := stat.MeanVariance(values, nil)
	return Estimate{mean, variance / n, n - 1}
}

// Sum adds independent estimates, with Welch and Satterthwaite's degrees of freedom.
func Sum(terms ...Estimate) Estimate {
	sum, denominator := Exact(0), 0.0
	for _, term := range terms {
		sum.Value += term.Value
		sum.Variance += term.Variance
		denominator += term.Variance * term.Variance / term.DegreesOfFreedom
	}
	if denominator > 0 {
		sum.DegreesOfFreedom = sum.Variance * sum.Variance / denominator
	}
	return sum
}

// Average is the mean of independent estimates.
func Average(terms ...Estimate) Estimate { return Sum(terms...).Times(1 / float64(len(terms))) }

// Times scales the estimate.
func (e Estimate) Times(factor float64) Estimate {
	return Estimate{e.Value * factor, e.Variance * factor * factor, e.DegreesOfFreedom}
}

// Minus subtracts an independent estimate. Its P is Welch's test.
func (e Estimate) Minus(other Estimate) Estimate { return Sum(e, other.Times(-1)) }

// Testable reports whether the estimate's error is known.
func (e Estimate) Testable() bool { return !math.IsNaN(e.Value) && !math.IsNaN(e.Variance) }

// student caps the degrees of freedom where t is normal to five digits.
func (e Estimate) student() distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: min(e.DegreesOfFreedom, 1e6)}
}

// ErrorQuantile returns the error that is not exceeded with that probability.
func (e Estimate) ErrorQuantile(probability float64) float64 {
	if !e.Testable() || e.Variance == 0 {
		return e.Variance
	}
	return e.student().Quantile(probability) * math.Sqrt(e.Variance)
}

// HalfWidth is that of the estimate's t interval.
func (e Estimate) HalfWidth() float64 { return e.ErrorQuantile(0.5 + Confidence/2) }

// Interval returns Student's t interval.
func (e Estimate) Interval() Interval {
	half := e.HalfWidth()
	return Interval{e.Value, e.Value - half, e.Value + half}
}

// P returns the two-sided p-value of the true value's being 0.
func (e Estimate) P() float64 {
	switch {
	case !e.Testable():
		return math.NaN()
	case e.Value == 0:
		return 1
	case e.Variance == 0:
		return 0
	}
	return 2 * e.student().Survival(math.Abs(e.Value)/math.Sqrt(e.Variance))
}

// Ratio returns over ÷ under with Fieller's interval, for independent
// estimates. If under cannot be told from 0 it has no bounds.
func Ratio(over, under Estimate) Interval {
	y, x := over.Value, under.Value
	if x == 0 {
		return Unknown()
	}
	residual := over.Minus(under.Times(y / x))
	if !residual.Testable() {
		return Point(y / x)
	}
	t := residual.student().Quantile(0.5 + Confidence/2)
	a := x*x - t*t*under.Variance
	if a <= 0 {
		return unbounded(y / x)
	}
	root := t * math.Sqrt(y*y*under.Variance+a*over.Variance)
	return Interval{y / x, min(y/x, (x*y-root)/a), max(y/x, (x*y+root)/a)}
}

// Log returns the estimate of the value's logarithm, to first order.
func (e Estimate) Log() Estimate {
	return Estimate{math.Log(e.Value), e.Variance / (e.Value * e.Value), e.DegreesOfFreedom}
}

// Logs returns each value's natural logarithm.
func Logs(values []float64) []float64 { return lists.Map(values, math.Log) }

// Map applies a rising function to the estimate and its limits.
func (i Interval) Map(f func(float64) float64) Interval {
	return Interval{f(i.Value), f(i.Lo), f(i.Hi)}
}

// Times scales the estimate and its limits by a positive factor.
func (i Interval) Times(factor float64) Interval {
	return Interval{i.Value * factor, i.Lo * factor, i.Hi * factor}
}

// Holm adjusts p-values so that the chance of any false finding among them all
// is at most the level that they are held to.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	floats.Argsort(slices.Clone(p), order)
	adjusted, floor := make([]float64, len(p)), 0.0
	for rank, i := range order {
		floor = min(1, max(floor, p[i]*float64(len(p)-rank)))
		adjusted[i] = floor
	}
	return adjusted
}

// Fisher returns the two-sided p-value of Fisher's exact test that a hits in
// m trials and b hits in n come from one rate. It doubles the smaller tail.
func Fisher(a, m, b, n int) float64 {
	logChoose := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	hits, below, above := a+b, 0.0, 0.0
	for k := max(0, hits-n); k <= min(m, hits); k++ {
		chance := math.Exp(logChoose(m, k) + logChoose(n, hits-k) - logChoose(m+n, hits))
		if k <= a {
			below += chance
		}
		if k >= a {
			above += chance
		}
	}
	return min(1, 2*below, 2*above)
}
