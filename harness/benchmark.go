package harness

import (
	"flag"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/warning"
)

// B is a *testing.B. It is an interface only so that programs do not link the testing package.
type B interface {
	Cleanup(func())
	Elapsed() time.Duration
	Helper()
	Logf(format string, args ...any)
	ReportMetric(n float64, unit string)
	ResetTimer()
}

// Benchmark adds gc-cpu-ns/op and gc-cpu-% to a benchmark's results. Call it
// after the set-up, just before the loop: it resets the timer, and measures until
// the benchmark returns. Figures that are unknown are left out, and warnings go to the benchmark's log.
func Benchmark(b B) {
	b.Helper()
	var start reading
	b.Cleanup(func() {
		b.Helper()
		report(b, between(start, read()))
	})
	read() // the first reading allocates, which must not count against the benchmark
	b.ResetTimer()
	start = read()
}

// maxUntimed is the part of the wall time that may be outside the benchmark's timer unremarked.
const maxUntimed = 0.05

func report(b B, s stretch) {
	b.Helper()
	ops := operations(b)
	if ops <= 0 {
		b.Logf("harness: no GC figures, as the benchmark counted no operations")
		return
	}
	r := s.result()
	if s.cycles == 0 && s.allocatedBytes < ops {
		// At 0 B/op there is no garbage whose cost is yet to come.
		r = Result{Wall: r.Wall}
	}
	if r.GCShare.Known() {
		b.ReportMetric(r.GCCPUSeconds.Value*1e9/float64(ops), "gc-cpu-ns/op")
		b.ReportMetric(100*r.GCShare.Value, "gc-cpu-%")
	}
	if isTrial(benchtime(), ops, b.Elapsed()) {
		return
	}
	// The timer itself stops the world as it starts and ends, which is no fault of the benchmark's.
	if untimed := r.Wall - b.Elapsed(); untimed > max(10*time.Millisecond, time.Duration(maxUntimed*float64(r.Wall))) {
		w := warning.LibraryUntimed(rounded(untimed))
		b.Logf("harness: %s [%s]", w.Message, w.Code)
	}
	for _, w := range r.Warnings {
		b.Logf("harness: %s [%s]", w.Message, w.Code)
	}
	if len(r.Warnings) > 0 && r.GCShare.Known() {
		b.Logf("harness: gc-cpu-%% may be from %.1f to %.1f", 100*r.GCShare.Low, 100*r.GCShare.High)
	}
}

// operations reads b.N, which no method returns. After b.Loop it is the number of turns.
func operations(b B) int64 {
	if v := reflect.Indirect(reflect.ValueOf(b)); v.Kind() == reflect.Struct {
		if n := v.FieldByName("N"); n.CanInt() {
			return n.Int()
		}
	}
	return 0
}

func benchtime() string {
	if f := flag.Lookup("test.benchtime"); f != nil {
		return f.Value.String()
	}
	return "1s"
}

// isTrial says whether the testing package will throw a run away for one with a larger b.N. It keeps the log of each.
func isTrial(benchtime string, ops int64, elapsed time.Duration) bool {
	if count, isCount := strings.CutSuffix(benchtime, "x"); isCount {
		wanted, err := strconv.ParseInt(count, 10, 64)
		return err == nil && ops < wanted
	}
	const maxOps = 1e9 // the testing package's own limit
	wanted, err := time.ParseDuration(benchtime)
	return err == nil && elapsed < wanted && ops < maxOps
}
