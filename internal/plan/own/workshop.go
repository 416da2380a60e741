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

// Workshop builds programs, untimed, and keeps them until it is closed.
type Workshop struct {
	// Notef says what is taking time, and Warnf what the run will lack.
	Notef, Warnf func(format string, args ...any)
	// Timeout bounds the run that lists a package's benchmarks.
	Timeout time.Duration

	scratch *scratch.Folder
	base    *base
	against *record.Against
	made    map[order][]*Subject
}

type order struct {
	workload  *Workload
	toolchain target.Toolchain
}

// Close removes what was built.
func (s *Workshop) Close() error {
	if s.scratch == nil {
		return nil
	}
	s.scratch.Remove()
	return nil
}

// folder returns a new, empty folder.
func (s *Workshop) folder() (_ string, err error) {
	if s.scratch == nil {
		// The cache, as /tmp may forbid programs.
		parent, err := target.CacheDir("programs")
		if err == nil {
			s.scratch, err = scratch.In(parent)
		}
		if err != nil {
			return "", err
		}
	}
	return os.MkdirTemp(s.scratch.Dir, "")
}

// Subjects builds a workload, and returns what it comes to, with each base side
// before its new one. Only benchmarks heed the toolchain.
func (s *Workshop) Subjects(ctx context.Context, w *Workload, toolchain target.Toolchain) ([]*Subject, error) {
	key := order{w, toolchain}
	if subjects, done := s.made[key]; done {
		return subjects, nil
	}
	side := ""
	if s.base != nil && w.builds() {
		side = record.NewSide
	}
	subjects, err := s.build(ctx, w, w, side, toolchain)
	if err == nil && side != "" {
		subjects, err = s.addBase(ctx, w, toolchain, subjects)
	}
	if err != nil {
		return nil, err
	}
	if s.made == nil {
		s.made = map[order][]*Subject{}
	}
	s.made[key] = subjects
	return subjects, nil
}

func (s *Workshop) addBase(ctx context.Context, w *Workload, toolchain target.Toolchain, now []*Subject) (both []*Subject, err error) {
	var was []*Subject
	moved := s.base.of(w)
	if dir, certain := moved.packageDir(); isFolder(moved.spec.Dir) && (!certain || isFolder(dir)) {
		was, err = s.build(ctx, w, moved, record.BaseSide, toolchain)
	}
	if err != nil && !errors.Is(err, gotest.ErrNoBenchmark) {
		return nil, err
	}
	for _, subject := range now {
		i := slices.IndexFunc(was, func(other *Subject) bool { return other.Name == subject.Name })
		if i < 0 {
			s.Warnf("%s lacks %s, so it is measured and not compared", s.against.Ref, subject.Name)
			both = append(both, subject)
			continue
		}
		if p := was[i].Program; p.Runtime != subject.Program.Runtime {
			return nil, w.refuse(ctx, "", errors.New("its sides have different runtimes, so no collector can run both; use a later commit"))
		} else if p.Runtime == command.Go && p.Executable == subject.Program.Executable {
			return nil, w.refuse(ctx, "", fmt.Errorf("both sides would run %s; have build write the program into the repository, and name it by a relative path", p.Executable))
		}
		// Its folder is new each time, and so are the paths in its executable.
		was[i].Build = s.against.Commit
		both, was = append(both, was[i], subject), slices.Delete(was, i, i+1)
	}
	for _, gone := range was {
		s.Warnf("only %s has %s, so it is left out", s.against.Ref, gone.Name)
	}
	return both, nil
}

// build makes one side of w from placed, which is w as it lies on that side.
func (s *Workshop) build(ctx context.Context, w, placed *Workload, side string, toolchain target.Toolchain) (subjects []*Subject, err error) {
	if w.builds() {
		what := w.Name
		if side == record.BaseSide {
			what += " at " + s.against.Ref
		}
		if toolchain.Experiment != "" {
			what += " with " + toolchain.Experiment
		}
		s.Notef("building %s", what)
	}
	if w.GoTest != "" {
		subjects, err = s.buildBenchmarks(ctx, w, placed, toolchain)
	} else {
		subjects, err = buildCommand(ctx, w, placed)
	}
	if err != nil {
		return nil, w.refuse(ctx, side, err)
	}
	build := digest(subjects[0].Program)
	for _, subject := range subjects {
		subject.Workload, subject.Side, subject.Build, subject.digest = w, side, build, build
	}
	return subjects, nil
}

func buildCommand(ctx context.Context, w, placed *Workload) ([]*Subject, error) {
	if len(placed.Build) > 0 {
		env := placed.spec.Env
		// Go would stamp the program with the state of the work tree, which a run folder in it changes.
		if flags, err := gotest.Output(ctx, placed.spec.Dir, env, "go", "env", "GOFLAGS"); err == nil {
			env = append(slices.Clip(env), "GOFLAGS="+strings.TrimSpace("-buildvcs=false "+flags))
		}
		if _, err := gotest.Output(ctx, placed.spec.Dir, env, placed.Build...); err != nil {
			return nil, fmt.Errorf("its build step failed: %w", err)
		}
	}
	program, err := command.Identify(ctx, placed.spec)
	return []*Subject{{Name: w.Name, Hash: w.hash(""), Program: program}}, err
}

func (s *Workshop) buildBenchmarks(ctx context.Context, w, placed *Workload, toolchain target.Toolchain) (subjects []*Subject, err error) {
	pkg := gotest.Package{Spec: placed.spec, Path: placed.GoTest, Toolchain: toolchain}
	pkg.Spec.StepsDir = placed.spec.Dir
	if dir, _ := placed.packageDir(); isFolder(dir) {
		pkg.Spec.Dir, pkg.Path = dir, "."
	}
	dir, err := s.folder()
	if err != nil {
		return nil, err
	}
	binary, err := pkg.Build(ctx, dir)
	if err != nil {
		return nil, err
	}
	benchmarks, err := binary.List(ctx, w.Bench, s.Timeout)
	// A cell's key ignores letter case, and a benchmark's name does not.
	taken := map[string]int{}
	for _, b := range benchmarks {
		name := w.Name + "/" + cmp.Or(strings.TrimPrefix(b.Name, "Benchmark"), b.Name)
		taken[strings.ToLower(name)]++
		if taken[strings.ToLower(name)] > 1 {
			name += fmt.Sprint("~", taken[strings.ToLower(name)])
		}
		subjects = append(subjects, &Subject{Name: name, Hash: w.hash(b.Name), Program: binary.Program, benchmark: b})
	}
	return subjects, err
}

// Verify refuses a command that a later build step has replaced: its cells would run another's program.
func (s *Subject) Verify(ctx context.Context) error {
	if s.IsBenchmark() || digest(s.Program) == s.digest {
		return nil
	}
	fix := "make each build a workload, with an output file of its own"
	if s.Side != "" {
		fix += ", and have it write into the repository, where each side has a copy"
	}
	return s.Workload.refuse(ctx, s.Side, errors.New("another build step of this sweep overwrote its program; "+fix))
}
