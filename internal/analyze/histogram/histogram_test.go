package histogram

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMergedQuantilesAreWithinAPercentOfTheExactOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Int64Range(0, 1<<43), 100, 300).Draw(t, "ns")
		var halves [2]Dense
		for i, ns := range values {
			halves[i%2].Record(ns)
		}
		merged := Merge(halves[0].AppendTo(nil), halves[1].AppendTo(nil))
		slices.Sort(values)
		for _, percent := range []int{50, 99} {
			want := float64(values[(len(values)*percent+99)/100-1]) / 1e9
			if got := merged.QuantileSeconds(float64(percent) / 100); math.Abs(got-want) > 0.008*want {
				t.Fatalf("percentile %d is %v, want %v", percent, got, want)
			}
		}
	})
}

func TestAQuantileBeyondTheDataIsUnknown(t *testing.T) {
	for count, known := range map[int64]bool{0: false, 999: false, 1000: true} {
		if got := (Sparse{{5, count}}).QuantileSeconds(0.999); math.IsNaN(got) == known {
			t.Errorf("the 99.9th percentile of %d values is %v", count, got)
		}
	}
}
