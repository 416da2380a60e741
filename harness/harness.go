// Package harness tells a Go program what garbage collection costs it.
//
//	meter := harness.Start()
//	work()
//	fmt.Println(meter.Stop())
//
// [Benchmark] adds the same to a benchmark, and [Iteration] also reports it to
// gcbench. Every figure is of the whole process, whichever goroutine caused it.
// Nothing here forces a collection, and importing the package brings in only
// the standard library and golang.org/x/sys.
package harness

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"
)

// Meter is a measurement that has begun. Any number may run at once.
type Meter struct{ start reading }

// Start begins a measurement.
func Start() *Meter { return &Meter{read()} }

// Stop returns the cost since Start. It may be called again, from any goroutine, for a longer stretch.
func (m *Meter) Stop() Result { return between(m.start, read()).result() }

// Result is what a stretch of a program cost.
type Result struct {
	// Wall and ProcessCPU are measured by the operating system.
	Wall, ProcessCPU time.Duration
	// Cores is ProcessCPU over Wall.
	Cores float64
	// Cycles counts the collections that ended.
	Cycles int
	// PauseTotal is how long those stopped the world, as measured by the runtime.
	PauseTotal time.Duration
	// AllocatedBytes is the runtime's count of what was allocated on the heap. It counts
	// small objects a span at a time, so it can be off by some KiB for each size and CPU.
	AllocatedBytes int64
	// LiveBytes is the heap that the last of those collections marked, as measured by the
	// runtime. That includes what was allocated while it marked. It is nil if none ended.
	LiveBytes *int64

	// GCCPUSeconds is the collector's part of ProcessCPU: its workers, assists
	// and pauses. Write barriers and sweeping count as the application's.
	GCCPUSeconds Estimate
	// GCCores is that over Wall, and GCShare is that over ProcessCPU, from 0 to 1.
	GCCores, GCShare Estimate

	// Warnings say why the estimates are less sure than usual.
	Warnings []Warning
}

// Estimate is a figure that is not measured directly, and the range that should
// hold the truth. Value is NaN if it is unknown, as when no collection ended.
type Estimate struct{ Value, Low, High float64 }

// Known says whether there is a Value.
func (e Estimate) Known() bool { return !math.IsNaN(e.Value) }

// MarshalJSON writes an unknown Value as null, since JSON has no NaN.
func (e Estimate) MarshalJSON() ([]byte, error) {
	var value *float64
	if e.Known() {
		value = &e.Value
	}
	return json.Marshal(struct{ Value, Low, High *float64 }{value, &e.Low, &e.High})
}

// UnmarshalJSON reads null back as unknown, and not as 0.
func (e *Estimate) UnmarshalJSON(data []byte) error {
	type fields Estimate
	e.Value = math.NaN()
	return json.Unmarshal(data, (*fields)(e))
}

func (e Estimate) times(factor float64) Estimate {
	return Estimate{e.Value * factor, e.Low * factor, e.High * factor}
}

// Warning is a doubt about a result. Its Code stays the same from release to
// release, and its Message says what to do.
type Warning struct{ Code, Message string }

// String gives the figures on one line, and then a line for each warning.
func (r Result) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "wall %s, process CPU %s (%.2f cores), GC CPU ", rounded(r.Wall), rounded(r.ProcessCPU), r.Cores)
	if share := r.GCShare; share.Known() {
		fmt.Fprintf(&text, "about %s (%.2f cores), GC share %.1f%% (%.0f%% to %.0f%%)",
			rounded(time.Duration(r.GCCPUSeconds.Value*1e9)), r.GCCores.Value, 100*share.Value, math.Floor(100*share.Low), math.Ceil(100*share.High))
	} else {
		text.WriteString("unknown")
	}
	fmt.Fprintf(&text, ", GC cycles %d", r.Cycles)
	for _, w := range r.Warnings {
		fmt.Fprintf(&text, "\nwarning: %s [%s]", w.Message, w.Code)
	}
	return text.String()
}

// rounded keeps three digits.
func rounded(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}
