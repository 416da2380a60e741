package jvm

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/montanaflynn/stats"

	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// BenchmarkDriver sets the driver's own CPU for each object against that of
// plain Java. A slow driver would shrink every GC share.
func BenchmarkDriver(b *testing.B) {
	const objects, requests, iterations = 3000, 2000, 12
	c := prepared(b, "serial", "")
	if c.jdk.release < blackholeRelease {
		b.Skip("the plain program needs blackholes")
	}
	classes := b.TempDir()
	if _, _, err := runTool(b.Context(), c.jdk.tool("javac"), "-d", classes, "testdata/Plain.java"); err != nil {
		b.Fatal(err)
	}
	for _, w := range []struct{ name, objects string }{
		{"list", "size: 32, refs: 2, shape: list"},
		{"tree", "size: 32, refs: 2, shape: tree"},
		{"shop", "size: {24: 0.5, 32: 0.3, 208: 0.2}, refs: 2, shape: tree, temporary: 0.9"},
		{"text", "size: {32: 0.5, 96: 0.5}, temporary: 1"},
		{"lasting", "size: {24: 0.5, 32: 0.3, 208: 0.2}, refs: 2, shape: tree, lifetime: {0: 0.9, 12MiB: 0.1}"},
	} {
		b.Run(w.name, func(b *testing.B) {
			fork := forkOf(b, fmt.Sprintf("{name: w, requests: %d, threads: 1, objects: {count: %d, %s}}", requests, objects, w.objects), 64)
			fork.Schedule = target.Schedule{Measured: iterations}
			var driverNs, plainNs []float64
			for b.Loop() {
				driverNs = append(driverNs, 1e9*slices.Min(run(b, c, fork).Measured(record.MutatorCPU)))
				printed, _, err := runTool(b.Context(), c.jdk.tool("java"), slices.Concat(c.selection(), []string{
					"-Xms64m", "-Xmx64m", "-XX:CompileCommand=quiet", "-XX:CompileCommand=blackhole,Plain::sink",
					"-cp", classes, "Plain", w.name, strconv.Itoa(requests), strconv.Itoa(iterations),
				})...)
				ns, parseErr := strconv.ParseFloat(strings.TrimSpace(printed), 64)
				if err != nil || parseErr != nil {
					b.Fatal(err, parseErr)
				}
				plainNs = append(plainNs, ns)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(slices.Min(driverNs)/objects/requests, "driver-ns/object")
			b.ReportMetric(slices.Min(plainNs)/objects/requests, "plain-ns/object")
			b.ReportMetric(slices.Min(driverNs)/slices.Min(plainNs), "ratio")
		})
	}
}

// BenchmarkGCCPU holds GC CPU against the User and Sys times in the JVM's own
// log. Those count in 10 ms, so the workload makes long pauses.
func BenchmarkGCCPU(b *testing.B) {
	const workload = `{name: w, requests: 4000, threads: 2,
  pools: {size: 128MiB, entry: {count: 1000, size: 32, shape: tree}, replace: 2, evict: random}}`
	for _, name := range []string{"serial", "parallel"} {
		b.Run(name, func(b *testing.B) {
			c, fork := prepared(b, name, ""), forkOf(b, workload, 384)
			fork.Dir, fork.Stem = b.TempDir(), "fork"
			var recorded, logged, pauses float64
			for b.Loop() {
				o := run(b, c, fork)
				var seconds []float64
				must(gclog.Read(b.Context(), []gclog.Input{{Name: filepath.Join(fork.Dir, o.Files[0])}}, func(e *gclog.Event) {
					switch {
					case e.Cause == "System.gc()":
						seconds = nil // set-up ends here
					case e.Kind == gclog.Pause || e.Kind == gclog.PauseCPU:
						seconds = append(seconds, (e.User.Value + e.Sys.Value).Seconds())
					}
				}))
				recorded, logged, pauses = recorded+o.Sum(record.GCCPU), logged+must(stats.Sum(seconds)), pauses+o.Sum(record.Pauses)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(pauses, "pauses")
			b.ReportMetric(recorded, "recorded-s")
			b.ReportMetric(logged, "logged-s")
			b.ReportMetric(recorded/logged, "ratio")
		})
	}
}
