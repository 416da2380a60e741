package own

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/scratch"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/gotest"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// Builder builds programs, untimed, and keeps them until it is closed.
type Builder struct {
	// Notef says what is taking time, and Warnf what the run will lack.
	Notef, Warnf func(format string, args ...any)
	// Timeout bounds the run that lists a package's benchmarks.
	Timeout time.Duration

	scratch *scratch.Folder
	base    *base
	against *record.Against
	linkers []*linker
	made    map[order][]*Built
}

type order struct {
	workload  *Workload
	toolchain target.Toolchain
}

// Close removes what was built, and leaves a program in the work tree as its build step made it.
func (b *Builder) Close() {
	for _, l := range b.linkers {
		if l.changed {
			_ = l.restore() // the program in its place does the same
		}
	}
	if b.scratch != nil {
		b.scratch.Remove()
	}
}

// folder returns a new, empty folder.
func (b *Builder) folder() (_ string, err error) {
	if b.scratch == nil {
		// The cache, as /tmp may forbid programs.
		parent, err := target.CacheDir("programs")
		if err == nil {
			b.scratch, err = scratch.In(parent)
		}
		if err != nil {
			return "", err
		}
	}
	return os.MkdirTemp(b.scratch.Dir, "")
}

// Build builds a workload, and returns what it comes to, with each base side
// before its new one. Only benchmarks heed the toolchain.
func (b *Builder) Build(ctx context.Context, w *Workload, toolchain target.Toolchain) ([]*Built, error) {
	key := order{w, toolchain}
	if programs, done := b.made[key]; done {
		return programs, nil
	}
	side := ""
	if b.base != nil && w.builds() {
		side = record.NewSide
	}
	programs, err := b.build(ctx, w, w, side, toolchain)
	if err == nil && side != "" {
		programs, err = b.addBase(ctx, w, toolchain, programs)
	}
	if err != nil {
		return nil, err
	}
	if b.made == nil {
		b.made = map[order][]*Built{}
	}
	b.made[key] = programs
	return programs, nil
}

func (b *Builder) addBase(ctx context.Context, w *Workload, toolchain target.Toolchain, now []*Built) (both []*Built, err error) {
	var was []*Built
	moved := b.base.of(w)
	if dir, certain := moved.packageDir(); isFolder(moved.spec.Dir) && (!certain || isFolder(dir)) {
		was, err = b.build(ctx, w, moved, record.BaseSide, toolchain)
	}
	if err != nil && !errors.Is(err, gotest.ErrNoBenchmark) {
		return nil, err
	}
	for _, built := range now {
		i := slices.IndexFunc(was, func(other *Built) bool { return other.Name == built.Name })
		if i < 0 {
			b.Warnf("%s lacks %s, so it is measured and not compared", b.against.Ref, built.Name)
			both = append(both, built)
			continue
		}
		if p := was[i].Command; p.Runtime != built.Command.Runtime {
			return nil, w.refuse(ctx, "", errors.New("its sides have different runtimes, so no collector can run both; use a later commit"))
		} else if p.Runtime == command.Go && p.Executable == built.Command.Executable {
			return nil, w.refuse(ctx, "", fmt.Errorf("both sides would run %s; have build write the program into the repository, and name it by a relative path", p.Executable))
		}
		// Its folder is new each time, and so are the paths in its executable.
		was[i].Build = b.against.Commit
		both, was = append(both, was[i], built), slices.Delete(was, i, i+1)
	}
	for _, gone := range was {
		b.Warnf("only %s has %s, so it is left out", b.against.Ref, gone.Name)
	}
	return both, nil
}

// build makes one side of w from placed, which is w as it lies on that side.
func (b *Builder) build(ctx context.Context, w, placed *Workload, side string, toolchain target.Toolchain) (programs []*Built, err error) {
	if w.builds() {
		what := w.Name
		if side == record.BaseSide {
			what += " at " + b.against.Ref
		}
		if toolchain.Experiment != "" {
			what += " with " + toolchain.Experiment
		}
		b.Notef("building %s", what)
	}
	var link linkFunc
	if w.GoTest != "" {
		programs, link, err = b.buildBenchmarks(ctx, w, placed, toolchain)
	} else {
		programs, link, err = buildCommand(ctx, w, placed)
	}
	if err != nil {
		return nil, w.refuse(ctx, side, err)
	}
	build := digest(programs[0].Command)
	for _, built := range programs {
		built.Workload, built.Side, built.Build, built.digest = w, side, build, build
		built.root = b.rootOf(side)
	}
	return programs, b.linkAgain(ctx, programs, link)
}

func buildCommand(ctx context.Context, w, placed *Workload) ([]*Built, linkFunc, error) {
	env := placed.spec.Env
	if len(placed.Build) > 0 {
		// Go would stamp the program with the state of the work tree, which a run folder in it changes.
		if flags, err := gotest.Output(ctx, placed.spec.Dir, env, "go", "env", "GOFLAGS"); err == nil {
			env = append(slices.Clip(env), "GOFLAGS="+strings.TrimSpace("-buildvcs=false "+flags))
		}
		if _, err := gotest.Output(ctx, placed.spec.Dir, env, placed.Build...); err != nil {
			return nil, nil, fmt.Errorf("its build step failed: %w", err)
		}
	}
	link := func(ctx context.Context, flags string) error {
		return gotest.BuildWith(ctx, placed.spec.Dir, env, placed.Build, flags)
	}
	program, err := command.Identify(ctx, placed.spec)
	return []*Built{{Name: w.Name, Hash: w.hash(""), Command: program}}, link, err
}

func (b *Builder) buildBenchmarks(ctx context.Context, w, placed *Workload, toolchain target.Toolchain) (programs []*Built, _ linkFunc, err error) {
	pkg := gotest.Package{Spec: placed.spec, Path: placed.GoTest, Toolchain: toolchain}
	pkg.Spec.StepsDir = placed.spec.Dir
	if dir, _ := placed.packageDir(); isFolder(dir) {
		pkg.Spec.Dir, pkg.Path = dir, "."
	}
	dir, err := b.folder()
	if err != nil {
		return nil, nil, err
	}
	binary, err := pkg.Build(ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	benchmarks, err := binary.List(ctx, w.Bench, b.Timeout)
	// A cell's key ignores letter case, and a benchmark's name does not.
	taken := map[string]int{}
	for _, bench := range benchmarks {
		name := w.Name + "/" + cmp.Or(strings.TrimPrefix(bench.Name, "Benchmark"), bench.Name)
		taken[strings.ToLower(name)]++
		if taken[strings.ToLower(name)] > 1 {
			name += fmt.Sprint("~", taken[strings.ToLower(name)])
		}
		programs = append(programs, &Built{Name: name, Hash: w.hash(bench.Name), Command: binary.Program, benchmark: bench})
	}
	return programs, binary.Link, err
}

// Verify refuses a command that a later build step has replaced: its cells would run another's program.
func (s *Built) Verify(ctx context.Context) error {
	if s.IsBenchmark() || digest(s.Command) == s.digest {
		return nil
	}
	fix := "make each build a workload, with an output file of its own"
	if s.Side != "" {
		fix += ", and have it write into the repository, where each side has a copy"
	}
	return s.Workload.refuse(ctx, s.Side, errors.New("another build step of this sweep overwrote its program; "+fix))
}
