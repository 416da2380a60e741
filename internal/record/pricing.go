package record

import (
	"encoding/json"
	"strings"
)

// Origin says where a model's unit costs came from. It is "" for a user's file, and in a run that does not say.
type Origin string

// The origins are also the words for them in a sweep.
const (
	BuiltInCosts Origin = "built-in"
	HostCosts    Origin = "host"
)

// Origin returns that of a model's unit costs.
func (c Collector) Origin() Origin {
	var brief struct {
		Origin Origin `json:"origin"`
	}
	_ = json.Unmarshal(c.Calibration, &brief) // without a calibration there is no origin
	return brief.Origin
}

// UnitCosts identifies a model's unit costs, by the first clause of its Runtime.
func (c Collector) UnitCosts() string {
	costs, _, _ := strings.Cut(c.Runtime, ",")
	return costs
}

// Twin is a model, without its "model/", and the real collector that it stands for.
type Twin struct{ Model, Real string }

// Twins lists the models that have a real collector.
var Twins = []Twin{
	{"go", "go"}, {"serial", "jvm/serial"}, {"parallel", "jvm/parallel"}, {"g1", "jvm/g1"}, {"zgc", "jvm/zgc"}, {"shenandoah", "jvm/shenandoah"},
}
