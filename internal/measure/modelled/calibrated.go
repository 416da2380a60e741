package modelled

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/record"
)

// fallbackModel returns the model whose unit costs one with no real twin borrows: that of its choice, or the plainest with its layout.
func fallbackModel(d collectors.Definition) string {
	if d.PricesOf != "" {
		return strings.TrimPrefix(d.PricesOf, "model/")
	}
	switch d.Properties.Layout {
	case collectors.SizeClasses:
		return "go"
	case collectors.WideRefs:
		return "zgc"
	}
	return "parallel"
}

func (c *collector) UseCalibration(file *calibration.File) calibration.Pricing {
	c.pricing = file.Price(c.definition.Name, fallbackModel(c.definition))
	if fit := c.pricing.Fit; fit != nil {
		c.job.CostsPs = fit.CostsPs
		known := append(collectors.CostNames(), lists.Map(c.definition.Works, func(w collectors.OwnWork) string { return w.Name })...)
		c.pricing.UnknownCosts = slices.DeleteFunc(slices.Sorted(maps.Keys(fit.CostsPs)), func(name string) bool { return slices.Contains(known, name) })
	}
	return c.pricing
}

func (c *collector) UseMachine(machine simulation.Machine) {
	c.job.Machine = machine
	if machine.CacheBytes > 0 && !c.ownCache {
		c.job.CacheBytes = machine.CacheBytes
	}
}

func (c *collector) Runtime() string {
	if c.job.Machine == (simulation.Machine{}) {
		return c.pricing.String()
	}
	// Two runs are compared only where the first clause is the same.
	costs, origin, _ := strings.Cut(c.pricing.String(), ",")
	digest := sha256.Sum256(fmt.Append(nil, c.job.Machine))
	return strings.TrimSuffix(fmt.Sprintf("%s on machine %x,%s", costs, digest[:4], origin), ",")
}

func (c *collector) Mismatches(host record.Host, peers []record.Collector) (warnings []string) {
	fit := c.pricing.Fit
	if fit == nil {
		return nil
	}
	// A JVM's version is known only if the sweep runs it.
	here := ""
	if i := slices.IndexFunc(peers, func(p record.Collector) bool { return p.Use == fit.Twin }); i >= 0 && !c.pricing.Borrowed {
		here = peers[i].Runtime
	} else if fit.Twin == "go" {
		here = runtime.Version()
	}
	for _, name := range c.pricing.UnknownCosts {
		warnings = append(warnings, fmt.Sprintf("the calibration %s does not price model/%s as it was fitted, so its error is unknown: %s",
			c.pricing.File.Name, fit.Model, suggest.Unknown("unit cost", name, collectors.CostNames())))
	}
	return append(warnings, c.pricing.File.Mismatches(fit, host, here)...)
}

// unusual lists the options and the parts of a workload that no validation tries.
func (c *collector) unusual(fork target.Fork) (things []string) {
	var validated map[string]float64
	if c.pricing.Fit != nil {
		validated = c.pricing.Fit.Options
	}
	for _, o := range c.definition.Options {
		valueIn := func(options map[string]float64) float64 {
			if value, set := options[o.Name]; set {
				return value
			}
			return o.Default
		}
		if valueIn(c.job.Options) != valueIn(validated) {
			things = append(things, "this "+o.Name)
		}
	}
	// DaCapo's results are from this release, and the validation from the default one.
	const publishedJDK = 21
	p, jdk := fork.Program, c.job.Machine.Release()
	others := map[string]bool{
		"this cache": c.ownCache && c.job.CacheBytes != simulation.DefaultCacheBytes, "stop_every": c.job.StopEveryNs > 0, "a rate": p.RatePerSecond > 0, "a loop": p.Loop != nil,
		"unpolled work": p.Unpolled.Rounds > 0, "collect_every": p.CollectEveryNs > 0, "a leak": p.Leaks(), "over four threads for each core": p.Threads > 4*fork.CPUs,
		"this jdk":     c.definition.Properties.Layout != collectors.SizeClasses && (jdk < publishedJDK || jdk > simulation.DefaultJDK),
		"this machine": c.job.Machine != simulation.Machine{} && c.pricing.ManyCoreFactor(fork.CPUs) == 0,
	}
	maps.DeleteFunc(others, func(_ string, used bool) bool { return !used })
	return append(things, slices.Sorted(maps.Keys(others))...)
}

// stateError puts the model's error in each row, so that no output can lose it.
func (c *collector) stateError(o *record.Outcome, fork target.Fork) {
	liveBytes := max(4*units.MiB, int64(fork.Program.Footprint(program.Nominal).Live.Bytes))
	reasons := c.pricing.Beyond(calibration.Use{
		CPUs: fork.CPUs, HeapBytes: fork.Heap.LimitBytes, LiveBytes: liveBytes, Features: calibration.FeaturesOf(fork.Program), Unusual: c.unusual(fork),
	})
	// Go's pacer allows itself a tenth over its goal (maxOvershoot in runtime/mgcpacer.go).
	const maxOvershoot = 1.1
	if peak := slices.Max(append(o.Measured(record.PeakHeap), 0)); fork.Heap.LimitBytes > 0 && peak > maxOvershoot*float64(fork.Heap.LimitBytes) {
		reasons = append(reasons, fmt.Sprintf("it used %s in a heap of %s", units.Bytes(peak), units.Bytes(fork.Heap.LimitBytes)))
	}
	if len(reasons) > 0 {
		o.Warn(warn.Extrapolated(reasons))
	}
	for i := range o.Iterations {
		it := &o.Iterations[i]
		if len(reasons) > 0 {
			it.Warnings = append(it.Warnings, string(warning.Extrapolated))
		}
		if factor := c.pricing.ManyCoreFactor(fork.CPUs); factor > 0 && it.Values.Has(record.Wall) {
			it.Values.Set(record.ModelWallFactor, factor)
		} else if e := c.pricing.Errors(); e != nil && it.Values.Has(record.Wall) {
			it.Values.Set(record.ModelGCError, e.GCCPU.Median)
			it.Values.Set(record.ModelGCErrorWorst, e.GCCPU.Worst)
			it.Values.Set(record.ModelProcessError, e.ProcessCPU.Median)
			it.Values.Set(record.ModelCyclesError, e.Cycles.Median)
		}
	}
}
