package plan

import (
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/plan/own"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/workloads"
)

// The limits of a sweep. docs/sweeps.md lists them.
const (
	maxListItems  = 256
	maxCells      = 10_000
	maxForks      = 1000
	maxIterations = 100_000
	maxRows       = 10_000_000
	maxTimeout    = 7 * 24 * time.Hour
)

// AutoForks as a sweep's Forks has a pilot choose their number.
const AutoForks = -1

const defaultForks = 6

// Sweep says what to run. Each field is a key of docs/sweeps.md, and has the same limits.
// A field that is left at zero takes that key's default. Only Workloads must be given.
type Sweep struct {
	Name       string
	Workloads  []workloads.Source
	Collectors []Variant
	Heaps      []Heap
	// HeapBasis is live or minheap.
	HeapBasis string
	// CPUs holds counts of CPUs, of which 0 is all. Pin holds the numbers of those to draw from.
	CPUs, Pin []int
	Vary      []Axis
	Forks     int
	// Precision and Budget size a run whose Forks is AutoForks.
	Precision              float64
	Budget                 time.Duration
	ModelForks, Iterations int
	// Warmup is nil to warm up until the cost settles, and Seed is nil for 1.
	Warmup, Seed      *int
	Timeout           time.Duration
	Profile, Timeline bool
	Calibration       string
	// Schedule is alone or turns. If it is empty, only Go benchmarks take turns, and only against another commit.
	Schedule string
	// Machine is nil for models that have a core of the calibration's machine for each CPU.
	Machine *Machine

	// source is the file that the sweep was read from, or nil. Relative paths start from its folder.
	source *yamldoc.Node
}

func (s *Sweep) keys(kinds []target.Kind) []schema.Key {
	return []schema.Key{
		schema.Field("name", &s.Name, schema.Name(), "Names the run folder and the report. Default: the file's name."),
		schema.Field("workloads", &s.Workloads, schema.List(sourceType(), maxListItems), "Built-in names, paths relative to this file, or workloads written in place.").Need("[xalan, petclinic]"),
		schema.Field("collectors", &s.Collectors, schema.List(variantType(kinds), maxListItems), "Names from 'gcbench list', or variants such as {use: model/g1, pause_goal: 50ms}. Default: go."),
		schema.Field("heaps", &s.Heaps, heapsType(), "Sizes such as 256MiB, multiples such as 2x, gogc=200, default, or a range."),
		schema.Field("heap_basis", &s.HeapBasis, schema.Choice("live", "minheap").Default("live"), "What a heap of 1x is."),
		schema.Field("cpus", &s.CPUs, cpusType(), "A count of CPUs, or a list of counts. Default: all."),
		schema.Field("pin", &s.Pin, pinType(), "The CPUs to draw from, such as 2-5,8."),
		schema.Field("vary", &s.Vary, varyType(), "Workload keys and collector options, each with a list of values, such as pools.sessions.size: [32MiB, 256MiB]."),
		schema.Field("forks", &s.Forks, schema.Int(1, maxForks).Or("auto", AutoForks).Default(defaultForks), "Fresh processes for each measured cell. With auto, a pilot chooses."),
		schema.Field("precision", &s.Precision, schema.Float(0.0001, 0.5).Default(0.02), "With forks: auto, half the width of the 95% interval to aim for."),
		schema.Field("budget", &s.Budget, schema.Duration(time.Second, maxTimeout).Default(10*time.Minute), "With forks: auto, the most time for the run."),
		schema.Field("model_forks", &s.ModelForks, schema.Int(1, maxForks).Default(1), "Forks of each modelled cell. A model has no noise, only its seed."),
		schema.Field("iterations", &s.Iterations, schema.Int(1, maxIterations).Default(5), "Measured iterations in a fork."),
		schema.Field("warmup", &s.Warmup, schema.Pointer(schema.Int(0, maxIterations)).Or("auto", nil).Default(nil), "Iterations before those: a count, or auto for until the cost settles."),
		schema.Field("seed", &s.Seed, schema.Pointer(schema.Int(0, math.MaxInt)).Default(new(1)), "Keys the workloads' randomness and the order of the rounds."),
		schema.Field("timeout", &s.Timeout, schema.Duration(time.Millisecond, maxTimeout).Default(2*time.Minute), "The time limit of one fork."),
		schema.Field("profile", &s.Profile, schema.Bool().Default(false), "Keep a CPU profile of each Go fork, and add the sampled costs."),
		schema.Field("timeline", &s.Timeline, schema.Bool().Default(false), "Draw what each modelled core did."),
		schema.Field("schedule", &s.Schedule, schema.Choice(string(record.Alone), string(record.Turns)), "Whether cells that will be compared also run in short turns on the same CPUs, which cancels the host's noise in their ratios. Default: alone, but turns for Go benchmarks under --against."),
		schema.Field("calibration", &s.Calibration, schema.Text().Default(calibration.BuiltInName), "The models' unit costs: built-in, host for a fit to this machine, or a file from 'gcbench calibrate', relative to this one."),
		schema.Field("machine", &s.Machine, machineType(), "The hardware and the JDK that the models run on. Default: a core of the calibration's machine for each CPU."),
	}
}

// sourceType leaves the checks of a workload to the draft, which also reads those that are named.
func sourceType() schema.Type[workloads.Source] {
	described, program := schema.Of[workloads.Workload](), schema.Of[workloads.Program]()
	return schema.Type[workloads.Source]{
		// The built-in names add nothing to what is valid, but an editor offers them.
		JSON: schema.AnyOf(schema.Enum(compile.BuiltIn.Names()...), schema.Matching(".+"), schema.Ref("workload")),
		Decode: func(d *yamldoc.Decoder, n *yamldoc.Node) workloads.Source {
			switch {
			case n.Kind != yamldoc.Map:
				return workloads.Named(schema.Text().Decode(d, n))
			case own.LooksLike(n):
				return program.Decode(new(yamldoc.Decoder), n)
			}
			return described.Decode(new(yamldoc.Decoder), n)
		},
		Encode: func(source workloads.Source) *yamldoc.Node {
			// A pointer has its value's methods, and so is a source too.
			value := reflect.Indirect(reflect.ValueOf(source))
			if !value.IsValid() {
				return &yamldoc.Node{}
			}
			switch w := value.Interface().(type) {
			case workloads.Workload:
				return described.Encode(w)
			case workloads.Program:
				return program.Encode(w)
			}
			return yamldoc.Word("", value.String())
		},
	}
}

func cpusType() schema.Type[[]int] {
	count := schema.Int(1, program.MaxThreads).Or("all", 0)
	decode := count.Decode
	count.Decode = func(d *yamldoc.Decoder, n *yamldoc.Node) int {
		if units.IsRange(n.Text) {
			d.Failf(n, "%[1]q is a range, and cpus takes counts; list each count, as in [1, 2, 4], or to choose the CPUs by their numbers, write \"pin: %[1]s\"", n.Text)
			return 0
		}
		return decode(d, n)
	}
	return schema.List(count, maxListItems)
}

func pinType() schema.Type[[]int] {
	const cpuRange = ` *[0-9]+( *- *[0-9]+)? *`
	json := schema.AnyOf(schema.Int(0, program.MaxThreads-1).JSON, schema.Matching(cpuRange+"(,"+cpuRange+")*"))
	flatten := func(lists [][]int) []int {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
	}
	whole := func(cpus []int) [][]int { return [][]int{flatten([][]int{cpus})} }
	return schema.Convert(schema.List(schema.Scalar(json, host.ParseCPUs, host.FormatCPUs), program.MaxThreads), flatten, whole)
}

// WorkloadSchema describes a workload file of any kind.
func WorkloadSchema() *schema.JSON {
	isProgram := schema.AnyOf(schema.Has("command"), schema.Has("gotest"))
	return &schema.JSON{If: isProgram, Then: schema.Of[workloads.Program]().JSON, Else: schema.Of[workloads.Workload]().JSON}
}

// Schema describes a sweep file, with those collectors.
func Schema(kinds []target.Kind) *schema.JSON {
	s := schema.Describe(new(Sweep).keys(kinds))
	s.If = schema.AnyOf(schema.Has("precision"), schema.Has("budget"))
	s.Then = schema.HasWord("forks", "auto")
	s.Definitions = heapDefinitions()
	s.Definitions["workload"] = WorkloadSchema()
	s.Definitions["collector"] = variantSchema(kinds)
	return s
}
