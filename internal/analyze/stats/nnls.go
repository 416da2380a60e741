package stats

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// NNLS returns the x ≥ 0 that brings a × x closest to b, by least squares. a has a row for each item of b.
func NNLS(a [][]float64, b []float64) []float64 {
	if len(a) == 0 || len(a[0]) == 0 {
		return nil
	}
	n := len(a[0])
	matrix := mat.NewDense(len(a), n, nil)
	for i, row := range a {
		matrix.SetRow(i, row)
	}
	var gram mat.Dense
	var downhill mat.VecDense
	gram.Mul(matrix.T(), matrix)
	downhill.MulVec(matrix.T(), mat.NewVecDense(len(b), b))
	// Descent along one coordinate at a time (Franc, Hlaváč and Navara, 2005). Unlike
	// an active set it solves no system, so columns that repeat each other do no harm.
	const maxSweeps, tolerance = 200_000, 1e-11
	x, enough := make([]float64, n), tolerance*mat.Norm(mat.NewVecDense(len(b), b), 2)
	for range maxSweeps {
		largest := 0.0
		for j := range x {
			if curvature := gram.At(j, j); curvature > 0 {
				step := max(-x[j], downhill.AtVec(j)/curvature)
				x[j] += step
				downhill.AddScaledVec(&downhill, -step, gram.RowView(j))
				largest = max(largest, math.Abs(step)*math.Sqrt(curvature))
			}
		}
		if largest <= enough {
			break
		}
	}
	return x
}
