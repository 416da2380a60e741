package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMeanMatchesTheTable(t *testing.T) {
	// The standard error is 1, and Student's t with 4 degrees of freedom is 2.776.
	got := Mean([]float64{10 - math.Sqrt(10), 10, 10, 10, 10 + math.Sqrt(10)})
	if math.Abs(got.Value-10) > 1e-9 || math.Abs(got.Hi-12.776) > 1e-3 || math.Abs(got.Lo-7.224) > 1e-3 {
		t.Errorf("got %+v", got)
	}
	if one := Mean([]float64{3}); one.Value != 3 || one.Bounded() || Mean(nil).Known() {
		t.Errorf("one value gave %+v, and none %+v", one, Mean(nil))
	}
}

func TestARatioOverAConstantIsAMean(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	over := make([]float64, 6)
	for i := range over {
		over[i] = 5 + random.NormFloat64()
	}
	got, want := PairedRatio(over, slices.Repeat([]float64{2}, 6)), Mean(over)
	if math.Abs(got.Lo-want.Lo/2) > 1e-9 || math.Abs(got.Hi-want.Hi/2) > 1e-9 {
		t.Errorf("got %+v, want half of %+v", got, want)
	}
	if wild := PairedRatio([]float64{1, 2}, []float64{1, 9}); !math.IsInf(wild.Hi, 1) || !math.IsInf(wild.Lo, -1) {
		t.Errorf("a divisor that may be 0 gave %+v", wild)
	}
}

func TestOutliers(t *testing.T) {
	if got := Outliers([]float64{1, 1.02, 0.99, 1.01, 2, 1}); !slices.Equal(got, []int{4}) {
		t.Errorf("flagged %v", got)
	}
	if got := Outliers([]float64{1, 1, 1, 1, 1.03, 1}); got != nil {
		t.Errorf("flagged %v, which is too near to matter", got)
	}
}
