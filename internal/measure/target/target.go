// Package target is what the runner asks of any collector, real or modelled.
// Each kind of collector implements it in a package of its own.
package target

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/gocpu"
	"github.com/gcbench/gcbench/internal/measure/turns"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/record"
)

// Kind is a collector that a sweep can name.
type Kind struct {
	Name    string
	Summary string
	Basis   record.Basis
	// TakesGOGC says that a heap may be written gogc=200.
	TakesGOGC bool
	// NeedsLimit says that it cannot size its own heap, so the heap "default" must be given a size.
	NeedsLimit bool
	// HeapStepBytes, if it is set, is what a heap is rounded down to a multiple of.
	HeapStepBytes int64
	// New returns a collector, and the keys by which a variant sets its options. given is
	// the map that they will be read from, or nil. It is for the lines that later messages name.
	New func(given *yamldoc.Node) (Collector, []schema.Key)
	// Available returns why the collector cannot run on this machine. Nil means that it always can.
	Available func() error
}

// Options lists the keys that a variant may set.
func (k Kind) Options() []schema.Key {
	_, options := k.New(nil)
	return options
}

// Configure reads a variant's options from a map, which may be nil, and notes problems in d.
func (k Kind) Configure(d *yamldoc.Decoder, given *yamldoc.Node) Collector {
	c, options := k.New(given)
	schema.ReadKeys(d, given, options)
	return c
}

// Find returns the kind of that name, in any letter case.
func Find(kinds []Kind, name string) (Kind, error) {
	var names []string
	for _, kind := range kinds {
		if strings.EqualFold(kind.Name, name) {
			return kind, nil
		}
		names = append(names, kind.Name)
	}
	return Kind{}, errors.New(suggest.Unknown("collector", name, names))
}

// Target is whatever a fork runs: a driver on a real collector, a model, or a user's program.
type Target interface {
	// Run runs one fork. A fork that fails is an outcome; an error stops the sweep.
	Run(ctx context.Context, fork Fork) (record.Outcome, error)
}

// Func is a function as a Target.
type Func func(ctx context.Context, fork Fork) (record.Outcome, error)

// Run calls f.
func (f Func) Run(ctx context.Context, fork Fork) (record.Outcome, error) { return f(ctx, fork) }

// Collector is a kind of collector with its options set.
type Collector interface {
	// Prepare does what must not be timed, such as building a driver, and names
	// the runtime's version. peers are all the sweep's collectors.
	Prepare(ctx context.Context, peers []Collector) (runtime string, err error)
	// Format is how the collector's heap lays objects out.
	Format(heapBytes int64) program.Format
	Target
}

// Heap is the memory that a fork is given. The zero Heap is the runtime's default.
type Heap struct {
	LimitBytes int64 `json:"limit_bytes,omitempty"`
	GOGC       int   `json:"gogc,omitempty"`
}

// MaxGOGC bounds a heap written gogc=N.
const MaxGOGC = 100_000

// AutoWarmup as a Schedule's Warmup means until the iterations' cost settles.
const AutoWarmup = -1

// Schedule is how many iterations a fork runs.
type Schedule struct{ Warmup, Measured int }

// WarmupText is the warm-up as a sweep writes it.
func (s Schedule) WarmupText() string {
	if s.Warmup == AutoWarmup {
		return "auto"
	}
	return strconv.Itoa(s.Warmup)
}

// Fork is the order for one process.
type Fork struct {
	Program  *program.Program
	Seed     int64
	Index    int
	Heap     Heap
	CPUs     int
	Schedule Schedule
	Timeout  time.Duration
	// Operations is a benchmark's b.N.
	Operations int64
	// Basis says whether the host's noise can touch the figures.
	Basis record.Basis
	// Pin lists the real CPUs that the process may use.
	Pin []int
	// Seat is nil unless it takes turns with other forks.
	Seat *turns.Seat
	// Dir is the run folder, or "" to keep no files. Stem names this fork's files in it.
	Dir, Stem         string
	Profile, Timeline bool
}

// MinCycles is the fewest collections that a cost can be read from.
const MinCycles = gocpu.MinCycles

// Model is a Collector whose work a calibration prices. It starts with the built-in one.
type Model interface {
	// UseCalibration returns what it took from the file.
	UseCalibration(file *calibration.File) calibration.Pricing
	UseMachine(machine simulation.Machine)
	// Runtime names its unit costs and its machine.
	Runtime() string
	// Mismatches warns if the calibration is from another host, or another runtime than the peers'.
	Mismatches(host record.Host, peers []record.Collector) []string
}
