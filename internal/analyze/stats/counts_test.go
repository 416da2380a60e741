package stats_test

import (
	"math"
	"testing"

	"github.com/gcbench/gcbench/internal/analyze/stats"
)

func TestFisher(t *testing.T) {
	for _, test := range []struct {
		a, m, b, n int
		want       float64
	}{
		{3, 4, 1, 4, 2 * (16 + 1) / 70.0},
		{1, 10, 9, 10, 2 * (100 + 1) / 184756.0},
		{0, 8, 2, 2, 2 / 45.0},
		{0, 5, 0, 3, 1},
	} {
		if got := stats.Fisher(test.a, test.m, test.b, test.n); math.Abs(got-test.want) > 1e-9 {
			t.Errorf("%+v: got %g", test, got)
		}
	}
}
