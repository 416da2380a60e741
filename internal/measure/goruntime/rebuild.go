package goruntime

import (
	"cmp"
	"context"
	"debug/buildinfo"
	"embed"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/histogram"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/gocpu"
	"github.com/gcbench/gcbench/internal/measure/goruntime/driver"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/measure/wire"
	"github.com/gcbench/gcbench/internal/model/program"
)

const (
	module = "github.com/gcbench/gcbench"
	// oldestGo is the first with all the metrics that the driver reads.
	oldestGo = "go1.22"
)

// build is how a variant wants the driver built. Nil is as the go command would by itself.
type build struct{ experiment, toolchain *yamldoc.Node }

// driverSource returns the files of a module that builds the driver alone.
func driverSource(goVersion string) (target.Source, error) {
	files := target.Source{
		// The go line picks the runtime's default settings, so it must be the toolchain's own.
		"go.mod":  fmt.Appendf(nil, "module %s\n\ngo %s\n", module, strings.TrimPrefix(version.Lang(goVersion), "go")),
		"main.go": fmt.Appendf(nil, "package main\n\nimport \"%s/internal/measure/goruntime/driver\"\n\nfunc main() { driver.Main() }\n", module),
	}
	for dir, source := range map[string]embed.FS{
		"internal/measure/goruntime/driver": driver.Source, "internal/measure/wire": wire.Source, "internal/measure/gocpu": gocpu.Source,
		"internal/analyze/histogram": histogram.Source, "internal/model/program": program.Source,
	} {
		if err := files.Add(dir, source, "*.go"); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// resolve finds the variant's go command.
func (b build) resolve() (target.Toolchain, error) {
	path, toolchain, experiment := "go", "", ""
	if b.experiment != nil {
		experiment = strings.ToLower(strings.ReplaceAll(b.experiment.Text, " ", ""))
	}
	switch t := b.toolchain; {
	case t == nil:
	case version.IsValid(strings.ToLower(t.Text)):
		toolchain = strings.ToLower(t.Text)
	case version.IsValid("go" + t.Text):
		toolchain = "go" + t.Text
	default:
		var err error
		if path, err = filepath.Abs(t.Path()); err != nil {
			return target.Toolchain{}, err
		}
		toolchain = "local"
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, "bin", "go")
		}
	}
	return target.Toolchain{Path: path, Version: toolchain, Experiment: experiment}, nil
}

// goCommand runs the variant's go command in dir, and returns its output.
func (b build) goCommand(ctx context.Context, dir string, args ...string) (string, error) {
	t, err := b.resolve()
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, t.Path, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GOTOOLCHAIN="+cmp.Or(t.Version, "local"), "GOEXPERIMENT="+t.Experiment,
		"GOROOT=", "GOFLAGS=-buildvcs=false", "GOWORK=off", "CGO_ENABLED=0", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	stdout, stderr, err := child.Output(cmd)
	if err != nil {
		return "", cmp.Or(ctx.Err(), b.refusal(cmp.Or(strings.TrimSpace(stderr), err.Error())))
	}
	return strings.TrimSpace(stdout), nil
}

func (b build) refusal(cause string) error {
	const fix = "a variant with experiment or toolchain needs Go 1.22 or later, on PATH or named by toolchain, and an experiment that it knows"
	if n := cmp.Or(b.toolchain, b.experiment); n != nil {
		return fault.Inputf("%s: cannot rebuild the Go driver: %s; %s", n.Pos, cause, fix)
	}
	return fault.Inputf("cannot rebuild the Go driver: %s; %s", cause, fix)
}

// driver builds the driver, or finds it in the cache, and returns its path and its Go version.
func (b build) driver(ctx context.Context) (path, goVersion string, err error) {
	cache, err := target.CacheDir("go-driver")
	if err != nil {
		return "", "", err
	}
	settings, err := b.goCommand(ctx, cache, "env", "GOVERSION", "GOEXPERIMENT", "GOROOT", "GOAMD64", "GOARM64")
	if err != nil {
		return "", "", err
	}
	goVersion = strings.TrimPrefix(strings.SplitN(settings, "\n", 2)[0], "devel ")
	goVersion, _, _ = strings.Cut(goVersion, " ")
	if version.Compare(goVersion, oldestGo) < 0 {
		return "", "", b.refusal(goVersion + " is too old")
	}
	files, err := driverSource(goVersion)
	if err != nil {
		return "", "", err
	}
	// Windows needs the suffix, and nothing else minds it.
	path = filepath.Join(cache, files.Digest(settings)+".exe")
	// Building every time lets the go command's own cache notice a toolchain that was edited in place.
	err = files.Build(cache, func(dir string) error {
		if _, err := b.goCommand(ctx, dir, "build", "-trimpath", "-o", "driver.exe", "."); err != nil {
			return err
		}
		return os.Rename(filepath.Join(dir, "driver.exe"), path)
	})
	if err != nil {
		return "", "", err
	}
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return "", "", err
	}
	return path, info.GoVersion, nil
}
