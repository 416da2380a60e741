// Package record defines what a run stores: the record of a fork, the
// manifest, the journal and iterations.csv, with their format version. It
// imports only leaves, and knows nothing of how anything ran.
package record

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/histogram"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning"
)

// FormatVersion is the version of every file in a run folder. New keys and
// columns leave it alone; a change of meaning raises it, with a migration.
const FormatVersion = 1

func checkVersion(where string, version int) error {
	if version > FormatVersion {
		return fault.Inputf("%s: format version %d is newer than this gcbench reads (%d); upgrade gcbench", where, version, FormatVersion)
	}
	return nil
}

// The files of a run folder.
const (
	ManifestFile   = "manifest.json"
	JournalFile    = "journal.jsonl"
	IterationsFile = "iterations.csv"
)

// Status is how a fork ended.
type Status string

// The statuses.
const (
	OK        Status = "ok"
	OverLimit Status = "over_limit" // ran to the end, in more memory than the heap allowed
	OOM       Status = "oom"
	Timeout   Status = "timeout"
	Crashed   Status = "crashed"
)

// Statuses lists them from best to worst.
var Statuses = []Status{OK, OverLimit, OOM, Timeout, Crashed}

// Completed reports whether the fork ran all its iterations.
func (s Status) Completed() bool { return s == OK || s == OverLimit }

// Worse returns the worse of two statuses.
func (s Status) Worse(other Status) Status {
	return Statuses[max(0, slices.Index(Statuses, s), slices.Index(Statuses, other))]
}

// Basis says whether figures come from a real collector or from the model.
type Basis string

// The bases.
const (
	Measured Basis = "measured"
	Modelled Basis = "modelled"
)

// Setting is the value of one key of a sweep's vary.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Cell is one workload, collector, heap and CPU count.
type Cell struct {
	Workload  string `json:"workload"`
	Collector string `json:"collector"`
	// Heap is as the sweep wrote it.
	Heap string `json:"heap"`
	CPUs int    `json:"cpus"`
	// Vary holds the varied keys that apply to this cell.
	Vary []Setting `json:"vary,omitempty"`
}

// Key identifies the cell within and between runs.
func (c Cell) Key() string {
	parts := []string{strings.ToLower(strings.Join([]string{c.Workload, c.Collector, c.Heap, fmt.Sprint(c.CPUs)}, "\x00"))}
	for _, s := range c.Vary {
		if !IsVariable(s.Key) {
			s.Value = strings.ToLower(s.Value)
		}
		parts = append(parts, strings.ToLower(s.Key)+"="+s.Value)
	}
	return strings.Join(parts, "\x00")
}

// Varied returns the cell's value for a key of vary, or "".
func (c Cell) Varied(key string) string {
	for _, s := range c.Vary {
		if s.Key == key {
			return s.Value
		}
	}
	return ""
}

// VaryMap returns the value of each varied key.
func (c Cell) VaryMap() map[string]string {
	vary := map[string]string{}
	for _, s := range c.Vary {
		vary[s.Key] = s.Value
	}
	return vary
}

func (c Cell) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s %s cpus=%d %s", c.Workload, c.Collector, c.Heap, c.CPUs, c.Settings()))
}

// Settings writes the varied keys as key=value, with spaces between.
func (c Cell) Settings() string {
	return strings.Join(lists.Map(c.Vary, func(s Setting) string { return s.Key + "=" + s.Value }), " ")
}

// Resolved is a cell and what its words came to.
type Resolved struct {
	Cell
	// HeapBytes is 0 for a heap with no limit.
	HeapBytes   int64  `json:"heap_bytes,omitempty"`
	Threads     int    `json:"threads,omitempty"`
	ProgramHash string `json:"program_hash,omitempty"`
	Basis       Basis  `json:"basis,omitempty"`
}

// HeapText is the heap as written, with its size where that does not show it.
func (r Resolved) HeapText() string {
	if _, err := units.ParseBytes(r.Heap); err == nil || r.HeapBytes == 0 {
		return r.Heap
	}
	return fmt.Sprintf("%s (%s)", r.Heap, units.Bytes(r.HeapBytes))
}

// Warning is a reason to distrust a figure.
type Warning = warning.Warning

// The values of gc_cpu_source.
const (
	FromRuntime    = "runtime_share"
	FromSampler    = "sampler"
	FromLibrary    = "library"
	FromTrace      = "gctrace"
	FromJVMTotal   = "jvm_total_gc_cpu"
	FromJVMThreads = "jvm_threads"
	FromModel      = "model"
	FromNothing    = "unavailable"
)

// Pause is a stop of the application: its start within the iteration, and its length, in nanoseconds.
type Pause [2]int64

// MaxPausesKept bounds the pauses stored for one iteration. pause_count counts them all.
const MaxPausesKept = 2048

// Iteration is the record of one iteration.
type Iteration struct {
	Index  int    `json:"iteration"`
	Warmup bool   `json:"warmup"`
	Values Values `json:"values"`
	// Checksum is empty for the iteration in which a fork failed.
	Checksum string  `json:"checksum,omitempty"`
	Pauses   []Pause `json:"pauses_ns,omitempty"`
	// Warnings holds the codes of those that concern this iteration.
	Warnings []string `json:"warnings,omitempty"`
	// Phases is empty unless the workload has several.
	Phases []Phase `json:"phases,omitempty"`
	// Counters are those that a model's plug-in adds.
	Counters []Counter `json:"counters,omitempty"`
}

// Counter is the sum of a plug-in's own metric over an iteration.
type Counter struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// FormatChecksum writes a checksum so that a spreadsheet keeps it as text.
func FormatChecksum(sum uint64) string { return fmt.Sprintf("0x%016x", sum) }

// Noise is what else the host did during a measured fork. Unknown is nil.
type Noise struct {
	StealSeconds        *float64 `json:"steal_s,omitempty"`
	OthersCPUSeconds    *float64 `json:"others_cpu_s,omitempty"`
	ThrottledSeconds    *float64 `json:"throttled_s,omitempty"`
	InvoluntarySwitches *int64   `json:"involuntary_switches,omitempty"`
}

// Outcome is what running one fork gave.
type Outcome struct {
	Status Status `json:"status"`
	// Reason says why the status is not ok.
	Reason      string `json:"reason,omitempty"`
	GCCPUSource string `json:"gc_cpu_source,omitempty"`
	// AllowedCPUs is the mask that the process reported, such as "2-3".
	AllowedCPUs  string      `json:"allowed_cpus,omitempty"`
	SetUpSeconds float64     `json:"set_up_s,omitempty"`
	Iterations   []Iteration `json:"iterations"`
	// Latency pools the requests of the measured iterations.
	Latency histogram.Sparse `json:"latency_histogram,omitempty"`
	// Kinds does so for each kind of request, if the workload has several.
	Kinds    []KindLatency `json:"kinds,omitempty"`
	Noise    Noise         `json:"noise,omitzero"`
	Warnings []Warning     `json:"warnings,omitempty"`
	// Files are those that the fork left, as paths within the run folder.
	Files []string `json:"files,omitempty"`
}

// Warn adds a warning.
func (o *Outcome) Warn(w Warning) { o.Warnings = append(o.Warnings, w) }

// Measured returns a metric's known values in the iterations after warm-up.
func (o *Outcome) Measured(m Metric) []float64 {
	var values []float64
	for i := range o.Iterations {
		if it := &o.Iterations[i]; !it.Warmup && it.Values.Has(m) {
			values = append(values, it.Values.Get(m))
		}
	}
	return values
}

// Sum adds a metric up over the iterations after warm-up.
func (o *Outcome) Sum(m Metric) float64 {
	total := 0.0
	for _, value := range o.Measured(m) {
		total += value
	}
	return total
}

// Fork is one line of the journal.
type Fork struct {
	FormatVersion int `json:"format_version"`
	// RunID is that of the manifest.
	RunID string `json:"run_id,omitempty"`
	Resolved
	Fork    int       `json:"fork"`
	Started time.Time `json:"started,omitzero"`
	// Schedule is empty for a fork that ran alone. Forks with one Block and one number took turns with each other.
	Schedule Schedule `json:"schedule,omitempty"`
	Block    string   `json:"block,omitempty"`
	// LayoutSeed is the -randlayout that its program was linked with, or 0.
	LayoutSeed int64 `json:"layout_seed,omitempty"`
	// ElapsedSeconds is the real time that the fork took, even if it is modelled. In turns it is an equal part of its block's.
	ElapsedSeconds float64 `json:"elapsed_s,omitempty"`
	Outcome
}

// Run is a run's results, whole or so far.
type Run struct {
	// Manifest is nil for a bare iterations.csv.
	Manifest *Manifest
	Forks    []*Fork
	// VaryKeys are the keys of vary, in the order of their columns.
	VaryKeys []string
	// Damage describes each part of the files that could not be used.
	Damage []string
	// Source is the folder or the CSV file that the run was read from.
	Source string
	// Imported is nil unless the file was another tool's.
	Imported *Imported
}

// ReadFrom reports whether path is the file that the run was read from.
func (r *Run) ReadFrom(path string) bool {
	source, sourceErr := os.Stat(r.Source)
	other, otherErr := os.Stat(path)
	return sourceErr == nil && otherErr == nil && os.SameFile(source, other)
}

// Handle is what a results.Run is made of. Packages of this module convert a pointer to either into the other,
// while other modules, which cannot name this type, see nothing of the records.
type Handle struct{ run *Run }

// NewHandle wraps a run, for a conversion to *results.Run.
func NewHandle(run *Run) *Handle { return &Handle{run} }

// Unwrap returns the run behind a handle.
func Unwrap(h *Handle) *Run { return h.run }

// A tuning's run is named TuningPrefix and its program, and varies StageKey, which keeps its search from its confirmation.
const (
	TuningPrefix = "tune "
	StageKey     = "stage"
)

// IsTuning reports whether the run came from tune, whose forks no sweep planned.
func (r *Run) IsTuning() bool {
	m := r.Manifest
	return m != nil && strings.HasPrefix(m.Sweep.Name, TuningPrefix) && slices.Contains(m.Sweep.VaryKeys, StageKey)
}
