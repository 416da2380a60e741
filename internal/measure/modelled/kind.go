// Package modelled is the "model/" collectors: it runs a simulation in a process
// of its own, and turns its accounts into records.
package modelled

import (
	"strconv"
	"time"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/record"
)

const minStopGap = 100 * time.Microsecond

var checkWords = []string{"auto", "always", "off"}

// machineOptions are those of every model, whatever its collector.
func machineOptions() []target.Option {
	return []target.Option{
		{Name: "check", Default: "auto", Value: schema.Choice(checkWords...), Help: "when the checker walks the heap: auto, always (after every cycle, with addresses) or off"},
		{Name: "cache", Default: "8MiB", Value: schema.Bytes(units.KiB, units.TiB).Or("off"), Help: "the size of the modelled cache, or off"},
		{Name: "stop_every", Value: schema.Duration(minStopGap, time.Hour), Help: "the time between safepoints that are not for GC; by default there are none"},
		{Name: "stop_for", Default: "1ms", Value: schema.Duration(0, time.Minute), Help: "how long each of those lasts"},
	}
}

// Kinds lists the registered collectors.
func Kinds() []target.Kind {
	var kinds []target.Kind
	for _, def := range collectors.Registered() {
		kind := target.Kind{
			Name: "model/" + def.Name, Summary: def.Summary, Basis: record.Modelled,
			TakesGOGC: def.Properties.SoftLimit, NeedsLimit: !def.Properties.SoftLimit && !def.Properties.NeverFrees,
			Configure: func(d *yamldoc.Decoder, options *yamldoc.Node) target.Collector { return configure(def, d, options) },
		}
		for _, o := range def.Options {
			kind.Options = append(kind.Options, target.Option{Name: o.Name, Default: showDefault(o), Help: o.Help, Value: optionSchema(o)})
		}
		kind.Options = append(kind.Options, machineOptions()...)
		kinds = append(kinds, kind)
	}
	return kinds
}

func toDuration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

func showDefault(o collectors.Option) string {
	switch {
	case o.Unit == collectors.Switch:
		return strconv.FormatBool(o.Default != 0)
	case o.Default < o.Min || o.Default > o.Max:
		return ""
	case o.Unit == collectors.Bytes:
		return units.Bytes(o.Default)
	case o.Unit == collectors.Seconds:
		return toDuration(o.Default).String()
	}
	return strconv.FormatFloat(o.Default, 'f', -1, 64)
}

func configure(def collectors.Definition, d *yamldoc.Decoder, options *yamldoc.Node) *collector {
	job := simulation.Job{
		Collector:   def.Name,
		Options:     map[string]float64{},
		Check:       simulation.Check(d.Choice(options.Get("check"), 0, checkWords...)),
		StopEveryNs: d.Duration(options.Get("stop_every"), 0, minStopGap, time.Hour).Nanoseconds(),
		StopForNs:   d.Duration(options.Get("stop_for"), time.Millisecond, 0, time.Minute).Nanoseconds(),
	}
	if cache := options.Get("cache"); !cache.Is("off") {
		job.CacheBytes = d.Bytes(cache, simulation.DefaultCacheBytes, units.KiB, units.TiB)
	}
	for _, o := range def.Options {
		if n := options.Get(o.Name); n != nil {
			job.Options[o.Name] = decodeOption(d, n, o)
		}
	}
	c := &collector{definition: def, job: job}
	c.UseCalibration(calibration.BuiltIn())
	return c
}

func decodeOption(d *yamldoc.Decoder, n *yamldoc.Node, o collectors.Option) float64 {
	switch o.Unit {
	case collectors.Count:
		return float64(d.Int(n, 0, int(o.Min), int(o.Max)))
	case collectors.Bytes:
		return float64(d.Bytes(n, 0, int64(o.Min), int64(o.Max)))
	case collectors.Seconds:
		return d.Duration(n, 0, toDuration(o.Min), toDuration(o.Max)).Seconds()
	case collectors.Switch:
		if d.Bool(n, false) {
			return 1
		}
		return 0
	}
	return d.Float(n, 0, o.Min, o.Max)
}

func optionSchema(o collectors.Option) *schema.Schema {
	switch o.Unit {
	case collectors.Count:
		return schema.Int(int(o.Min), int(o.Max))
	case collectors.Bytes:
		return schema.Bytes(int64(o.Min), int64(o.Max))
	case collectors.Seconds:
		return schema.Duration(toDuration(o.Min), toDuration(o.Max))
	case collectors.Switch:
		return schema.Bool()
	}
	return schema.Float(o.Min, o.Max)
}
