// Package gotest builds a package's Go benchmarks, unchanged, and runs each as
// a command whose iterations are what the benchmark's own timer covers. It
// knows nothing of sweeps or reports.
package gotest

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/layout"
	"github.com/gcbench/gcbench/internal/measure/target"
)

// oldestGo is the first with -skip and all the metrics that the hook reads.
const oldestGo = "go1.21"

// ErrNoBenchmark is the cause when a package has none that was asked for.
var ErrNoBenchmark = errors.New("there is no benchmark")

// Package is a package to build.
type Package struct {
	// Spec gives the folder that Path is from, the environment, and the steps around a fork.
	Spec      command.Spec
	Path      string
	Toolchain target.Toolchain
}

// Binary is a package's test binary.
type Binary struct {
	// Program runs in the package's folder, as under go test.
	Program *command.Program
	// Link makes it again, with those flags for the linker.
	Link    func(ctx context.Context, flags string) error
	scratch string
}

// Output runs a tool to its end, and returns its output. Its error has the tool's own message.
func Output(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	cmd.Env = append(cmd.Environ(), env...)
	stdout, stderr, err := child.Output(cmd)
	if err == nil || errors.Is(err, exec.ErrWaitDelay) { // a build tool may leave a daemon
		return strings.TrimSpace(stdout), nil
	}
	const maxLines = 12
	lines := slices.Collect(strings.Lines(strings.TrimSpace(stdout + stderr)))
	if len(lines) > 0 {
		err = fmt.Errorf("%s ended with %w:\n  %s", filepath.Base(args[0]), err, strings.Join(lines[max(0, len(lines)-maxLines):], "  "))
	}
	return "", cmp.Or(ctx.Err(), err)
}

// environment is the user's, but for an experiment in their shell, which would be in every variant.
func (p Package) environment() []string {
	experiment := ""
	for _, item := range p.Spec.Env {
		if value, found := strings.CutPrefix(item, "GOEXPERIMENT="); found {
			experiment = value
		}
	}
	env := append(slices.Clip(p.Spec.Env), "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH,
		"GOEXPERIMENT="+strings.Trim(experiment+","+p.Toolchain.Experiment, ","))
	if p.Toolchain.Version != "" {
		env = append(env, "GOTOOLCHAIN="+p.Toolchain.Version, "GOROOT=")
	}
	return env
}

// Build builds the test binary in scratch, an empty folder that must last as long as it is used.
func (p Package) Build(ctx context.Context, scratch string) (*Binary, error) {
	tool, env := p.Toolchain.Path, p.environment()
	run := func(args ...string) (string, error) {
		return Output(ctx, p.Spec.Dir, env, append([]string{tool}, args...)...)
	}
	settings, err := run("env", "GOVERSION", "GOMODCACHE", "GOROOT")
	lines := strings.Split(settings, "\n")
	if err != nil || len(lines) != 3 {
		return nil, fmt.Errorf("it needs Go 1.21 or later, on PATH or named by toolchain, and an experiment that it knows: %w", cmp.Or(err, errors.New("that is no go command")))
	}
	release, _, _ := strings.Cut(strings.TrimPrefix(lines[0], "devel "), " ")
	if version.IsValid(release) && version.Compare(release, oldestGo) < 0 {
		return nil, fmt.Errorf("%s is too old; use Go 1.21 or later", release)
	}
	goroot := lines[2]
	if below, err := filepath.Rel(lines[1], goroot); err == nil && filepath.IsLocal(below) {
		// Go takes no overlay for a path in its module cache, where a toolchain that it downloaded lies.
		if goroot, err = linkTo(goroot); err != nil {
			return nil, err
		}
		tool, env = filepath.Join(goroot, "bin", "go"), append(env, "GOROOT="+goroot, "GOTOOLCHAIN=local")
	}
	overlay, err := writeOverlay(scratch, goroot)
	if err != nil {
		return nil, err
	}
	spec := p.Spec
	spec.Dir, err = run("list", "-e", "-f", "{{.Dir}}", p.Path)
	if err == nil && strings.Contains(spec.Dir, "\n") {
		return nil, fmt.Errorf("%s is several packages; give each a workload", p.Path)
	}
	if sources, _ := filepath.Glob(filepath.Join(spec.Dir, "*.go")); err == nil && p.Path == "." && len(sources) == 0 && !strings.ContainsAny(spec.Dir, `*?[\`) {
		return nil, fmt.Errorf("%w in %s, which has no Go file; give the folder of a package", ErrNoBenchmark, p.Spec.Dir)
	}
	// Windows needs the suffix, and nothing else minds it.
	spec.Args, spec.Runtime = []string{filepath.Join(scratch, "benchmark.exe")}, command.Go
	build := []string{tool, "test", "-c", "-vet=off", "-overlay", overlay, "-o", spec.Args[0], p.Path}
	if err == nil {
		_, err = run(build[1:]...)
	}
	if err != nil {
		return nil, fmt.Errorf("it does not compile: %w", err)
	}
	if _, err := os.Stat(spec.Args[0]); err != nil {
		return nil, fmt.Errorf("%w in %s, which has no test file; give the folder of a package with benchmarks", ErrNoBenchmark, spec.Dir)
	}
	program, err := command.Identify(ctx, spec)
	link := func(ctx context.Context, flags string) error { return BuildWith(ctx, p.Spec.Dir, env, build, flags) }
	return &Binary{Program: program, Link: link, scratch: scratch}, err
}

// BuildWith runs a build step whose go command gives the linker those flags, beside any of the user's own.
func BuildWith(ctx context.Context, dir string, env, args []string, linkerFlags string) error {
	tool := "go"
	if strings.TrimSuffix(filepath.Base(args[0]), ".exe") == tool {
		tool, args = args[0], layout.InArguments(args, linkerFlags)
	}
	goflags, err := Output(ctx, dir, env, tool, "env", "GOFLAGS")
	if err == nil {
		goflags, err = layout.InGOFLAGS(goflags, linkerFlags)
	}
	if err == nil {
		_, err = Output(ctx, dir, append(slices.Clip(env), "GOFLAGS="+goflags), args...)
	}
	return err
}

// linkTo gives a GOROOT a second name. It is the same in every run, since the binary holds it.
func linkTo(goroot string) (string, error) {
	dir, err := target.CacheDir("goroots")
	if err != nil {
		return "", err
	}
	link := filepath.Join(dir, strings.NewReplacer("/", "_", `\`, "_", ":", "_", "@", "_").Replace(goroot))
	if err := os.Symlink(goroot, link); err != nil && !errors.Is(err, os.ErrExist) {
		return "", fmt.Errorf("%w; install that Go outside the module cache, and name its folder in toolchain", err)
	}
	return link, nil
}

// The hook is source for package testing, and not for gcbench, hence its suffix.
//
//go:embed hook/*.go.txt
var hook embed.FS

// hookCalls go just after the opening of a function of testing's, on the same line, so that no line number moves.
var hookCalls = []struct{ file, opening, call string }{
	{"benchmark.go", "func (b *B) ResetTimer() {", "defer b.gcbenchReset();"},
	{"benchmark.go", "func (b *B) StartTimer() {", "if !b.timerOn { defer b.gcbenchStart() };"},
	{"benchmark.go", "func (b *B) StopTimer() {", "if b.timerOn { defer b.gcbenchStop() };"},
	{"benchmark.go", "func (b *B) doBench() BenchmarkResult {", "defer b.gcbenchDone();"},
	{"testing.go", "func (m *M) before() {", "gcbenchProfileInit(m.deps);"},
}

// writeOverlay writes, into dir, the file for go's -overlay that hooks the
// timer of that GOROOT's package testing. It changes nothing in GOROOT.
func writeOverlay(dir, goroot string) (path string, err error) {
	pkg := filepath.Join(goroot, "src", "testing")
	files := map[string][]byte{}
	for _, h := range hookCalls {
		if files[h.file] == nil {
			if files[h.file], err = os.ReadFile(filepath.Join(pkg, h.file)); err != nil {
				return "", err
			}
		}
		text := string(files[h.file])
		if strings.Count(text, h.opening) != 1 {
			return "", fmt.Errorf("package testing in %s has no %q to follow its timer by; upgrade gcbench, or run the test binary as a command", goroot, h.opening)
		}
		files[h.file] = []byte(strings.Replace(text, h.opening, h.opening+h.call, 1))
	}
	for _, name := range []string{"hook", "profile", "unix", "windows"} {
		if files["gcbench"+name+".go"], err = hook.ReadFile("hook/" + name + ".go.txt"); err != nil {
			return "", err
		}
	}
	replace := map[string]string{}
	for name, text := range files {
		replace[filepath.Join(pkg, name)] = filepath.Join(dir, name)
		err = cmp.Or(err, os.WriteFile(filepath.Join(dir, name), text, 0o666))
	}
	text, encodeErr := json.Marshal(map[string]map[string]string{"Replace": replace})
	path = filepath.Join(dir, "overlay.json")
	return path, cmp.Or(err, encodeErr, os.WriteFile(path, text, 0o666))
}
