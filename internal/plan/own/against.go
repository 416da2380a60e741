package own

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/plan/checkout"
	"github.com/gcbench/gcbench/internal/record"
)

// base is a copy of the repository at the commit that a run is against.
type base struct {
	repository checkout.Repository
	dir        string
}

// CheckOut copies the commit that against.Ref names, and fills in the rest of
// against. From then on, the workloads that gcbench builds have two sides.
func (b *Builder) CheckOut(ctx context.Context, against *record.Against, all []*Workload) error {
	var repository checkout.Repository
	for _, w := range all {
		if !w.builds() {
			continue
		}
		dir := w.spec.Dir
		if pkg, _ := w.packageDir(); isFolder(pkg) {
			dir = pkg
		}
		found, err := checkout.Find(ctx, dir)
		if err == nil && repository.Root != "" && found != repository {
			err = fmt.Errorf("it is in %s, and another workload is in %s; give each repository a sweep of its own", found.Root, repository.Root)
		}
		if err != nil {
			return w.refuse(ctx, "", fmt.Errorf("--against: %w", err))
		}
		repository = found
	}
	if repository.Root == "" {
		return fault.Inputf("--against: no workload of this sweep is built from a repository; add one with gotest, or give a command a build step")
	}
	var err error
	if against.Commit, err = repository.Commit(ctx, against.Ref); err == nil {
		against.Head, err = repository.Commit(ctx, "HEAD")
	}
	if err == nil {
		against.Dirty, err = repository.Dirty(ctx)
	}
	if err != nil {
		return fmt.Errorf("--against: %w", err)
	}
	// From the root, the sweep's path is the same in every clone.
	if file, err := filepath.Abs(against.Sweep); err == nil && isFile(file) {
		if relative, inside := repository.Within(file); inside {
			against.Sweep = filepath.ToSlash(relative)
		}
	}
	dir, err := b.folder()
	if err != nil {
		return err
	}
	b.base, b.against = &base{repository, filepath.Join(dir, filepath.Base(repository.Root))}, against
	return repository.Copy(ctx, against.Commit, b.base.dir)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// path moves an absolute path from the work tree to the copy. It leaves any other text alone.
func (b *base) path(text string) string {
	if relative, inside := b.repository.Within(text); inside {
		return filepath.Join(b.dir, relative)
	}
	return text
}

// list does so for each path of a list, such as a class path, or of a flag such as -javaagent:PATH.
func (b *base) list(text string) string {
	items := strings.Split(text, string(filepath.ListSeparator))
	for i, item := range items {
		items[i] = b.path(item)
	}
	return strings.Join(items, string(filepath.ListSeparator))
}

// paths does so for each argument, or for its value after an equals sign.
func (b *base) paths(args []string) []string {
	moved := slices.Clone(args)
	for i, arg := range args {
		if name, value, found := strings.Cut(arg, "="); found && !filepath.IsAbs(arg) {
			moved[i] = name + "=" + b.list(value)
		} else {
			moved[i] = b.list(arg)
		}
	}
	return moved
}

// of returns the workload as it is built and run in the copy. Its load stays
// the work tree's, if it is a path, so that both sides are sent the same work.
func (b *base) of(w *Workload) *Workload {
	moved := *w
	if dir, _ := w.packageDir(); w.GoTest != "" && isFolder(dir) {
		moved.GoTest = b.path(dir)
	}
	s := &moved.spec
	s.Dir, s.Args, s.Env, s.Prepare, s.Cleanup = b.path(s.Dir), b.paths(s.Args), b.paths(s.Env), b.paths(s.Prepare), b.paths(s.Cleanup)
	moved.Build = b.paths(w.Build)
	if len(s.Load) > 0 && filepath.Base(s.Load[0]) != s.Load[0] && !filepath.IsAbs(s.Load[0]) {
		s.Load = slices.Concat([]string{filepath.Join(w.spec.Dir, s.Load[0])}, s.Load[1:])
	}
	return &moved
}
