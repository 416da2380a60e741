package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/tools/fit"
)

// A Setting is one to paste, with what it is predicted to do. What cannot be known is nil.
type Setting struct {
	Setting string `json:"setting"`
	// CPUSaving is a share of the process's CPU today.
	CPUSaving *Range `json:"cpu_saving"`
	// MemoryBytes is the process's memory. Where today's is unknown, it is the heap's size.
	MemoryBytes *int64 `json:"memory_bytes"`
	Basis       Basis  `json:"basis"`
	// CostRatio is what collecting would cost, as a part of what it does today.
	CostRatio   Range `json:"gc_cost_ratio"`
	Today       bool  `json:"today"`
	Recommended bool  `json:"recommended"`

	// otherCollector keeps it from being recommended, since it changes the pauses too.
	otherCollector bool
	// liftsLimit says that it takes more than today's GOMEMLIMIT allows, which only --memory can vouch for.
	liftsLimit bool
}

// A Range is a predicted value, and how far off it may be.
type Range struct {
	Value float64 `json:"value"`
	Lo    float64 `json:"lo"`
	Hi    float64 `json:"hi"`
}

// Options are the choices of a prediction.
type Options struct {
	// MemoryBytes is what the process may have, or 0 for no bound.
	MemoryBytes int64
	// TuneArgs are the flags and the command that tune would take, if they are known.
	TuneArgs []string
	// Fit has the models that predict for a JVM.
	Fit fit.Options
}

const (
	// usableMemory leaves a tenth of a bound free, as tune does.
	usableMemory = 0.9
	// worthwhile is the least share of the CPU for which more memory is recommended, where there is no bound.
	worthwhile = 0.02
	// noticeable is the least that does not print as 0%.
	noticeable = 0.005
)

// asItIs stands for today's setting where that is no one value to paste.
const asItIs = "as it is"

// Predict works out what other settings would save.
func (d *Diagnosis) Predict(ctx context.Context, o Options) error {
	roomBytes := usableMemory * float64(o.MemoryBytes)
	if d.Runtime == goRuntime {
		d.predictGo(roomBytes)
	} else if err := d.predictJVM(ctx, roomBytes, o.Fit); err != nil {
		return err
	}
	if len(d.Settings) > 0 {
		d.recommend(roomBytes)
		if d.rssBytes == 0 && d.Settings[0].MemoryBytes != nil {
			d.note("The memory is the heap's alone, and the process needs some more.")
		}
	}
	words := []string{"gcbench", "tune"}
	if o.MemoryBytes > 0 {
		words = append(words, "--memory", fmt.Sprintf("%dMiB", o.MemoryBytes/units.MiB))
	}
	if o.TuneArgs == nil {
		o.TuneArgs = []string{"--ready", "HOST:PORT", "--load", "LOAD", "--", cmp.Or(d.program, "PROGRAM"), "ARGS"}
	}
	d.Confirm = strings.Join(lists.Map(append(words, o.TuneArgs...), escape.Shell), " ")
	return nil
}

func (d *Diagnosis) note(format string, args ...any) {
	d.SettingsNotes = append(d.SettingsNotes, fmt.Sprintf(format, args...))
}

// besideHeap is the process's memory today that is not its heap.
func (d *Diagnosis) besideHeap(heapBytes float64) float64 { return max(0, d.rssBytes-heapBytes) }

// prompted applies a ratio to the part of the collecting that a setting governs.
func (d *Diagnosis) prompted(ratio Range) Range {
	part := 1 - d.CPU.Unprompted.or(0)
	whole := func(ratio float64) float64 { return 1 - part*(1-ratio) }
	return Range{whole(ratio.Value), whole(ratio.Lo), whole(ratio.Hi)}
}

// recommend picks the best that fits, or with no bound the last whose memory is well spent.
func (d *Diagnosis) recommend(roomBytes float64) {
	var best *Setting
	for i := range d.Settings {
		s := &d.Settings[i]
		if s.otherCollector || roomBytes > 0 && (s.MemoryBytes == nil || float64(*s.MemoryBytes) > roomBytes) {
			continue
		}
		if best == nil || roomBytes > 0 && s.CostRatio.Value < best.CostRatio.Value && d.helps(s) ||
			s.CPUSaving != nil && best.CPUSaving != nil && s.CPUSaving.Value >= best.CPUSaving.Value+worthwhile {
			if s.liftsLimit && roomBytes == 0 {
				d.note("A heap past today's GOMEMLIMIT of %s would save more. Give --memory, and the best that fits is recommended.", units.Bytes(d.limitBytes))
				best.Recommended = !best.Today
				return
			}
			best = s
		}
	}
	switch {
	case best == nil && d.Settings[0].MemoryBytes == nil:
		d.note("The heap's size is unknown, so --memory cannot choose; add a GC log, or use --pid.")
	case best == nil:
		d.note("No setting fits in %s, which is --memory less a tenth.", units.Bytes(roomBytes))
	case roomBytes > 0 || best.CPUSaving != nil:
		best.Recommended = true
	}
}

// helps is false where nothing shows that a setting would save anything, as in an idle program.
func (d *Diagnosis) helps(s *Setting) bool {
	return d.CPU.Cycles.or(1) > 0 && (s.CPUSaving == nil || s.CPUSaving.Value >= noticeable)
}

// saving is the part of a cost that goes, at the least and the most that both ranges allow. It is at most the whole.
func saving(cost, ratio Range) *Range {
	ends := []float64{cost.Lo * (1 - ratio.Hi), cost.Hi * (1 - ratio.Hi), cost.Lo * (1 - ratio.Lo), cost.Hi * (1 - ratio.Lo)}
	return &Range{min(1, cost.Value*(1-ratio.Value)), min(1, slices.Min(ends)), min(1, slices.Max(ends))}
}
