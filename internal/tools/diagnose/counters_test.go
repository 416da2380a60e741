package diagnose

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/base/units"
)

func near(got, want float64) bool { return math.Abs(got-want) <= 0.01*math.Abs(want) }

// goScrape is the nth of a program with 100 MiB live, whose start-up was all collecting.
func goScrape(n int64, classes bool) []byte {
	text := fmt.Sprintf(`# TYPE go_gc_duration_seconds summary
go_gc_duration_seconds{quantile="1"} 0.01
go_gc_duration_seconds_sum %d
go_gc_duration_seconds_count %d
go_memstats_alloc_bytes_total %d
go_memstats_next_gc_bytes 2.097152e+08
process_cpu_seconds_total %d
process_resident_memory_bytes 2.5165824e+08
shop_odd{broken 1
`, n, 500+20*n, (9000+2000*n)*units.MiB, 100+8*n)
	if classes {
		text += fmt.Sprintf("go_cpu_classes_gc_total_cpu_seconds_total %d\ngo_cpu_classes_user_cpu_seconds_total %d\n", 100+2*n, 6*n)
	}
	return []byte(text)
}

func TestPausesAreNeverTakenForGCCPU(t *testing.T) {
	d := predicted(t, 0, goScrape(1, false), goScrape(2, false))
	s := settingNamed(t, d, "GOGC=400")
	if d.CPU.Share != nil || s.CPUSaving != nil || !near(s.CostRatio.Value, 0.25) || *s.MemoryBytes != 540*units.MiB {
		t.Errorf("got %+v and %+v", d.CPU, s)
	}
	if !strings.Contains(strings.Join(d.CPU.Notes, ""), "WithGoCollectorRuntimeMetrics") {
		t.Errorf("the option is not named: %q", d.CPU.Notes)
	}
}

func TestCountersThatWentBackGiveNoRate(t *testing.T) {
	d := predicted(t, 0, goScrape(2, true), goScrape(1, true))
	if d.CPU.Share != nil || d.CPU.Cycles != nil || d.Allocation.Bytes != nil || d.Verdict.Lever != Unknown || !strings.Contains(d.Warnings[0], "went back") {
		t.Errorf("got %+v", d)
	}
}

func TestAJVMsScrapeInEitherDialect(t *testing.T) {
	for name, format := range map[string]string{
		"Micrometer": `jvm_gc_pause_seconds_count{action="end of minor GC",cause="Allocation Failure",gc="Copy"} %[1]d0
jvm_gc_pause_seconds_sum{action="end of minor GC",cause="Allocation Failure",gc="Copy"} %[2]d
jvm_gc_pause_seconds_count{action="end of major GC",cause="Allocation Failure",gc="MarkSweepCompact"} %[1]d
jvm_gc_pause_seconds_sum{action="end of major GC",cause="Allocation Failure",gc="MarkSweepCompact"} %[1]d
jvm_gc_live_data_size_bytes 1.048576E8
jvm_memory_committed_bytes{area="heap",id="Tenured Gen"} 5.24288E8
jvm_memory_committed_bytes{area="nonheap",id="Metaspace"} 9.0E7
process_cpu_time_ns_total %[1]d.0E10
`,
		"the JMX exporter": `jvm_gc_collection_seconds_count{gc="Copy",} %[1]d0
jvm_gc_collection_seconds_sum{gc="Copy",} %[2]d
jvm_gc_collection_seconds_count{gc="MarkSweepCompact",} %[1]d
jvm_gc_collection_seconds_sum{gc="MarkSweepCompact",} %[1]d
jvm_memory_pool_collection_used_bytes{pool="Tenured Gen",} 1.048576E8
jvm_memory_bytes_committed{area="heap",} 5.24288E8
process_cpu_seconds_total %[1]d0
`,
	} {
		d := diagnoseData(t, fmt.Appendf(nil, format, 1, 7), fmt.Appendf(nil, format, 2, 10))
		if !near(d.CPU.Share.or(0), 0.4) || !near(d.CPU.Old.or(0), 0.25) || d.CPU.Cycles.or(0) != 11 || d.Live.Headroom.or(0) != 400*units.MiB {
			t.Errorf("%s: got %+v and %+v", name, d.CPU, d.Live)
		}
	}
}

func TestTwoProfilesGiveTheirDifference(t *testing.T) {
	d := diagnoseData(t, heapOf(1000, 4096, 100), heapOf(3000, 4096, 150), cpuProfile(400, 0), cpuProfile(100, 0))
	if d.Allocation.Bytes.Value != 2050*units.MiB || d.Live.Growth.Value != 50*units.MiB || d.Live.ByGrowth.Sites[0].Name != "main.fill" || !near(d.CPU.Change.Value, -0.3) {
		t.Errorf("got %+v, %+v and %+v", d.Allocation, d.Live, d.CPU)
	}
}

func TestAJVMThatHasNotCollectedShowsNoSizes(t *testing.T) {
	scrape := func(n int) []byte {
		return fmt.Appendf(nil, "jvm_gc_memory_allocated_bytes_total 0\njvm_memory_used_bytes{area=\"heap\",id=\"G1 Old Gen\"} 0\nprocess_uptime_seconds %d\n", n)
	}
	if d := diagnoseData(t, scrape(10), scrape(20)); d.Allocation.Bytes != nil || d.Allocation.BytesPerSecond != nil || d.Live.Bytes != nil {
		t.Errorf("got %+v and %+v", d.Allocation, d.Live)
	}
}

func TestAFewForcedCollectionsCanBeMostOfTheCost(t *testing.T) {
	scrape := func(n int) []byte {
		return fmt.Appendf(nil, `jvm_gc_pause_seconds_count{action="end of minor GC",cause="Allocation Failure",gc="Copy"} %[1]d00
jvm_gc_pause_seconds_sum{action="end of minor GC",cause="Allocation Failure",gc="Copy"} %[1]d
jvm_gc_pause_seconds_count{action="end of major GC",cause="System.gc()",gc="MarkSweepCompact"} %[1]d
jvm_gc_pause_seconds_sum{action="end of major GC",cause="System.gc()",gc="MarkSweepCompact"} %[2]d
process_cpu_seconds_total %[1]d0
`, n, 3*n)
	}
	d := diagnoseData(t, scrape(1), scrape(2))
	// Only the full collections trace what lasts.
	if s := d.Verdict.Savings[0]; !near(d.CPU.Unprompted.or(0), 0.75) || s.Lever != FewerPointers || !near(s.Share.Value, 0.15) {
		t.Errorf("got %+v and %+v", d.CPU.Unprompted, s.Share)
	}
}
