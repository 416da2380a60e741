package own

import (
	"cmp"
	"context"
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/layout"
	"github.com/gcbench/gcbench/internal/record"
)

// linkFunc builds a program again, and gives the linker those flags beside the user's own.
type linkFunc func(ctx context.Context, flags string) error

// linker makes one Go executable again. The benchmarks of a package share one.
type linker struct {
	link linkFunc
	path string
	// original is a copy of the executable as it was first built.
	original string
	// seed is that of its layout now, or 0. problem says why it can have no other.
	seed    int64
	problem error
	changed bool
}

// Layout returns the seed that the program is now linked with, or 0 and why it has the same layout in every fork.
// Both are zero for a program that is not Go, or has one side.
func (s *Built) Layout() (seed int64, problem error) {
	if s == nil || s.linker == nil {
		return 0, nil
	}
	return s.linker.seed, s.linker.problem
}

// Relink gives each program's functions the order that a seed stands for. All get the same seed, so
// that code which two sides share lies alike as far as it can.
func Relink(ctx context.Context, programs []*Built, seed int64, atOnce int) error {
	var group errgroup.Group
	group.SetLimit(atOnce)
	started := map[*linker]bool{nil: true}
	for _, p := range programs {
		if l := p.linker; !started[l] && l.problem == nil {
			started[l] = true
			group.Go(func() error { return l.relink(ctx, seed) })
		}
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// maxLinkTime is many times that of a large program. A build step that takes longer does far more than link.
const maxLinkTime = time.Minute

func (l *linker) relink(ctx context.Context, seed int64) error {
	limited, cancel := context.WithTimeout(ctx, maxLinkTime)
	defer cancel()
	before := contentOf(l.path)
	l.changed = true
	// A program reads no DWARF as it runs, and to leave that out saves much of a link's time.
	err := l.link(limited, "-w "+layout.Flag(seed))
	if err == nil && !linkedWith(l.path, layout.Flag(seed), before) {
		err = errors.New("its build step does not pass on the -ldflags of GOFLAGS, or finds nothing to do")
	}
	if err == nil {
		l.seed = seed
		return nil
	}
	l.seed, l.problem = 0, err
	return l.restore()
}

// linkedWith goes by the flags that the executable records. Under -trimpath it records none, and then any change must do.
func linkedWith(path, flag string, before [sha256.Size]byte) bool {
	info, err := buildinfo.ReadFile(path)
	if err != nil || contentOf(path) == before {
		return false
	}
	return len(info.Settings) == 0 || slices.ContainsFunc(info.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-trimpath" || s.Key == "-ldflags" && strings.Contains(s.Value, flag)
	})
}

func contentOf(path string) [sha256.Size]byte {
	data, _ := os.ReadFile(path) // one that is gone differs from any that is there
	return sha256.Sum256(data)
}

// copyExecutable replaces a file whole, since another process may be running it.
func copyExecutable(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	partial := to + record.PartialSuffix
	return cmp.Or(os.WriteFile(partial, data, 0o777), os.Rename(partial, to))
}

// restore puts the executable back as it was first built.
func (l *linker) restore() error { return copyExecutable(l.original, l.path) }

// linkAgain lets a side's Go executable be linked again, and keeps a copy of it.
func (b *Builder) linkAgain(ctx context.Context, programs []*Built, link linkFunc) error {
	program := programs[0].Command
	if programs[0].Side == "" || program.Runtime != command.Go {
		return nil
	}
	dir, err := b.folder()
	if err != nil {
		return err
	}
	if programs[0].Side == record.NewSide {
		if link, err = b.whileUnedited(ctx, link); err != nil {
			return err
		}
	}
	l := &linker{link: link, path: program.Executable, original: filepath.Join(dir, "original")}
	if !filepath.IsAbs(l.path) {
		l.path = filepath.Join(program.Dir, l.path)
	}
	for _, built := range programs {
		built.linker = l
	}
	b.linkers = append(b.linkers, l)
	return copyExecutable(l.path, l.original)
}

// whileUnedited makes a link fail once the work tree has been edited, since it would then build another program.
func (b *Builder) whileUnedited(ctx context.Context, link linkFunc) (linkFunc, error) {
	first, err := b.base.repository.GoSources(ctx)
	return func(ctx context.Context, flags string) error {
		linkErr := link(ctx, flags)
		now, err := b.base.repository.GoSources(ctx)
		if err == nil && now != first {
			return errors.New("its sources were edited during the run, which goes on measuring its first build")
		}
		return cmp.Or(linkErr, err)
	}, err
}
