package gotest

import (
	"fmt"
	"regexp"
	"testing"

	"pgregory.net/rapid"
)

func TestACountIsRoundAndNearWhatWasAsked(t *testing.T) {
	round := regexp.MustCompile(`^[125]0*$`)
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Float64Range(1, 1e9).Draw(t, "n")
		// The widest step, from 2 to 5, has its middle 1.58 times from each end.
		if got := roundCount(n); !round.MatchString(fmt.Sprint(got)) || float64(got) > 1.59*n || float64(got) < n/1.59 {
			t.Fatalf("%v became %d", n, got)
		}
	})
	if low, high := roundCount(0.01), roundCount(1e12); low != 1 || high != 1e9 {
		t.Errorf("the limits are %d and %d, and testing takes 1 to 1e9", low, high)
	}
}
