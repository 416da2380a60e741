package record

import "sync"

// Metric is a numeric column of iterations.csv. Its number lives only in
// memory: files hold its name.
type Metric uint8

// Unit is what a metric counts.
type Unit uint8

// The units.
const (
	Number Unit = iota
	Seconds
	Bytes
	Share // from 0 to 1
	Cores
)

// Pooling is how a metric's iterations become one figure for a fork and a cell.
type Pooling uint8

// The poolings.
const (
	ByMean     Pooling = iota
	ByMax              // the mean, over forks, of each fork's greatest value
	ByMin              // likewise, its least
	ByRatio            // the ratio of the sums of two other metrics
	ByQuantile         // a quantile of the merged latency histograms
)

// Definition describes a metric.
type Definition struct {
	Name    string
	Unit    Unit
	Pooling Pooling
	// Over and Under are the terms of a ratio.
	Over, Under Metric
	Quantile    float64
}

var definitions []Definition

func define(d Definition) Metric {
	definitions = append(definitions, d)
	return Metric(len(definitions) - 1)
}

func mean(name string, unit Unit) Metric { return define(Definition{Name: name, Unit: unit}) }

func greatest(name string, unit Unit) Metric {
	return define(Definition{Name: name, Unit: unit, Pooling: ByMax})
}

func least(name string, unit Unit) Metric {
	return define(Definition{Name: name, Unit: unit, Pooling: ByMin})
}

func ratio(name string, unit Unit, over, under Metric) Metric {
	return define(Definition{Name: name, Unit: unit, Pooling: ByRatio, Over: over, Under: under})
}

func quantile(name string, q float64) Metric {
	return define(Definition{Name: name, Unit: Seconds, Pooling: ByQuantile, Quantile: q})
}

// The metrics, in the order of their columns. docs/results.md says what each means.
var (
	Wall         = mean("wall_s", Seconds)
	ProcessCPU   = mean("process_cpu_s", Seconds)
	GCCPU        = mean("gc_cpu_s", Seconds)
	GCCPURuntime = mean("gc_cpu_runtime_s", Seconds)
	GCShare      = ratio("gc_share", Share, GCCPU, ProcessCPU)
	GCCores      = ratio("gc_cores", Cores, GCCPU, Wall)
	ProcessCores = ratio("process_cores", Cores, ProcessCPU, Wall)
	GCCycles     = mean("gc_cycles", Number)
	PauseTotal   = mean("pause_total_s", Seconds)
	PauseMax     = greatest("pause_max_s", Seconds)
	AllocBytes   = mean("alloc_bytes", Bytes)
	AllocObjects = mean("alloc_objects", Number)
	LiveBytes    = mean("live_bytes", Bytes)
	PeakHeap     = greatest("peak_heap_bytes", Bytes)
	PeakRSS      = greatest("peak_rss_bytes", Bytes)
	LatencyP50   = quantile("latency_p50_s", 0.5)
	LatencyP99   = quantile("latency_p99_s", 0.99)
	LatencyP999  = quantile("latency_p999_s", 0.999)

	// The explicit cost, by where it ran.
	GCPauseCPU      = mean("gc_pause_cpu_s", Seconds)
	GCAssistCPU     = mean("gc_assist_cpu_s", Seconds)
	GCConcurrentCPU = mean("gc_concurrent_cpu_s", Seconds)
	GCDedicatedCPU  = mean("gc_dedicated_cpu_s", Seconds)
	GCIdleCPU       = mean("gc_idle_cpu_s", Seconds)

	// The costs that hide in the application's own time.
	ImplicitCPU = mean("implicit_cpu_s", Seconds)
	BarrierCPU  = mean("barrier_cpu_s", Seconds)
	SweepCPU    = mean("sweep_cpu_s", Seconds)
	CacheCPU    = mean("cache_cpu_s", Seconds)
	IdleCores   = mean("idle_core_s", Seconds)

	// The rest of the process's CPU.
	MutatorCPU = mean("mutator_cpu_s", Seconds)
	JITCPU     = mean("jit_cpu_s", Seconds)

	// Of a workload's loop.
	Operations      = mean("operations", Number)
	CPUPerOperation = ratio("cpu_per_operation_s", Seconds, MutatorCPU, Operations)

	// From CPU profiles.
	SampledGCCPU    = mean("sampled_gc_cpu_s", Seconds)
	SampledGCShare  = ratio("sampled_gc_share", Share, SampledGCCPU, ProcessCPU)
	ProfileCoverage = mean("profile_coverage", Number)

	// Stops and their effect on requests.
	Pauses              = mean("pause_count", Number)
	PausesPerRequest    = mean("pauses_per_request", Number)
	PausesPerRequestMax = greatest("pauses_per_request_max", Number)
	Stalls              = mean("stall_count", Number)
	StallTotal          = mean("stall_total_s", Seconds)
	StallMax            = greatest("stall_max_s", Seconds)
	Safepoints          = mean("safepoint_count", Number)
	SafepointTotal      = mean("safepoint_total_s", Seconds)
	TimeToSafepoint     = mean("time_to_safepoint_total_s", Seconds)
	TimeToSafepointMax  = greatest("time_to_safepoint_max_s", Seconds)
	MMU1ms              = least("mmu_1ms", Share)
	MMU10ms             = least("mmu_10ms", Share)
	MMU100ms            = least("mmu_100ms", Share)

	// The state of the Go runtime.
	HeapGoal        = mean("heap_goal_bytes", Bytes)
	MemoryLimit     = mean("memory_limit_bytes", Bytes)
	RuntimeCPURatio = mean("runtime_cpu_ratio", Number)
	GCLimiter       = mean("gc_limiter_on", Share)

	// What only a model can count.
	GCFullCycles        = mean("gc_full_cycles", Number)
	GCFailures          = mean("gc_failures", Number)
	MarkedObjects       = mean("marked_objects", Number)
	CopiedBytes         = mean("copied_bytes", Bytes)
	PromotedBytes       = mean("promoted_bytes", Bytes)
	FloatingBytes       = mean("floating_garbage_bytes", Bytes)
	LoadBarrierFastCPU  = mean("load_barrier_fast_cpu_s", Seconds)
	LoadBarrierSlowCPU  = mean("load_barrier_slow_cpu_s", Seconds)
	MarkBarrierFastCPU  = mean("mark_barrier_fast_cpu_s", Seconds)
	MarkBarrierSlowCPU  = mean("mark_barrier_slow_cpu_s", Seconds)
	StoreBarrierFastCPU = mean("store_barrier_fast_cpu_s", Seconds)
	StoreBarrierSlowCPU = mean("store_barrier_slow_cpu_s", Seconds)
	CountBarrierCPU     = mean("count_barrier_cpu_s", Seconds)
	RefineCPU           = mean("refine_cpu_s", Seconds)

	// A model's error against its real twin, on cells that its calibration never saw.
	ModelGCError      = mean("model_gc_cpu_error", Number)
	ModelGCErrorWorst = mean("model_gc_cpu_error_worst", Number)
	ModelProcessError = mean("model_process_cpu_error", Number)
	ModelCyclesError  = mean("model_cycles_error", Number)

	// Of a program that is measured from outside.
	PeakAfterGC = greatest("peak_after_gc_bytes", Bytes)
	LoadLatency = mean("load_latency_s", Seconds)

	// Those from here on came after the first release.
	SurvivedBytes = mean("survived_bytes", Bytes)
	// These are a model's GC CPU at the cheapest and the dearest of the unit costs that it might have borrowed.
	GCCPUCheapest = mean("model_gc_cpu_low_s", Seconds)
	GCCPUDearest  = mean("model_gc_cpu_high_s", Seconds)
	// ModelWallFactor is the factor by which its wall times on many cores missed published ones.
	ModelWallFactor = mean("model_wall_error_factor", Number)
	// These are the process's CPU with that GC CPU, and with what a plug-in prices itself in barriers and allocation halved or doubled.
	ProcessCPUCheapest = mean("model_process_cpu_low_s", Seconds)
	ProcessCPUDearest  = mean("model_process_cpu_high_s", Seconds)
)

// Metrics lists every metric, in the order of the columns.
func Metrics() []Metric {
	all := make([]Metric, len(definitions))
	for i := range all {
		all[i] = Metric(i)
	}
	return all
}

// MetricColumns divides the metrics into those whose columns come before a CSV file's closing ones, and
// those that come after, since a new column must move no released one.
func MetricColumns() (before, after []Metric) {
	all := Metrics()
	return all[:SurvivedBytes], all[SurvivedBytes:]
}

// Definition returns what is known about the metric.
func (m Metric) Definition() Definition { return definitions[m] }

func (m Metric) String() string { return definitions[m].Name }

var byName = sync.OnceValue(func() map[string]Metric {
	names := map[string]Metric{}
	for _, m := range Metrics() {
		names[m.String()] = m
	}
	return names
})

// MetricNamed finds a metric by its column's name.
func MetricNamed(name string) (Metric, bool) {
	m, found := byName()[name]
	return m, found
}
