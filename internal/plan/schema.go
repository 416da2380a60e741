package plan

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/plan/own"
	"github.com/gcbench/gcbench/workloads"
)

// WorkloadSchema describes a workload file of any kind.
func WorkloadSchema() *schema.Schema { return own.Schema(workloads.Schema()) }

// Schema describes what Decode takes, with those collectors.
func Schema(kinds []target.Kind) *schema.Schema {
	const cpuRange = ` *[0-9]+( *- *[0-9]+)? *`
	// The built-in names add nothing to what is valid, but an editor offers them.
	workload := schema.AnyOf(schema.Choice(workloads.BuiltIn.Names()...), schema.Matching(".+"), schema.Ref("workload"))
	vary := schema.Table(nil, &schema.Schema{Not: schema.Null(), MinItems: 1, MaxItems: maxListItems})
	vary.MaxProperties = maxAxes
	s := schema.Object(sweepKeys, schema.Fields{
		"name":        schema.Name(yamldoc.MaxNameRunes).Doc("Names the run folder and the report. Default: the file's name."),
		"workloads":   schema.List(workload, maxListItems).Doc("Built-in names, paths relative to this file, or workloads written in place."),
		"collectors":  schema.List(schema.Ref("collector"), maxListItems).Doc("Names from 'gcbench list', or variants such as {use: model/g1, pause_goal: 50ms}. Default: go."),
		"heaps":       schema.Ref("heaps").Doc("Sizes such as 256MiB, multiples such as 2x, gogc=200, default, or a range."),
		"heap_basis":  schema.Choice(heapBases...).Doc("What a heap of 1x is. Default: live."),
		"cpus":        schema.Ref("cpus").Doc("A count of CPUs, or a list of counts. Default: all."),
		"pin":         schema.List(schema.AnyOf(schema.Int(0, workloads.MaxThreads-1), schema.Matching(cpuRange+"(,"+cpuRange+")*")), workloads.MaxThreads).Doc("The CPUs to draw from, such as 2-5,8."),
		"vary":        vary.Doc("Workload keys and collector options, each with a list of values, such as pools.sessions.size: [32MiB, 256MiB]."),
		"forks":       schema.Int(1, maxForks).Or("auto").Doc("Fresh processes for each measured cell. With auto, a pilot chooses. Default: 6."),
		"precision":   schema.Float(minPrecision, maxPrecision).Doc("With forks: auto, half the width of the 95% interval to aim for. Default: 2%."),
		"budget":      schema.Duration(time.Second, maxTimeout).Doc("With forks: auto, the most time for the run. Default: 10m."),
		"model_forks": schema.Int(1, maxForks).Doc("Forks of each modelled cell. A model has no noise, only its seed. Default: 1."),
		"iterations":  schema.Int(1, maxIterations).Doc("Measured iterations in a fork. Default: 5."),
		"warmup":      schema.Int(0, maxIterations).Or("auto").Doc("Iterations before those: a count, or by default until the cost settles."),
		"seed":        schema.Int(0, math.MaxInt).Doc("Keys the workloads' randomness and the order of the rounds. Default: 1."),
		"timeout":     schema.Duration(time.Millisecond, maxTimeout).Doc("The time limit of one fork. Default: 2m."),
		"profile":     schema.Bool().Doc("Keep a CPU profile of each Go fork, and add the sampled costs. Default: false."),
		"timeline":    schema.Bool().Doc("Draw what each modelled core did. Default: false."),
		"calibration": schema.Text().Doc("A file from 'gcbench calibrate', relative to this one. Default: built-in."),
	}, "workloads")
	s.If = schema.AnyOf(schema.Has("precision"), schema.Has("budget"))
	s.Then = hasWord("forks", "auto")
	s.Definitions = heapDefinitions().With(schema.Fields{
		"workload":  WorkloadSchema(),
		"collector": collectorSchema(kinds),
		"cpus":      schema.List(schema.Int(1, workloads.MaxThreads).Or("all"), maxListItems),
	})
	return s
}

// hasWord is any map with that word under that key.
func hasWord(key, word string) *schema.Schema {
	s := schema.Has(key)
	s.Properties = schema.Fields{key: schema.Choice(word)}
	return s
}

func heapDefinitions() schema.Fields {
	size := schema.Matching(schema.NumberPattern + ` ?[xX×]|` + schema.BytesPattern)
	heap := schema.AnyOf(size, schema.Matching(`gogc ?= ?[0-9]+`), schema.Choice("default"), schema.Object(rangeKeys, schema.Fields{
		"from":  size.Doc("The smallest heap: a size or a multiple."),
		"to":    size.Doc("The largest, written in the same way."),
		"steps": schema.Int(2, maxSteps).Doc("How many heaps, in equal ratios."),
	}, rangeKeys...))
	forOne := schema.Object(workloadHeapsKeys, schema.Fields{
		"workload": schema.Filled().Doc("The name of one of the sweep's workloads."),
		"heaps":    schema.List(schema.Ref("heap"), maxListItems).Doc("Heaps for that workload alone."),
	}, workloadHeapsKeys...)
	return schema.Fields{"heap": heap, "heaps": schema.List(schema.AnyOf(schema.Ref("heap"), forOne), maxListItems)}
}

func collectorSchema(kinds []target.Kind) *schema.Schema {
	var names []string
	variant := schema.Has("use")
	for _, kind := range kinds {
		fields := schema.Fields{
			"name":  schema.Name(yamldoc.MaxNameRunes).Doc("What tables and plots call this variant."),
			"use":   schema.Text().Doc(kind.Summary + "."),
			"cpus":  schema.Ref("cpus").Doc("This variant's own counts of CPUs."),
			"heaps": schema.Ref("heaps").Doc("This variant's own heaps."),
		}
		for _, o := range kind.Options {
			fields[o.Name] = o.Value.Doc(optionDoc(o))
		}
		names = append(names, kind.Name)
		variant.AllOf = append(variant.AllOf, &schema.Schema{
			If: hasWord("use", kind.Name), Then: schema.Object(slices.Concat(variantKeys, optionNames(kind)), fields),
		})
	}
	variant.Properties = schema.Fields{"use": schema.Choice(names...)}
	return schema.AnyOf(schema.Choice(names...), variant)
}

func optionDoc(o target.Option) string {
	doc := strings.TrimSuffix(o.Name+": "+o.Help, ".") + "."
	if o.Default != "" {
		doc += " Default: " + o.Default + "."
	}
	return doc
}
