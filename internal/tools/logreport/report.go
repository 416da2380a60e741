// Package logreport says what a GC log shows, and what it leaves out, as text,
// JSON, CSV or an HTML page. It reads the log once, in flat memory.
//
// It imports the log readers, the renderer and leaves, and knows nothing of sweeps.
package logreport

import (
	"strconv"
	"time"
)

// formatVersion changes when a key of the JSON or a column of the CSV changes its meaning.
const formatVersion = 1

// How a figure came about.
const (
	measured  = "measured"
	estimated = "estimated"
)

// Millis is a duration that JSON holds in milliseconds.
type Millis time.Duration

// unknown is the total or the longest of events that the log counts, but does not time one by one.
const unknown Millis = -1

// MarshalJSON implements [encoding/json.Marshaler].
func (d Millis) MarshalJSON() ([]byte, error) {
	if d == unknown {
		return []byte("null"), nil
	}
	return appendIn(nil, time.Duration(d), time.Millisecond), nil
}

func (d Millis) number() float64 { return float64(d) / float64(time.Millisecond) }

// Seconds is a duration that JSON holds in seconds.
type Seconds time.Duration

// MarshalJSON implements [encoding/json.Marshaler].
func (d Seconds) MarshalJSON() ([]byte, error) {
	return appendIn(nil, time.Duration(d), time.Second), nil
}

func appendIn(text []byte, d, unit time.Duration) []byte {
	return strconv.AppendFloat(text, float64(d)/float64(unit), 'f', -1, 64)
}

// ifKnown returns a figure for a report, in which an unknown one is nil.
func ifKnown[T any](figure T, known bool) *T {
	if !known {
		return nil
	}
	return &figure
}

// A Report is the answer for one log. What the log cannot tell is nil.
type Report struct {
	FormatVersion int      `json:"format_version"`
	Files         []string `json:"files"`
	Collectors    []string `json:"collectors"`
	Versions      []string `json:"versions"`
	Lines         int64    `json:"lines"`
	Processes     int      `json:"processes"`
	Since         *string  `json:"since"`
	Until         *string  `json:"until"`
	// Span is the time that the log covers, summed over its processes.
	Span *Seconds `json:"span_s"`

	Findings []Finding `json:"findings"`
	Warnings []string  `json:"warnings"`

	Pauses           *Distribution `json:"pauses"`
	Safepoints       *Safepoints   `json:"safepoints"`
	Statistics       *Safepoints   `json:"safepoint_statistics"`
	Stopped          *Stopped      `json:"stopped"`
	Stalls           *Distribution `json:"stalls"`
	RelocationStalls *Distribution `json:"relocation_stalls"`
	Concurrent       *Distribution `json:"concurrent"`
	Cycles           *Distribution `json:"cycles"`

	GCCPU      *Seconds      `json:"gc_cpu_s"`
	CPU        *CPU          `json:"gc_cpu"`
	Allocation *Allocation   `json:"allocation"`
	Live       *Live         `json:"live"`
	MMU        []Utilisation `json:"mmu"`

	LongestStops []Stop      `json:"longest_stops"`
	Target       *OverTarget `json:"target"`
	// LateThreads counts the safepoint timeouts that name each thread.
	LateThreads []Counted `json:"late_threads"`
	Unread      Unread    `json:"unread"`
	// Unavailable says, by key, why a figure is missing and what would log it.
	Unavailable map[string]string `json:"unavailable"`

	// MaxHeapBytes is the -Xmx that a JVM stated as it started, or 0.
	MaxHeapBytes int64 `json:"-"`

	timeline *timeline
}

// A Finding is one conclusion. Its ID stays, while its wording may change.
type Finding struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Totals sums up the durations of like events.
type Totals struct {
	Count int64  `json:"count"`
	Total Millis `json:"total_ms"`
	Max   Millis `json:"max_ms"`
}

// A Group is the events of one name.
type Group struct {
	Name string `json:"name"`
	Totals
}

// A Distribution describes the events of one kind. A percentile is nil where
// they are too few for any to lie beyond it.
type Distribution struct {
	Totals
	P50     *Millis `json:"p50_ms"`
	P90     *Millis `json:"p90_ms"`
	P99     *Millis `json:"p99_ms"`
	P999    *Millis `json:"p999_ms"`
	ByName  []Group `json:"by_name"`
	ByCause []Group `json:"by_cause,omitempty"`
}

// Safepoints describes the stops that the JVM itself reports.
type Safepoints struct {
	Distribution
	// Source is "safepoint_lines", or "statistics", which JDK 8 cuts to whole milliseconds.
	Source      string  `json:"source"`
	ToSafepoint *Totals `json:"to_safepoint"`
}

// Stopped splits the time in which no application thread ran.
type Stopped struct {
	Distribution
	// Complete says that the log has safepoints, and so stops other than GC's.
	Complete bool     `json:"complete"`
	Share    *float64 `json:"share"`
	// GC, Other and ToSafepoint add up to the total.
	GC          Millis  `json:"gc_ms"`
	Other       *Millis `json:"other_ms"`
	ToSafepoint *Millis `json:"to_safepoint_ms"`
	// OtherByName leaves out the time to safepoint, as Other does.
	OtherByName []Group `json:"other_by_name"`
}

// CPU says where the figure for GC's CPU time came from, and what it holds.
type CPU struct {
	// Source is "jvm_cpu_table", "pause_user_sys" or "gctrace_wall_on_p".
	Source string `json:"source"`
	Basis  string `json:"basis"`
	Note   string `json:"note"`
	// Cores is the figure over the log's span.
	Cores        *float64  `json:"cores"`
	Process      *Seconds  `json:"process_cpu_s"`
	ProcessShare *float64  `json:"process_share"`
	Parts        []CPUPart `json:"parts"`
}

// A CPUPart is one term of GC's CPU time.
type CPUPart struct {
	Name string  `json:"name"`
	CPU  Seconds `json:"cpu_s"`
}

// Allocation is the rate at which the heap filled between readings of it.
type Allocation struct {
	Basis          string  `json:"basis"`
	BytesPerSecond float64 `json:"bytes_per_s"`
	// Over is the time between those readings.
	Over Seconds `json:"over_s"`
}

// Live is the trend of the live size within one process.
type Live struct {
	Basis string `json:"basis"`
	// Source is "marked", "after_old_collection" or "after_any_collection".
	Source     string `json:"source"`
	Samples    int64  `json:"samples"`
	FirstBytes int64  `json:"first_bytes"`
	LastBytes  int64  `json:"last_bytes"`
	MinBytes   int64  `json:"min_bytes"`
	MaxBytes   int64  `json:"max_bytes"`
	// MeanBytes is that of the samples that have a time.
	MeanBytes float64 `json:"-"`
	// BytesPerSecond and RSquared are those of the least-squares line.
	BytesPerSecond *float64 `json:"trend_bytes_per_s"`
	RSquared       *float64 `json:"trend_r_squared"`
	Over           *Seconds `json:"over_s"`
}

// Utilisation is the least share of any window of one length in which the application ran.
type Utilisation struct {
	Window      Millis  `json:"window_ms"`
	Utilisation float64 `json:"utilisation"`
}

// A Stop is one safepoint, one pause that no safepoint line covers, or one stall.
type Stop struct {
	Process     int      `json:"process"`
	Uptime      *Seconds `json:"uptime_s"`
	Time        *string  `json:"time"`
	Duration    Millis   `json:"duration_ms"`
	ToSafepoint *Millis  `json:"to_safepoint_ms"`
	Operation   *string  `json:"operation"`
	// Cause is the pauses in the stop, with their causes, or else the operation.
	Cause   string   `json:"cause"`
	Threads []string `json:"late_threads"`
	File    string   `json:"file"`
	Line    int64    `json:"line"`
	// order is its place among the stops that its ranking has seen.
	order int64
}

// OverTarget holds what took longer than the user's target. A list that is
// shorter than its count holds the longest.
type OverTarget struct {
	Target     Millis `json:"target_ms"`
	Count      int64  `json:"count"`
	Stops      []Stop `json:"stops"`
	StallCount *int64 `json:"stall_count"`
	Stalls     []Stop `json:"stalls"`
}

// Counted is a name with the number of times that it came up.
type Counted struct {
	Name  string `json:"name"`
	Count int64  `json:"count"`
}

// Unread counts the lines that look like events but were not understood.
type Unread struct {
	Count    int64        `json:"count"`
	Examples []UnreadLine `json:"examples"`
}

// An UnreadLine is one of those.
type UnreadLine struct {
	File   string `json:"file"`
	Line   int64  `json:"line"`
	Reason string `json:"reason"`
	Text   string `json:"text"`
}
