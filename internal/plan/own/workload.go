// Package own is the user's own programs as workloads: their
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
	"github.com/gcbench/gcbench/workloads"
)

// Workload is a program, and how to run it here. The fields of the program are as
// they were written, so that they mean the same in every clone of a repository.
type Workload struct {
	workloads.Program
	spec            command.Spec
	statesBenchTime bool
	// trimmed lacks the space around quoted text, as stored runs' hashes do.
	trimmed workloads.Program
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
	work := w.trimmed
	work.Name, work.Description, work.LiveBytes, work.MinheapBytes = "", "", 0, 0
	work.Bench, work.BenchTime = benchmark, workloads.BenchTime{}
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

// Shorten lowers the default time of a benchmark's iteration to at most that. One that the user stated stays.
func (w *Workload) Shorten(most time.Duration) {
	if !w.statesBenchTime {
		w.Duration = min(w.Duration, most.Round(time.Millisecond))
	}
}
