// Package modelled is the "model/" collectors: it runs a simulation in a process
// of its own, and turns its accounts into records.
package modelled

import (
	"slices"
	"time"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/record"
)

// Kinds lists the registered collectors.
func Kinds() []target.Kind {
	var kinds []target.Kind
	for _, def := range collectors.Registered() {
		kinds = append(kinds, target.Kind{
			Name: "model/" + def.Name, Summary: def.Summary, Basis: record.Modelled,
			TakesGOGC: def.Properties.SoftLimit, NeedsLimit: !def.Properties.SoftLimit && !def.Properties.NeverFrees,
			New: func(*yamldoc.Node) (target.Collector, []schema.Key) { return newCollector(def) },
		})
	}
	return kinds
}

func toDuration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

func newCollector(def collectors.Definition) (_ target.Collector, options []schema.Key) {
	c := &collector{definition: def, job: simulation.Job{Collector: def.Name, Options: map[string]float64{}}}
	for _, o := range def.Options {
		t := optionType(o)
		if o.Unit == collectors.Switch || o.Default >= o.Min && o.Default <= o.Max {
			t = t.Default(o.Default)
		}
		options = append(options, schema.Option(o.Name, t, o.Help, func(value float64, given *yamldoc.Node) {
			if given != nil {
				c.job.Options[o.Name] = value
			}
		}))
	}
	checkWords := []string{"auto", "always", "off"}
	nanoseconds := func(least, most time.Duration) schema.Type[int64] {
		return schema.Convert(schema.Duration(least, most), time.Duration.Nanoseconds, func(ns int64) time.Duration { return time.Duration(ns) })
	}
	// These are the machine's, whatever its collector.
	return c, append(options,
		schema.Option("check", schema.Choice(checkWords...).Default("auto"), "when the checker walks the heap: auto, always (after every cycle, with addresses) or off",
			func(word string, _ *yamldoc.Node) {
				c.job.Check = simulation.Check(max(0, slices.Index(checkWords, word)))
			}),
		schema.Option("cache", schema.Bytes(units.KiB, units.TiB).Or("off", 0).Default(simulation.DefaultCacheBytes), "the size of the modelled cache, or off; by default the machine's",
			func(bytes int64, given *yamldoc.Node) { c.job.CacheBytes, c.ownCache = bytes, given != nil }),
		schema.Field("stop_every", &c.job.StopEveryNs, nanoseconds(100*time.Microsecond, time.Hour), "the time between safepoints that are not for GC; by default there are none"),
		schema.Field("stop_for", &c.job.StopForNs, nanoseconds(0, time.Minute).Default(time.Millisecond.Nanoseconds()), "how long each of those lasts"),
	)
}

func optionType(o collectors.Option) schema.Type[float64] {
	switch o.Unit {
	case collectors.Count:
		return asFloat(schema.Int(int(o.Min), int(o.Max)))
	case collectors.Bytes:
		return asFloat(schema.Bytes(int64(o.Min), int64(o.Max)))
	case collectors.Seconds:
		return schema.Convert(schema.Duration(toDuration(o.Min), toDuration(o.Max)), time.Duration.Seconds, toDuration)
	case collectors.Switch:
		return schema.Convert(schema.Bool(), func(on bool) float64 { return map[bool]float64{true: 1}[on] }, func(n float64) bool { return n != 0 })
	}
	return schema.Float(o.Min, o.Max)
}

func asFloat[N int | int64](t schema.Type[N]) schema.Type[float64] {
	return schema.Convert(t, func(n N) float64 { return float64(n) }, func(n float64) N { return N(n) })
}
