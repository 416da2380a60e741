package jvm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/harness/target"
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
