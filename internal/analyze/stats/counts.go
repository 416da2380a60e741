package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/combin"
)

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
