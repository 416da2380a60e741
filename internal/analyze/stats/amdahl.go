package stats

import "math"

// Amdahl is the law time = Serial + Parallel ÷ cores, fitted to some times.
type Amdahl struct {
	Serial, Parallel float64
	// SerialShare is Serial's part of the time on one core. Outside 0 to 1, the law does not hold.
	SerialShare Interval
	// WorstMiss is the greatest relative error of the fit. It is NaN for two points, which any line fits.
	WorstMiss float64
}

// At returns the fitted time on that many cores.
func (a Amdahl) At(cores float64) float64 { return a.Serial + a.Parallel/cores }

// FitAmdahl fits independent, positive times on two or more different counts
// of cores, by least squares on their relative errors.
func FitAmdahl(cores []int, times []Estimate) Amdahl {
	var sumW, sumX, sumXX float64
	for i, t := range times {
		w, x := 1/(t.Value*t.Value), 1/float64(cores[i])
		sumW, sumX, sumXX = sumW+w, sumX+w*x, sumXX+w*x*x
	}
	// Both terms are weighted sums of the times, so the times' errors carry over.
	toSerial, toParallel := make([]float64, len(times)), make([]float64, len(times))
	fit := Amdahl{WorstMiss: math.NaN()}
	for i, t := range times {
		w, x := 1/(t.Value*t.Value)/(sumW*sumXX-sumX*sumX), 1/float64(cores[i])
		toSerial[i], toParallel[i] = w*(sumXX-sumX*x), w*(sumW*x-sumX)
		fit.Serial, fit.Parallel = fit.Serial+toSerial[i]*t.Value, fit.Parallel+toParallel[i]*t.Value
	}
	share, worst := fit.Serial/fit.At(1), 0.0
	terms := []Estimate{Exact(share)}
	for i, t := range times {
		terms = append(terms, t.Times((toSerial[i]-share*(toSerial[i]+toParallel[i]))/fit.At(1)))
		worst = max(worst, math.Abs(fit.At(float64(cores[i]))/t.Value-1))
	}
	fit.SerialShare = Sum(terms...).Interval()
	if len(times) > 2 {
		fit.WorstMiss = worst
	}
	return fit
}
