package record

import (
	"slices"
	"strings"
)

// A tuning's run is named TuningPrefix and its program, and varies StageKey, which keeps its search from its confirmation.
const (
	TuningPrefix = "tune "
	StageKey     = "stage"
)

// IsTuning reports whether the run came from tune, whose forks no sweep planned.
func (r *Run) IsTuning() bool {
	m := r.Manifest
	return m != nil && strings.HasPrefix(m.Sweep.Name, TuningPrefix) && slices.Contains(m.Sweep.VaryKeys, StageKey)
}
