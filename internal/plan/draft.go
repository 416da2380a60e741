package plan

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/configs"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/plan/own"
	"github.com/gcbench/gcbench/internal/record"
)

// Ready finds a sweep by its built-in name or its path.
var Ready = yamldoc.BuiltIn{Kind: "sweep", Files: configs.Files}

// Draft is a checked sweep on its way to being a plan. It has the cells of every
// workload but the user's own programs, which Prepare must build first.
type Draft struct {
	*Plan
	// Budget, if it is set before Prepare, has the run take as many forks as fit in it.
	Budget time.Duration

	problems yamldoc.Decoder
	sweep    Sweep
	// root is the sweep as a tree, for the lines that messages name.
	root  *yamldoc.Node
	kinds []target.Kind
	// sources are the sweep's workloads, and programs the user's own among them, with their varied keys set.
	sources  []source
	programs []ownChoice
	// configured has an item for each of the plan's collectors.
	configured []configured
	// calibration is nil for the built-in one.
	calibration *calibration.File
	// otherFiles holds the errors of workload files that could not be parsed.
	otherFiles []error
	builder    own.Builder
}

// source is a workload file, and where the sweep names it.
type source struct {
	root, at *yamldoc.Node
	name     string
}

// Load reads a sweep, given a ready one's name or a path, and checks all that does not depend on the machine.
func Load(name string, kinds []target.Kind) (Sweep, error) {
	root, err := Ready.Find(name, ".")
	if err != nil {
		return Sweep{}, err
	}
	if compile.LooksLike(root) || own.LooksLike(root) {
		return Sweep{}, fault.Inputf("%s: this is a workload, not a sweep; run a file that holds the line \"workloads: %s\"", root.Pos, name)
	}
	s := read(root, kinds)
	return s.sweep, s.err()
}

// New checks a sweep as its file would be checked, and works out its cells on a machine.
func New(sweep Sweep, kinds []target.Kind, machine host.Machine) (*Draft, error) {
	return Decode(schema.WriteKeys(sweep.keys(kinds), sweep.source), kinds, machine)
}

// Decode is New for a sweep that is still a tree. It reports every problem that it finds.
func Decode(root *yamldoc.Node, kinds []target.Kind, machine host.Machine) (*Draft, error) {
	s := read(root, kinds)
	s.Machine = machine
	s.choosePool()
	if s.err() == nil {
		s.settle()
		s.expand()
	}
	if err := s.err(); err != nil {
		return nil, err
	}
	return s, nil
}

func read(root *yamldoc.Node, kinds []target.Kind) *Draft {
	s := &Draft{Plan: &Plan{}, sweep: Sweep{source: root}, root: root, kinds: kinds}
	keys := s.sweep.keys(kinds)
	if !s.problems.Map(root, schema.Names(keys)...) {
		return s
	}
	schema.ReadKeys(&s.problems, root, keys)
	for _, key := range []string{"precision", "budget"} {
		if n := root.Get(key); n != nil && s.sweep.Forks != AutoForks {
			s.failf(n, "it sizes a run only with \"forks: auto\"; set that, or remove the key")
		}
	}
	s.readCalibration()
	s.readWorkloads()
	s.checkVariants()
	// With a workload or a collector missing, every key would look unknown.
	if s.err() == nil {
		s.checkAxes()
	}
	return s
}

func (s *Draft) failf(n *yamldoc.Node, format string, args ...any) {
	s.problems.Failf(n, format, args...)
}

func (s *Draft) err() error { return errors.Join(append(s.otherFiles, s.problems.Err())...) }

func (s *Draft) readWorkloads() {
	for _, n := range s.problems.List(s.root.Get("workloads"), maxListItems) {
		src := source{root: s.findWorkload(n), at: n}
		switch {
		case src.root == nil:
		case own.LooksLike(src.root):
			if w := own.Decode(&s.problems, src.root); w != nil {
				src.name = w.Name
			}
		default:
			if w := compile.Decode(&s.problems, src.root); w != nil {
				src.name = w.Name
			}
		}
		if src.name == "" {
			continue
		}
		if slices.ContainsFunc(s.sources, func(other source) bool { return strings.EqualFold(other.name, src.name) }) {
			s.failf(n, "two workloads are named %q; remove one, or change the name in its file", src.name)
		}
		s.sources = append(s.sources, src)
	}
}

// findWorkload returns the workload that an item names, or the item if it is one itself.
func (s *Draft) findWorkload(n *yamldoc.Node) *yamldoc.Node {
	if n.Kind == yamldoc.Map {
		return n
	}
	if n.Kind != yamldoc.Scalar {
		return nil // its type has refused it
	}
	root, err := compile.BuiltIn.Find(n.Text, filepath.Dir(n.File))
	if errors.Is(err, yamldoc.ErrNotFound) {
		s.failf(n, "%v", err)
	} else if err != nil {
		s.otherFiles = append(s.otherFiles, err)
	}
	return root
}

func (s *Draft) choosePool() {
	s.Pool = s.Machine.Allowed
	switch pin := s.sweep.Pin; {
	case len(pin) == 0:
	case slices.ContainsFunc(pin, func(cpu int) bool { return !slices.Contains(s.Machine.Allowed, cpu) }):
		s.failf(s.root.Get("pin"), "gcbench may use only CPUs %s here; pin to some of those, or remove the key", s.Machine.AllowedCPUs)
	default:
		s.Pool = pin
		s.Pin = host.FormatCPUs(pin)
	}
}

// settle gives the plan the keys that apply to every cell.
func (s *Draft) settle() {
	sweep, file := s.sweep, cmp.Or(s.root.File, "sweep")
	s.Timeout = sweep.Timeout
	s.ForkSchedule = target.Schedule{Warmup: target.AutoWarmup, Measured: sweep.Iterations}
	if sweep.Warmup != nil {
		s.ForkSchedule.Warmup = *sweep.Warmup
	}
	s.Settings = record.Settings{
		Name:  cmp.Or(sweep.Name, strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))),
		Forks: sweep.Forks, ModelForks: sweep.ModelForks, Iterations: sweep.Iterations, Warmup: s.ForkSchedule.WarmupText(),
		Seed: int64(*sweep.Seed), TimeoutSeconds: sweep.Timeout.Seconds(), HeapBasis: sweep.HeapBasis,
		Pin: s.Pin, Profile: sweep.Profile, Timeline: sweep.Timeline, Schedule: record.Schedule(sweep.Schedule),
	}
	if sweep.Machine != nil {
		s.Settings.Machine = labels(machineType().Encode(sweep.Machine))
	}
	if sweep.Forks == AutoForks {
		s.Forks = defaultForks // until the pilot has run
		s.Precision = sweep.Precision
		s.BudgetSeconds = sweep.Budget.Seconds()
	}
	for _, a := range sweep.Vary {
		s.VaryKeys = append(s.VaryKeys, a.Key)
	}
}

// Prepare builds what the collectors need, and learns their versions. It builds the user's own
// programs too, on two sides if Against is set, and adds their cells. notef is told what takes time.
func (s *Draft) Prepare(ctx context.Context, notef func(format string, args ...any)) (err error) {
	var peers []target.Collector
	for _, c := range s.Collectors {
		peers = append(peers, c.Target)
	}
	for _, c := range s.Collectors {
		// The user's own programs need no driver.
		if len(s.Own) > 0 && !slices.ContainsFunc(s.Cells, func(cell *Cell) bool { return cell.Collector == c }) {
			continue
		}
		if c.Runtime, err = c.Target.Prepare(ctx, peers); err != nil {
			return err
		}
	}
	if !s.hostCosts {
		s.checkCalibration()
	}
	if len(s.Own) > 0 || s.Against != nil {
		s.builder = own.Builder{Notef: notef, Warnf: s.warnf, Timeout: s.Timeout}
		if err := s.expandOwn(ctx); err != nil {
			return err
		}
	}
	if s.Shard.Count > 0 {
		s.keepShard()
	}
	s.formBlocks()
	s.fillBudget(notef)
	return nil
}

// Close removes the programs that Prepare built.
func (s *Draft) Close() { s.builder.Close() }
