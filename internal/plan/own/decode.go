package own

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/workloads"
)

// Decode checks a program, and that its folders are here. It returns nil after noting any problem in d.
func Decode(d *yamldoc.Decoder, root *yamldoc.Node) *Workload {
	before := d.Failures()
	w := &Workload{Program: schema.Of[workloads.Program]().Decode(d, root), at: cmp.Or(root.Get("command"), root.Get("gotest"))}
	w.trimmed = schema.Of[workloads.Program]().Decode(new(yamldoc.Decoder), root.Trimmed())
	w.statesBenchTime = root.Get("benchtime") != nil
	w.spec = command.Spec{
		Args: w.Command, Dir: w.findDir(d, root), Env: w.Env, Prepare: w.Prepare, Cleanup: w.Cleanup, Load: w.Load,
		IterationStart: pattern(w.IterationStart), IterationEnd: pattern(w.IterationEnd), Latency: pattern(w.Latency), Work: pattern(w.Work),
		Ready: w.readiness(d, root.Get("ready")), Runtime: command.Runtime(w.Runtime),
	}
	if w.LatencyUnit != "" {
		w.spec.LatencyUnit, _ = time.ParseDuration("1" + w.LatencyUnit) // it is one of a few words
	}
	if dir, certain := w.packageDir(); certain && !isFolder(dir) {
		d.Failf(w.at, "there is no folder %s; give the package's folder, as a path from this file or from dir", dir)
	}
	if d.Failures() > before {
		return nil
	}
	return w
}

func (w *Workload) readiness(d *yamldoc.Decoder, n *yamldoc.Node) command.Readiness {
	return yamldoc.Parsed(d, n, func(string) (command.Readiness, error) { return command.ParseReadiness(w.Ready) })
}

// pattern compiles one that its key has checked, or returns nil for none.
func pattern(text string) *regexp.Regexp {
	if text == "" {
		return nil
	}
	return regexp.MustCompile(text)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (w *Workload) findDir(d *yamldoc.Decoder, root *yamldoc.Node) string {
	dir := filepath.Dir(root.File)
	if w.Dir != "" {
		dir = root.Get("dir").Path()
		if !isFolder(dir) {
			d.Failf(root.Get("dir"), "there is no folder %s; give one, as a path from this file", dir)
		}
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		d.Failf(root, "%v", err)
	}
	return dir
}
