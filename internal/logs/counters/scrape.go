package counters

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// MaxScrapeBytes bounds a scrape. Those of large services take a few MiB.
const MaxScrapeBytes = 64 * units.MiB

var (
	runtimeSeries = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(go|jvm|process|system_cpu)_\w+(\{|[ \t]+[-+\dN])`) })
	scrapeLine    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(# (TYPE|HELP) \w+ |(go|jvm|process)_\w+(\{.*\})? +\d)`)
	})
)

// IsScrape reports whether a file begins as Prometheus's text format does.
func IsScrape(head io.Reader) bool {
	text, _ := io.ReadAll(io.LimitReader(textfile.Decode(head), 4*units.KiB)) // what can be read will do
	return scrapeLine().Match(text)
}

// A scrape has the series of a runtime, by their names.
type scrape map[string][]series

type series struct {
	labels map[string]string
	value  float64
	// atSeconds is NaN if the line has no stamp.
	atSeconds float64
}

// FromScrape reads the series of the Go client, of Micrometer or of the JMX exporter.
func FromScrape(r io.Reader) (Reading, error) {
	s, err := parseScrape(r)
	if err != nil {
		return Reading{}, err
	}
	for _, name := range []string{"process_cpu_seconds_total", "process_start_time_seconds", "go_gc_duration_seconds_count", "process_uptime_seconds"} {
		if len(s[name]) > 1 {
			return Reading{}, fmt.Errorf("has %s %d times, so it is of several processes or moments; keep one scrape of one process in a file", name, len(s[name]))
		}
	}
	has := func(prefix string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(s)), func(name string) bool { return strings.HasPrefix(name, prefix) })
	}
	var reading Reading
	switch {
	case has("jvm_gc_"), has("jvm_memory_"):
		reading = s.ofJVM()
	case has("go_gc_"), has("go_memstats_"), has("go_cpu_"):
		reading = s.ofGo()
	default:
		return reading, errors.New("has no series of Go's runtime or of a JVM; register the Go collector, or Micrometer's JvmGcMetrics and JvmMemoryMetrics")
	}
	v := &reading.Values
	v[CPUSeconds] = firstKnown(s.sum("process_cpu_seconds_total"), s.sum("process_cpu_time_ns_total")/1e9)
	v[RSSBytes], v[StartedAt] = s.sum("process_resident_memory_bytes"), s.sum("process_start_time_seconds")
	v[Seconds] = firstKnown(s.sum("process_uptime_seconds"), s.stamp()-v[StartedAt], v[Seconds])
	return reading, nil
}

// parseScrape hands the library only the runtime's own lines, so that no oddity of the application's series can spoil them.
func parseScrape(r io.Reader) (scrape, error) {
	data, err := io.ReadAll(io.LimitReader(textfile.Decode(r), MaxScrapeBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxScrapeBytes {
		return nil, fmt.Errorf("holds more than %s, the limit for a scrape", units.Bytes(MaxScrapeBytes))
	}
	var kept strings.Builder
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); runtimeSeries().MatchString(line) {
			kept.WriteString(fromOpenMetrics(line))
		}
		kept.WriteByte('\n')
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(kept.String()))
	if err != nil {
		return nil, fmt.Errorf("%w; save the scrape again, as the server gives it", err)
	}
	s := scrape{}
	for name, family := range families {
		for _, m := range family.GetMetric() {
			one := series{map[string]string{}, m.GetUntyped().GetValue(), math.NaN()}
			for _, label := range m.GetLabel() {
				one.labels[label.GetName()] = label.GetValue()
			}
			if m.TimestampMs != nil {
				one.atSeconds = float64(m.GetTimestampMs()) / 1e3
			}
			if one.value >= -1 && !math.IsInf(one.value, 0) {
				s[name] = append(s[name], one)
			}
		}
	}
	return s, nil
}

// fromOpenMetrics drops a line's exemplar, and turns a stamp in seconds into the older format's milliseconds.
func fromOpenMetrics(line string) string {
	line, _, _ = strings.Cut(line, " # {")
	series := max(strings.LastIndexByte(line, '}')+1, strings.IndexAny(line, " \t"))
	// In milliseconds, this is 1973.
	const mostSeconds = 1e11
	if fields := strings.Fields(line[max(0, series):]); len(fields) == 2 {
		if stamp, err := strconv.ParseFloat(fields[1], 64); err == nil && stamp < mostSeconds {
			return fmt.Sprintf("%s %s %.0f", line[:series], fields[0], 1e3*stamp)
		}
	}
	return line
}

func firstKnown(values ...float64) float64 {
	if i := slices.IndexFunc(values, func(v float64) bool { return !math.IsNaN(v) }); i >= 0 {
		return values[i]
	}
	return math.NaN()
}

// sum adds up the series of the first name that there is, or is NaN.
func (s scrape) sum(names ...string) float64 {
	return s.sumIf(func(string) bool { return true }, names...)
}

// sumIf takes only the series whose labels' values, joined, pass.
func (s scrape) sumIf(pass func(labels string) bool, names ...string) float64 {
	for _, name := range names {
		total, found := 0.0, false
		for _, one := range s[name] {
			if pass(one.words()) {
				total, found = total+one.value, true
			}
		}
		if found {
			return total
		}
	}
	return math.NaN()
}

// words joins the labels that the runtime gives. Others are the application's, and may say anything.
func (one series) words() string {
	return "|" + one.labels["gc"] + "|" + one.labels["action"] + "|" + one.labels["cause"] + "|" + one.labels["area"] + "|" + cmp.Or(one.labels["pool"], one.labels["id"]) + "|"
}

func (s scrape) stamp() float64 {
	if all := s["process_start_time_seconds"]; len(all) > 0 {
		return all[0].atSeconds
	}
	return math.NaN()
}

func (s scrape) ofGo() Reading {
	r := New(gclog.Go)
	v := &r.Values
	v[GCClassSeconds] = s.sum("go_cpu_classes_gc_total_cpu_seconds_total")
	v[BusyClassSeconds] = v[GCClassSeconds] + s.sum("go_cpu_classes_user_cpu_seconds_total") + firstKnown(s.sum("go_cpu_classes_scavenge_total_cpu_seconds_total"), 0)
	// go_gc_duration_seconds times the pauses, which are a small part of what GC costs.
	v[PauseSeconds], v[Cycles] = s.sum("go_gc_duration_seconds_sum"), s.sum("go_gc_cycles_total_gc_cycles_total", "go_gc_duration_seconds_count")
	v[ForcedCycles] = s.sum("go_gc_cycles_forced_gc_cycles_total")
	v[AllocatedBytes] = s.sum("go_gc_heap_allocs_bytes_total", "go_memstats_alloc_bytes_total")
	v[AllocatedObjects] = s.sum("go_gc_heap_allocs_objects_total", "go_memstats_mallocs_total")
	v[LiveBytes], v[HeapBytes] = s.sum("go_gc_heap_live_bytes"), s.sum("go_gc_heap_goal_bytes", "go_memstats_next_gc_bytes")
	v[RootBytes] = s.sum("go_gc_scan_stack_bytes") + s.sum("go_gc_scan_globals_bytes")
	v[GOGC], v[LimitBytes], v[CPUs] = s.sum("go_gc_gogc_percent"), s.sum("go_gc_gomemlimit_bytes"), s.sum("go_sched_gomaxprocs_threads")
	if v[GOGC] > math.MaxInt32 {
		v[GOGC] = -1 // the runtime gives it unsigned
	}
	return r
}

func containing(words ...string) func(string) bool {
	return func(labels string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(labels, word) })
	}
}

func (s scrape) ofJVM() Reading {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		for _, one := range s[name] {
			words = append(words, one.words())
		}
	}
	r := New(CollectorNamed(strings.Join(words, "")))
	v := &r.Values
	// The beans of ZGC and Shenandoah time whole cycles beside their pauses.
	// G1's remark and cleanup have no cause either, and Micrometer files them as concurrent, but they are pauses.
	concurrent := func(labels string) bool {
		return containing("Cycles|", "|ZGC|", "|No GC|")(labels) && !strings.Contains(labels, "|G1 Concurrent GC|")
	}
	paused := func(labels string) bool { return !concurrent(labels) }
	old := func(labels string) bool {
		return paused(labels) && containing("major GC", "Old Generation", "MarkSweep", "Concurrent GC", "|global")(labels)
	}
	const pauses, collections, phases = "jvm_gc_pause_seconds", "jvm_gc_collection_seconds", "jvm_gc_concurrent_phase_time_seconds"
	// Micrometer has a series only once there has been such a pause.
	none := 0 * s.sum("jvm_gc_memory_allocated_bytes_total", collections+"_count", pauses+"_count")
	remarks := firstKnown(s.sumIf(containing("|G1 Concurrent GC|"), phases+"_sum"), 0)
	v[PauseSeconds] = firstKnown(s.sumIf(paused, pauses+"_sum", collections+"_sum"), none) + remarks
	v[OldPauseSeconds] = firstKnown(s.sumIf(old, pauses+"_sum", collections+"_sum"), none) + remarks
	v[ConcurrentSeconds] = s.sumIf(concurrent, phases+"_sum", collections+"_sum")
	v[Cycles] = firstKnown(s.sumIf(paused, pauses+"_count", collections+"_count"), none)
	if r.Collector == gclog.ZGC || r.Collector == gclog.Shenandoah {
		v[Cycles], v[OldPauseSeconds] = s.sumIf(concurrent, phases+"_count", collections+"_count"), math.NaN()
	}
	// Only Micrometer gives causes.
	forced := func(names ...string) float64 {
		return firstKnown(s.sumIf(containing(gclog.UnpromptedCauses()...), names...), 0*s.sum(pauses+"_count"))
	}
	v[ForcedCycles], v[ForcedSeconds] = forced(phases+"_count", pauses+"_count"), forced(pauses+"_sum")+forced(phases+"_sum")
	v[AllocatedBytes] = firstKnown(s.sum("jvm_gc_memory_allocated_bytes_total"),
		s.sumIf(containing("Eden", "ZGC Young", "ZHeap", "|Shenandoah|"), "jvm_memory_pool_allocated_bytes_total"))
	v[PromotedBytes] = s.sum("jvm_gc_memory_promoted_bytes_total")
	oldPool := containing("Old Gen", "Tenured", "ZHeap", "|Shenandoah|")
	// Either is 0 until the old generation has been collected.
	if live := firstKnown(s.sum("jvm_gc_live_data_size_bytes"), s.sumIf(oldPool, "jvm_memory_pool_collection_used_bytes")); live > 0 {
		v[LiveBytes] = live
	}
	if v[Cycles] != 0 {
		v[UsedBytes] = s.sumIf(oldPool, "jvm_memory_pool_used_bytes", "jvm_memory_pool_bytes_used", "jvm_memory_used_bytes")
	}
	// Generational ZGC gives the whole heap's size for each of its two pools.
	if most := firstKnown(s.sumIf(containing("|heap|ZGC Old"), "jvm_memory_max_bytes"), s.sumIf(containing("|heap|"), "jvm_memory_bytes_max", "jvm_memory_max_bytes")); most > 0 {
		v[LimitBytes] = most
	}
	v[HeapBytes] = firstKnown(s.sumIf(containing("|heap|"), "jvm_memory_committed_bytes", "jvm_memory_bytes_committed"), v[LimitBytes])
	v[CPUs] = s.sum("system_cpu_count")
	return r
}

// CollectorNamed returns the collector that the names of a JVM's pools, beans or counters belong to, or "".
func CollectorNamed(names string) string {
	for _, c := range []struct {
		collector string
		words     []string
	}{
		{gclog.ZGC, []string{"ZGC", "ZHeap", "Z concurrent"}}, {gclog.Shenandoah, []string{"Shenandoah"}}, {gclog.OpenJ9, []string{"|scavenge|", "|global"}}, {gclog.G1, []string{"G1 "}},
		{gclog.CMS, []string{"CMS", "ParNew", "PCopy"}}, {gclog.Parallel, []string{"PS ", "PSScavenge", "Parallel "}},
		{gclog.Serial, []string{"|Copy|", "Tenured Gen", "Serial "}},
	} {
		if containing(c.words...)(names) {
			return c.collector
		}
	}
	return ""
}
