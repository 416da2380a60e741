package stats

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestNNLSHoldsAtZero(t *testing.T) {
	// Free least squares would give 3 and −1.
	if x := NNLS([][]float64{{1, 1}, {1, 2}, {1, 3}}, []float64{2, 1, 0}); math.Abs(x[0]-1) > 1e-6 || x[1] != 0 {
		t.Errorf("got %v", x)
	}
}

// The conditions of Karush, Kuhn and Tucker prove a solution the best, however it was found.
func TestNNLSIsOptimal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		small := rapid.Map(rapid.IntRange(-9, 9), func(n int) float64 { return float64(n) })
		columns := rapid.IntRange(1, 5).Draw(t, "columns")
		a := rapid.SliceOfN(rapid.SliceOfN(small, columns, columns), 6, 12).Draw(t, "a")
		b := rapid.SliceOfN(small, len(a), len(a)).Draw(t, "b")
		x := NNLS(a, b)
		for j := range x {
			slope := 0.0
			for i, row := range a {
				residual := -b[i]
				for k := range x {
					residual += row[k] * x[k]
				}
				slope += row[j] * residual
			}
			if x[j] < 0 || slope < -1e-4 || x[j] > 0 && slope > 1e-4 {
				t.Fatalf("x is %v, and the slope along %d is %v", x, j, slope)
			}
		}
	})
}
