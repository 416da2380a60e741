// Package own is the user's own programs as workloads: their keys, their
// builds on each side of a run, and their forks. It knows nothing of cells.
package own

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/command"
)

// Workload is a command, or the benchmarks of a Go package. Its fields are as
// they were written, so that they mean the same in every clone of a repository.
type Workload struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Dir         string   `json:"dir,omitempty"`
	Env         []string `json:"env,omitempty"`
	Prepare     []string `json:"prepare,omitempty"`
	Cleanup     []string `json:"cleanup,omitempty"`
	// LiveBytes and MinheapBytes are 0 where they are to be measured.
	LiveBytes    int64 `json:"live_bytes,omitempty"`
	MinheapBytes int64 `json:"minheap_bytes,omitempty"`

	Command        []string `json:"command,omitempty"`
	Build          []string `json:"build,omitempty"`
	Runtime        string   `json:"runtime,omitempty"`
	IterationStart string   `json:"iteration_start,omitempty"`
	IterationEnd   string   `json:"iteration_end,omitempty"`
	Ready          string   `json:"ready,omitempty"`
	Load           []string `json:"load,omitempty"`
	Latency        string   `json:"latency,omitempty"`
	LatencyUnit    string   `json:"latency_unit,omitempty"`

	GoTest string `json:"gotest,omitempty"`
	Bench  string `json:"bench,omitempty"`
	// Operations is b.N. If it is 0, a pilot finds one that takes about BenchTime.
	Operations int64         `json:"operations,omitempty"`
	BenchTime  time.Duration `json:"benchtime_ns,omitempty"`

	spec command.Spec
	// at is the value of command or gotest, where errors point.
	at *yamldoc.Node
}

// LooksLike reports whether a workload is the user's own program.
func LooksLike(root *yamldoc.Node) bool {
	return root.Get("workloads") == nil && (root.Get("command") != nil || root.Get("gotest") != nil)
}

// builds reports whether gcbench builds the program, and so can build it at another commit.
func (w *Workload) builds() bool { return w.GoTest != "" || len(w.Build) > 0 }

// hash identifies the work that is asked for. The program's code stays out of
// it: that is what a comparison of two nights is about.
func (w *Workload) hash(benchmark string) string {
	work := *w
	work.Name, work.Description, work.LiveBytes, work.MinheapBytes = "", "", 0, 0
	work.Bench, work.Operations, work.BenchTime = benchmark, 0, 0
	encoded, _ := json.Marshal(work) // it holds only text and numbers
	return fmt.Sprintf("%.8x", sha256.Sum256(encoded))
}

// packageDir returns gotest as a folder, and whether it can be nothing else.
func (w *Workload) packageDir() (dir string, certain bool) {
	if filepath.IsAbs(w.GoTest) {
		return w.GoTest, true
	}
	return filepath.Join(w.spec.Dir, w.GoTest), strings.HasPrefix(w.GoTest, ".")
}

// envPrefix begins a key of vary that names a variable of env.
const envPrefix = "env."

// VaryKeys lists the keys of a workload that a sweep may vary.
func VaryKeys(root *yamldoc.Node) (keys []string) {
	if env := root.Get("env"); env != nil {
		for _, name := range env.Keys {
			keys = append(keys, envPrefix+name.Text)
		}
	}
	return keys
}

// Vary returns the workload with another value for a key, or nil if it lacks the key.
func Vary(root *yamldoc.Node, key string, value *yamldoc.Node) *yamldoc.Node {
	name, found := strings.CutPrefix(key, envPrefix)
	if env := root.Get("env"); found && env.Get(name) != nil {
		return root.With("env", env.With(name, value))
	}
	return nil
}
