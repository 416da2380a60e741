package plan

import (
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/calibration"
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

var sweepKeys = []string{
	"name", "workloads", "collectors", "heaps", "heap_basis", "cpus", "pin", "vary",
	"forks", "precision", "budget", "model_forks", "iterations", "warmup", "seed", "timeout", "profile", "timeline", "calibration",
}

// The values of heap_basis.
var heapBases = []string{"live", "minheap"}

// sweep is a sweep file on its way to being a plan.
type sweep struct {
	yamldoc.Decoder
	plan     *Plan
	root     *yamldoc.Node
	kinds    []target.Kind
	sources  []source
	variants []variant
	axes     []axis
	// workloadNames are those of sources and ownSources.
	workloadNames []string
	// collectors has an item for each of the plan's.
	collectors []configured
	// ownSources are the user's own programs, which are not among sources.
	ownSources []source
	ownChoices []ownChoice
	// calibration is nil for the built-in one.
	calibration *calibration.File
	// otherFiles holds the errors of workload files that could not be parsed.
	otherFiles []error
}

// source is a workload file, and where the sweep names it.
type source struct {
	root, at *yamldoc.Node
	name     string
}

// variant is an item of collectors.
type variant struct {
	name string
	kind target.Kind
	at   *yamldoc.Node
	// options is a map, of the collector's own options alone.
	options *yamldoc.Node
	cpus    []cpuCount
	heaps   []heap
}

type cpuCount struct {
	count int
	at    *yamldoc.Node
}

// Decode checks a sweep, and reports every problem that it finds.
func Decode(root *yamldoc.Node, kinds []target.Kind, machine host.Machine) (*Plan, error) {
	s := &sweep{plan: &Plan{Machine: machine}, root: root, kinds: kinds}
	if s.Map(root, sweepKeys...) {
		s.decodeSettings()
		s.decodeWorkloads()
		s.decodeCollectors()
		s.decodeVary()
	}
	if s.Failures() == 0 && len(s.otherFiles) == 0 {
		s.expand()
	}
	if err := errors.Join(append(s.otherFiles, s.Err())...); err != nil {
		return nil, err
	}
	s.plan.unbuilt = s
	return s.plan, nil
}

func (s *sweep) decodeSettings() {
	p, get := s.plan, s.root.Get
	p.Timeout = s.Duration(get("timeout"), 2*time.Minute, time.Millisecond, maxTimeout)
	p.Settings = record.Settings{
		Name:           s.Name(get("name"), strings.TrimSuffix(filepath.Base(s.root.File), filepath.Ext(s.root.File))),
		ModelForks:     s.Int(get("model_forks"), 1, 1, maxForks),
		Iterations:     s.Int(get("iterations"), 5, 1, maxIterations),
		Warmup:         "auto",
		Seed:           int64(s.Int(get("seed"), 1, 0, math.MaxInt)),
		TimeoutSeconds: p.Timeout.Seconds(),
		HeapBasis:      heapBases[s.Choice(get("heap_basis"), 0, heapBases...)],
		Profile:        s.Bool(get("profile"), false),
		Timeline:       s.Bool(get("timeline"), false),
	}
	p.Schedule = target.Schedule{Warmup: target.AutoWarmup, Measured: p.Iterations}
	if n := get("warmup"); n != nil && !n.Is("auto") {
		p.Schedule.Warmup = s.IntOr("auto", n, 0, 0, maxIterations)
		p.Warmup = strconv.Itoa(p.Schedule.Warmup)
	}
	s.decodeForks()
	s.decodePin(get("pin"))
	s.decodeCalibration(get("calibration"))
}

func (s *sweep) decodePin(n *yamldoc.Node) {
	p := s.plan
	p.Pool = p.Machine.Allowed
	var pool []int
	for _, item := range s.List(n, workloads.MaxThreads) {
		pool = append(pool, yamldoc.Parsed(&s.Decoder, item, nil, host.ParseCPUs)...)
	}
	slices.Sort(pool)
	pool = slices.Compact(pool)
	switch {
	case len(pool) == 0:
	case slices.ContainsFunc(pool, func(cpu int) bool { return !slices.Contains(p.Machine.Allowed, cpu) }):
		s.Failf(n, "gcbench may use only CPUs %s here; pin to some of those, or remove the key", p.Machine.AllowedCPUs)
	default:
		p.Pool, p.Pin = pool, host.FormatCPUs(pool)
	}
}

func (s *sweep) decodeWorkloads() {
	names := map[string]bool{}
	for _, n := range s.List(s.Need(s.root, "workloads", "[xalan, petclinic]"), maxListItems) {
		root := s.findWorkload(n)
		if root == nil {
			continue
		}
		name := ""
		if own.LooksLike(root) {
			if w := own.Decode(&s.Decoder, root); w != nil {
				name = w.Name
			}
			s.ownSources = append(s.ownSources, source{root, n, name})
		} else {
			if w := workloads.Decode(&s.Decoder, root); w != nil {
				name = w.Name
			}
			s.sources = append(s.sources, source{root, n, name})
		}
		if name != "" && names[strings.ToLower(name)] {
			s.Failf(n, "two workloads are named %q; remove one, or change the name in its file", name)
		}
		names[strings.ToLower(name)] = true
		if name != "" {
			s.workloadNames = append(s.workloadNames, name)
		}
	}
}

// findWorkload returns the workload that an item names, or the item if it is one itself.
func (s *sweep) findWorkload(n *yamldoc.Node) *yamldoc.Node {
	if n.Kind == yamldoc.Map {
		return n
	}
	before := s.Failures()
	name := s.Text(n, "")
	if s.Failures() > before {
		return nil
	}
	root, err := workloads.BuiltIn.Find(name, filepath.Dir(n.File))
	if errors.Is(err, yamldoc.ErrNotFound) {
		s.Failf(n, "%v", err)
	} else if err != nil {
		s.otherFiles = append(s.otherFiles, err)
	}
	return root
}
