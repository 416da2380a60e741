package harness

import (
	"fmt"
	"os"
	"sync"

	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/measure/marks"
)

var complainOnce sync.Once

// Iteration calls work, and returns its cost. When gcbench runs the program,
// each call also becomes a row of its results, and what lies between the calls
// is left out. Calls should not overlap.
func Iteration(work func()) Result {
	start := read()
	work()
	end := read()
	s := between(start, end)
	r := s.result()
	path := os.Getenv(marks.Variable)
	if path == "" {
		return r
	}
	m := marks.Mark{
		PID: os.Getpid(), StartNs: start.clockNs, EndNs: end.clockNs, ProcessCPUNs: s.processCPUNs,
		GCCPUNs: marks.Unknown, RuntimeGCCPUNs: int64(s.window.GCNs()), RuntimeCPUNs: int64(s.window.TotalNs()),
		Cycles: s.cycles, PauseNs: s.pauseNs, LiveBytes: marks.Unknown,
		AllocBytes: s.allocatedBytes, AllocObjects: end.counters[allocObjects] - start.counters[allocObjects],
	}
	if r.GCCPUSeconds.Known() && !s.mayBeDiluted(r.GCShare.Value) {
		m.GCCPUNs = int64(r.GCCPUSeconds.Value * 1e9)
	}
	if end.counters[cycles] > 0 {
		m.LiveBytes = s.liveBytes
	}
	if err := marks.Append(path, m); err != nil {
		w := Warning(warning.LibraryUnmarked(err, marks.Variable))
		r.Warnings = append(r.Warnings, w)
		// A program that only marks its iterations never looks at the result.
		complainOnce.Do(func() { fmt.Fprintln(os.Stderr, "harness:", w.Message) })
	}
	return r
}
