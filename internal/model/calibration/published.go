package calibration

import (
	_ "embed"
	"encoding/json"
	"sync"
)

// Published is how far the models were from the results that DaCapo publishes for 32 hardware threads.
type Published struct {
	FormatVersion int `json:"format_version"`
	// WallFactors holds each model's error in wall time, relative to that of G1 in a tight heap, as a factor.
	WallFactors map[string]float64 `json:"wall_factors"`
}

//go:embed published.json
var publishedText []byte

var published = sync.OnceValue(func() (p Published) {
	if err := json.Unmarshal(publishedText, &p); err != nil {
		panic(err) // a test reads it
	}
	return p
})

// ManyCoreFactor returns the model's error on more cores than its validation had, or 0 if that is unknown.
func (p Pricing) ManyCoreFactor(cpus int) float64 {
	// The published machine has 32, and no mechanism of the model changes within twice that.
	const mostCPUs = 64
	if p.Fit == nil || p.Borrowed || p.altered() != "" || p.validated() == nil || cpus <= p.validated().MaxCPUs || cpus > mostCPUs {
		return 0
	}
	return published().WallFactors[p.Fit.Model]
}
