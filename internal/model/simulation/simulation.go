// Package simulation holds what passes between gcbench and the collector
// model: the job and its results. It keeps them out of the plug-in interface.
package simulation

import (
	"errors"

	"github.com/gcbench/gcbench/internal/analyze/histogram"
	"github.com/gcbench/gcbench/internal/model/program"
)

// Check is how often the checker walks the heap.
type Check uint8

// The levels of checking. None of them changes a result.
const (
	// CheckAuto walks when enough objects have been freed to pay for a walk.
	CheckAuto Check = iota
	// CheckAlways walks after every cycle too, and checks addresses.
	CheckAlways
	CheckOff
)

// Job is one fork of a model cell.
type Job struct {
	Collector string             `json:"collector"`
	Options   map[string]float64 `json:"options"`
	Program   *program.Program   `json:"program"`
	Seed      int64              `json:"seed"`
	Fork      int                `json:"fork"`
	// Cores counts the hardware threads of Machine that the fork has.
	Cores   int     `json:"cores"`
	Machine Machine `json:"machine"`
	// LimitBytes is 0 for no limit, and GOGC 0 where it is not set.
	LimitBytes int64 `json:"limit_bytes"`
	GOGC       int   `json:"gogc"`
	Check      Check `json:"check"`
	// CacheBytes is the size of the modelled cache, or 0 to leave caches out.
	CacheBytes int64 `json:"cache_bytes"`
	// StopEveryNs and StopForNs describe safepoints that are not for GC.
	StopEveryNs int64 `json:"stop_every_ns"`
	StopForNs   int64 `json:"stop_for_ns"`
	Timeline    bool  `json:"timeline"`

	// CostsPs holds unit costs by the name of the work. Those that it lacks stay as they were reasoned.
	CostsPs map[string]int64 `json:"costs_ps"`
	// CountWork asks for each report's Counts.
	CountWork bool `json:"count_work"`
}

// DefaultCacheBytes is the share of a server's last-level cache that a few cores get.
const DefaultCacheBytes = 8 << 20

// MaxCoreSeconds bounds a fork's cores × modelled time, which is counted in 63 bits of picoseconds.
const MaxCoreSeconds = 4_000_000

// ErrOutOfMemory is the cause when the program does not fit its heap.
var ErrOutOfMemory = errors.New("out of memory")

// Model is a machine with its pools filled. After an error it can only be closed.
type Model interface {
	// Iterate runs one iteration. A measured one adds to the timeline.
	Iterate(iteration int, measured bool) (Report, error)
	// Collect runs a full cycle.
	Collect() (Usage, error)
	Close()
}

// Usage is the state of a heap.
type Usage struct {
	// UsedBytes is by the collector's count. UnfreedBytes is that of the objects
	// that it has not freed, and LiveBytes of those that are reachable.
	UsedBytes, UnfreedBytes, LiveBytes int64
}

// Account is what a core's time was spent on.
type Account uint8

// The accounts. Together they come to cores × wall time.
const (
	Mutator Account = iota
	Barrier
	Sweep
	Cache
	Refine
	Pause
	Concurrent
	IdleMarking
	Assist
	Operation // a safepoint's work that is not GC
	// The rest use no CPU.
	Safepoint // stopped, until the last thread has
	Stall     // idle while a thread waits for memory
	Idle
	Accounts
)

// GCAccounts are those that count as GC CPU, as a real runtime counts it: a JVM refines cards on its GC threads.
var GCAccounts = []Account{Pause, Concurrent, IdleMarking, Refine, Assist}

var accountNames = [Accounts]string{
	"mutator", "barrier", "sweep", "cache", "refinement", "pause", "concurrent GC", "idle marking", "assist",
	"other stop", "safepoint wait", "stall", "idle",
}

func (a Account) String() string { return accountNames[a] }

// Stop is one time that the world was stopped, in nanoseconds from the iteration's start.
type Stop struct {
	RequestedNs, StoppedNs, EndNs int64
	GC                            bool
	// The rest do not leave the process. AfterBytes is the heap in use as it ended.
	Name                      string `json:"-"`
	AfterBytes, SurvivedBytes int64  `json:"-"`
}

// Segment is a stretch of one core's time, in nanoseconds from the first measured iteration's start.
type Segment struct {
	Core           int
	StartNs, EndNs int64
	Account        Account
	// Name is that of a pause.
	Name string `json:",omitempty"`
}

// Barriers is the CPU time of each kind of barrier, in picoseconds.
type Barriers struct{ LoadFast, LoadSlow, MarkFast, MarkSlow, StoreFast, StoreSlow, Count int64 }

// Count is how much of one kind of work landed in one account.
type Count struct {
	Account Account
	Work    string
	// ReasonedPs is its unit cost before any calibration, and PricePs the one that it was charged at.
	N, ReasonedPs, PricePs int64
}

// Nanosecond is the one kind of work whose cost is known: time that is stated, such as a spin.
const Nanosecond = "nanosecond"

// Contention is the work that each further worker adds to a nanosecond of what they share.
const Contention = "contend_nanosecond"

// Tally is the count, sum and greatest of some values.
type Tally struct{ Count, Total, Max int64 }

// Add counts a value.
func (t *Tally) Add(value int64) { *t = Tally{t.Count + 1, t.Total + value, max(t.Max, value)} }

// Progress is an iteration's main figures, from its start to its end or to that of a phase.
type Progress struct {
	WallPs                      int64
	AccountPs                   [Accounts]int64
	Cycles, AllocBytes, PauseNs int64
}

// Report is the account of one iteration.
type Report struct {
	WallPs                      int64
	AccountPs                   [Accounts]int64
	Cycles, AllocBytes, PauseNs int64
	// Phases is empty unless the program has several.
	Phases    []Progress `json:",omitempty"`
	BarrierPs Barriers

	FullCycles, Failures                      int64
	AllocObjects, PeakHeapBytes               int64
	MarkedObjects, CopiedBytes, PromotedBytes int64
	SurvivedBytes                             int64
	// Limited says that the collector capped its own CPU, and let the heap overshoot.
	Limited bool
	// UsableBytes is the part of the heap that the collector can use.
	UsableBytes int64
	// RuntimeBytes is what a real runtime's own objects add to the heap in use.
	RuntimeBytes int64
	// LiveBytes has a value for each request, and FloatingBytes for each full cycle.
	LiveBytes, FloatingBytes Tally
	StallNs, PausesMet       Tally

	Checksum uint64
	Latency  histogram.Sparse
	// KindLatency is empty unless the program has several kinds of request.
	KindLatency []histogram.Sparse `json:",omitempty"`
	Stops       []Stop
	Counts      []Count `json:",omitempty"`
	// Counters has a value for each of a plug-in's own.
	Counters []float64 `json:",omitempty"`
	Timeline []Segment `json:",omitempty"`
}

// Progress returns the main figures of the whole iteration.
func (r Report) Progress() Progress {
	return Progress{r.WallPs, r.AccountPs, r.Cycles, r.AllocBytes, r.PauseNs}
}

// Seconds adds up accounts.
func (r Report) Seconds(accounts ...Account) float64 { return r.Progress().Seconds(accounts...) }

// CPUSeconds returns the process's CPU time.
func (r Report) CPUSeconds() float64 { return r.Progress().CPUSeconds() }

// Seconds adds up accounts.
func (r Progress) Seconds(accounts ...Account) float64 {
	var ps int64
	for _, a := range accounts {
		ps += r.AccountPs[a]
	}
	return float64(ps) / 1e12
}

// CPUSeconds returns the process's CPU time.
func (r Progress) CPUSeconds() float64 {
	return r.Seconds(Mutator, Barrier, Sweep, Cache, Refine, Pause, Concurrent, IdleMarking, Assist, Operation)
}
