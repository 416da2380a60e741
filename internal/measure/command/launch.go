package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/measure/keeper"
)

// Find returns the file that a command's first word names, as a shell in Dir would find it.
func (s *Spec) Find(name string) (string, error) {
	if info, err := os.Stat(s.Dir); s.Dir != "" && (err != nil || !info.IsDir()) {
		return "", fault.Inputf("there is no folder %s to run %s in; create it, or give another", s.Dir, name)
	}
	inDir := func(path string) string {
		if !filepath.IsAbs(path) {
			path, _ = filepath.Abs(filepath.Join(s.Dir, path)) // with no current folder, nothing is found
		}
		return path
	}
	if filepath.Base(name) == name {
		for _, dir := range filepath.SplitList(Getenv(s.plainEnvironment(), "PATH") + Getenv(os.Environ(), "Path")) {
			if path, err := exec.LookPath(inDir(filepath.Join(dir, name))); err == nil && dir != "" {
				return path, nil
			}
		}
	} else if path, err := exec.LookPath(inDir(name)); err == nil {
		return path, nil
	}
	info, err := os.Stat(inDir(name))
	switch {
	case errors.Is(err, fs.ErrNotExist) && strings.ContainsAny(name, " |>&;"):
		return "", fault.Inputf("there is no program %q; no shell reads a command, so give each argument apart, or put it in a script", name)
	case errors.Is(err, fs.ErrNotExist) && strings.Contains(name, "="):
		return "", fault.Inputf("there is no program %q; no shell reads a command, so set a variable in its environment, not among its arguments", name)
	case err == nil && info.IsDir():
		return "", fault.Inputf("%s is a folder, not a program; build it, and give the file", inDir(name))
	case err == nil && strings.EqualFold(filepath.Ext(name), ".jar"):
		return "", fault.Inputf("%[1]s is not a program on its own; write java -jar %[1]s", name)
	case err == nil && filepath.Base(name) == name:
		return "", fault.Inputf("there is no program %[1]q on PATH; for the file of that name here, write ./%[1]s", name)
	case err == nil:
		return "", fault.Inputf("%s is not executable; run chmod +x on it, or name the program that reads it", inDir(name))
	case filepath.Base(name) == name:
		return "", fault.Inputf("there is no program %q on PATH; install it, or give its path", name)
	}
	return "", fault.Inputf("there is no program %s; build it, or mend the path", inDir(name))
}

// launch starts one of the spec's commands. The job lacks only its path, folder and output.
func (s *Spec) launch(job keeper.Job, out *output) (process *keeper.Process, err error) {
	out.secrets = s.secrets()
	if job.Path, err = s.Find(job.Args[0]); err != nil {
		return nil, err
	}
	job.Dir = s.Dir
	if job.Stdout, err = out.pipe(false); err != nil {
		return nil, err
	}
	defer job.Stdout.Close()
	if job.Stderr, err = out.pipe(true); err != nil {
		return nil, err
	}
	defer job.Stderr.Close()
	if process, err = keeper.Start(job); err != nil {
		return nil, fault.Inputf("%s cannot start: %w; check that it is built for this machine, or that its #! line names a program", job.Path, err)
	}
	return process, nil
}

// await waits for a process, and kills it if ctx ends first.
func await(ctx context.Context, process *keeper.Process) (ended bool) {
	select {
	case <-process.Done:
		return true
	case <-ctx.Done():
		process.Kill()
		return false
	}
}

// forSteps returns the spec as prepare and cleanup see it.
func (s *Spec) forSteps() *Spec { return &Spec{Dir: cmp.Or(s.StepsDir, s.Dir), Env: s.Env} }

// step runs prepare or cleanup, if there is one.
func (s *Spec) step(ctx context.Context, name string, args []string, cpus []int) error {
	if len(args) == 0 {
		return nil
	}
	s, out := s.forSteps(), &output{}
	process, err := s.launch(keeper.Job{Args: args, Env: s.plainEnvironment(), CPUs: cpus}, out)
	ended := err == nil && await(ctx, process)
	_ = out.finish() // it has no file to fail
	switch {
	case err != nil:
		return fmt.Errorf("the %s step: %w", name, err)
	case !ended:
		return fmt.Errorf("the %s step, %s, did not end in time%s", name, args[0], out.ending())
	case process.Exit.Failure != "":
		return fmt.Errorf("the %s step, %s, ended with %s%s", name, args[0], process.Exit.Failure, out.ending())
	}
	return nil
}
