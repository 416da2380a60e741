// Package diagnose says where one program's GC cost comes from: whether it is a
// real share of the CPU, what allocates, what is live, and so which lever to pull.
//
// Each kind of input fills in the same evidence, and one rule reads it. The
// package imports the harness and the log report, and knows nothing of sweeps.
package diagnose

import (
	"fmt"

	"github.com/gcbench/gcbench/internal/tools/fit"
)

const formatVersion = 1

// Basis says how a figure was come by.
type Basis string

// The bases.
const (
	Measured  Basis = "measured"
	Estimated Basis = "estimated"
	Modelled  Basis = "modelled"
)

// A Figure is a number with its origin. A nil one is unknown.
type Figure struct {
	Value  float64 `json:"value"`
	Basis  Basis   `json:"basis"`
	Source string  `json:"source"`
}

// or returns the figure's value, or the fallback if it is unknown.
func (f *Figure) or(fallback float64) float64 {
	if f == nil {
		return fallback
	}
	return f.Value
}

// A Diagnosis is the three steps, and what follows from them.
type Diagnosis struct {
	FormatVersion int    `json:"format_version"`
	Subject       string `json:"subject"`
	// Runtime is "go" or "jvm".
	Runtime string `json:"runtime"`
	// Environment holds the user's own settings of the collector, which a command ran with.
	Environment []string   `json:"environment"`
	CPU         CPU        `json:"cpu"`
	Allocation  Allocation `json:"allocation"`
	Live        Live       `json:"live"`
	Verdict     Verdict    `json:"verdict"`
	Warnings    []string   `json:"warnings"`
	// Settings has today's first, and then what others are predicted to save.
	Settings      []Setting `json:"settings"`
	SettingsNotes []string  `json:"settings_notes"`
	// Confirm is the command that would measure those savings.
	Confirm string `json:"confirm"`

	grounds
}

// CPU is the first step. Every share is of the process's CPU time.
type CPU struct {
	// Share is the sum of Explicit, Barriers and Sweeping, as far as they are known.
	Share    *Figure `json:"gc_share"`
	Explicit *Figure `json:"explicit_share"`
	// Assists are part of Explicit.
	Assists  *Figure `json:"assist_share"`
	Barriers *Figure `json:"barrier_share"`
	Sweeping *Figure `json:"sweep_share"`
	// Change is how far Share has risen from an earlier profile.
	Change *Figure `json:"gc_share_change"`
	// Allocating is the allocator's own work, which is no part of Share.
	Allocating *Figure `json:"allocator_share"`
	Cores      *Figure `json:"gc_cores"`
	// Paused is a share of the elapsed time.
	Paused *Figure `json:"paused_share"`
	Cycles *Figure `json:"cycles"`
	// Unprompted is the share of the collecting that a call or a timer started, and not a full heap.
	Unprompted *Figure `json:"unprompted_share"`
	// Old is the share of a generational JVM's collecting time that went on more than the young generation.
	Old   *Figure  `json:"old_generation_share"`
	Notes []string `json:"notes"`
}

// Allocation is the second step.
type Allocation struct {
	BytesPerSecond *Figure  `json:"bytes_per_s"`
	Bytes          *Figure  `json:"bytes"`
	Objects        *Figure  `json:"objects"`
	ByBytes        *Ranking `json:"by_bytes"`
	ByObjects      *Ranking `json:"by_objects"`
	// ByCPU ranks the callers of the allocator, where there is no heap profile.
	ByCPU *Ranking `json:"by_cpu"`
	Notes []string `json:"notes"`
}

// Live is the third step.
type Live struct {
	Bytes *Figure `json:"bytes"`
	// Lasting is the part of Bytes that stays from cycle to cycle. The rest is work in progress.
	Lasting     *Figure `json:"lasting_bytes"`
	Objects     *Figure `json:"objects"`
	ObjectBytes *Figure `json:"mean_object_bytes"`
	// Scanned is the share of the live bytes in which the collector must look for pointers.
	Scanned *Figure `json:"scanned_share"`
	// Headroom is what the program can allocate from one collection of the whole heap to the next.
	Headroom  *Figure  `json:"headroom_bytes"`
	ByBytes   *Ranking `json:"by_bytes"`
	ByObjects *Ranking `json:"by_objects"`
	// Growth and ByGrowth are from an earlier profile or histogram.
	Growth   *Figure  `json:"growth_bytes"`
	ByGrowth *Ranking `json:"by_growth"`
	Notes    []string `json:"notes"`
}

// A Ranking lists the greatest call sites or classes, the greatest first.
type Ranking struct {
	Basis  Basis  `json:"basis"`
	Source string `json:"source"`
	Sites  []Site `json:"sites"`
}

// A Site is a call site or a class. Share is of what its Ranking goes by.
type Site struct {
	Name    string  `json:"name"`
	File    string  `json:"file,omitempty"`
	Line    int64   `json:"line,omitempty"`
	Share   float64 `json:"share"`
	Bytes   int64   `json:"bytes,omitempty"`
	Objects int64   `json:"objects,omitempty"`
}

// evidence is a Diagnosis in the making, with what only the rule needs.
type evidence struct {
	Diagnosis
	// cycleRatio is how many times as much collecting there is as the runtime's default headroom would cause, or 0 if unknown.
	cycleRatio float64
	// failures counts the times that a JVM ran out of room in mid-collection.
	failures int64
	// capacityBytes is the size of a JVM's heap, or 0.
	capacityBytes float64
	// mostLiveBytes is the most that a JVM's log shows alive, or 0. A histogram far above it holds garbage.
	mostLiveBytes float64
	// collectingShare is the part of a JVM's time at work in which it collected, in pauses or beside the program.
	collectingShare float64
	// liveSizeVaries says that Lasting comes from a few cycles whose live sizes differ widely.
	liveSizeVaries bool
	// unpromptedInferred says that forced cycles were not counted, and only show in how many there are.
	unpromptedInferred bool
}

// grounds are what a prediction needs beyond the figures.
type grounds struct {
	// shareError is the half-width of Share's 95% interval, from the number of samples.
	shareError float64
	// rssBytes is the process's memory today, or 0.
	rssBytes float64
	// gogc is Go's setting as its counters give it: 0 if they do not, and below 0 for off.
	gogc float64
	// limitBytes is GOMEMLIMIT or -Xmx, or 0 if none is known.
	limitBytes float64
	// pacing is nil unless Go's headroom is known.
	pacing *pacing
	// workload is for fitting a model to a JVM. If it is nil, noWorkload may say why.
	workload   *fit.Evidence
	noWorkload error
	// program is the name of one that was run or watched, whose environment is therefore known.
	program string
}

const (
	goRuntime  = "go"
	jvmRuntime = "jvm"
)

func newEvidence(subject string) *evidence {
	return &evidence{Diagnosis: Diagnosis{
		FormatVersion: formatVersion, Subject: subject, Environment: []string{}, Warnings: []string{}, Settings: []Setting{}, SettingsNotes: []string{},
		CPU: CPU{Notes: []string{}}, Allocation: Allocation{Notes: []string{}}, Live: Live{Notes: []string{}},
	}}
}

func (e *evidence) warnf(format string, args ...any) {
	e.Warnings = append(e.Warnings, fmt.Sprintf(format, args...))
}

func (e *evidence) conclude() *Diagnosis {
	e.noteUnavailable()
	e.Verdict = e.decide()
	return &e.Diagnosis
}

// noteUnavailable says what could not be known, and how to get it.
func (e *evidence) noteUnavailable() {
	note := func(notes *[]string, missing bool, text string) {
		if missing {
			*notes = append(*notes, text)
		}
	}
	cpu, allocation, live := &e.CPU, &e.Allocation, &e.Live
	if e.Runtime == jvmRuntime {
		note(&cpu.Notes, cpu.Share == nil, "GC's share of the CPU is unavailable: use --pid, run 'gcbench diagnose -- java ...', or log with -Xlog:gc*,cpu on JDK 26.")
		note(&cpu.Notes, true, "Barriers are unavailable: the JVM compiles them into the program's own code.")
		note(&allocation.Notes, true, "Call sites are unavailable: record with -XX:StartFlightRecording:filename=r.jfr, then run 'jfr view allocation-by-site r.jfr' (JDK 21).")
		note(&live.Notes, live.ByBytes == nil, "Live classes are unavailable: add the output of 'jcmd PID GC.class_histogram'.")
		note(&live.Notes, live.Headroom == nil, "The headroom is unavailable: it takes a GC log (-Xlog:gc*:file=gc.log) and the live size.")
		return
	}
	const how = "serve net/http/pprof and give its URL, or add a file from pprof.WriteHeapProfile or 'go test -memprofile'."
	note(&cpu.Notes, cpu.Share == nil && e.program == "", "GC's share of the CPU is unavailable: add a CPU profile, use --pid, or run 'gcbench diagnose -- CMD'.")
	note(&cpu.Notes, cpu.Share != nil && cpu.Sweeping == nil, "Barriers and sweeping are unavailable without CPU samples: add a CPU profile.")
	note(&allocation.Notes, allocation.ByBytes == nil, "Call sites by bytes and by count take a heap profile: "+how)
	note(&live.Notes, live.ByBytes == nil, "Live objects and their call sites take a heap profile that is written while the program holds its data.")
	note(&live.Notes, live.Headroom == nil && cpu.Cycles == nil && e.program == "", "The headroom is unavailable: add the program's standard error from a run with GODEBUG=gctrace=1,gcpacertrace=1.")
}
