package calibration

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// Mismatches warns of a fit from another host, or from another release of its
// twin than the one that is here. That runtime is "" if it is unknown.
func (f *File) Mismatches(fit *Fit, host record.Host, runtime string) (warnings []string) {
	const fix = "'gcbench calibrate' makes one here, for the sweep's calibration key"
	if h := f.Host; h.OS != host.OS || h.Arch != host.Arch || h.CPUModel != host.CPUModel || h.CPUs != host.CPUs {
		warnings = append(warnings, fmt.Sprintf("the calibration %s is from another host (%s), so modelled seconds are that host's; %s", f.Name, h, fix))
	}
	if runtime != "" && runtime != fit.Runtime {
		warnings = append(warnings, fmt.Sprintf("the calibration %s fitted model/%s to %s, and the runtime here is %s; %s", f.Name, fit.Model, fit.Runtime, runtime, fix))
	}
	return warnings
}

// Pricing is what one model takes from a calibration.
type Pricing struct {
	// File holds Fit. It is the built-in one where that of a sweep lacks the model.
	File *File
	// Fit is nil if no calibration has anything for it.
	Fit *Fit
	// Borrowed says that the model has no real twin, and Fit is another's.
	Borrowed bool
}

// Price finds a model's unit costs. fallback is the model to borrow them from, if it has no twin.
func (f *File) Price(model, fallback string) Pricing {
	for _, name := range []string{model, fallback} {
		for _, file := range []*File{f, BuiltIn()} {
			if fit := file.Find(name); fit != nil {
				return Pricing{File: file, Fit: fit, Borrowed: name != model}
			}
		}
	}
	return Pricing{}
}

// String names the unit costs, for a manifest. It leaves the file's path out, which may change while they do not.
func (p Pricing) String() string {
	if p.Fit == nil {
		return "uncalibrated unit costs"
	}
	return fmt.Sprintf("unit costs %s, fitted to %s on %s", p.Fit.Hash(), p.Fit.Twin, p.Fit.Runtime)
}

// Errors returns the model's own error, or nil if it is unknown.
func (p Pricing) Errors() *Errors {
	if p.Fit == nil || p.Borrowed || p.Fit.Validation == nil {
		return nil
	}
	return &p.Fit.Validation.Model
}

// Use is how a sweep runs a model.
type Use struct {
	CPUs int
	// HeapBytes is 0 for a heap with no limit, and LiveBytes is nominal.
	HeapBytes, LiveBytes int64
	// Unusual names what else the validation never tried.
	Unusual []string
}

// Beyond says in which ways a cell lies outside what was validated.
func (p Pricing) Beyond(u Use) (reasons []string) {
	switch {
	case p.Fit == nil:
		return []string{"its unit costs are uncalibrated"}
	case p.Borrowed:
		return []string{"it has no real twin, and borrows the unit costs of model/" + p.Fit.Model}
	case p.Fit.Validation == nil:
		return []string{"its calibration has not been validated"}
	}
	// The heaps of a validation are drawn at random, so its ends are soft.
	const heapSlack, liveSlack = 1.25, 2
	r, heap := p.Fit.Validation.Range, float64(u.HeapBytes)/float64(u.LiveBytes)
	if u.CPUs > r.MaxCPUs {
		reasons = append(reasons, fmt.Sprintf("it has %d cores, and the validation at most %d", u.CPUs, r.MaxCPUs))
	}
	if u.HeapBytes == 0 {
		reasons = append(reasons, "its heap has no limit")
	} else if heap < r.MinHeap/heapSlack || heap > r.MaxHeap*heapSlack {
		reasons = append(reasons, fmt.Sprintf("its heap is %.3gx, and the validation's %vx to %vx", heap, r.MinHeap, r.MaxHeap))
	}
	if u.LiveBytes > liveSlack*r.MaxLiveBytes {
		reasons = append(reasons, fmt.Sprintf("it keeps %s live, and the validation at most %s", units.Bytes(u.LiveBytes), units.Bytes(r.MaxLiveBytes)))
	}
	if len(u.Unusual) > 0 {
		reasons = append(reasons, "the validation never tried "+strings.Join(u.Unusual, ", "))
	}
	return reasons
}

// Brief returns a calibration with this one fit and none of its cells, for a run's manifest.
func (p Pricing) Brief() json.RawMessage {
	if p.Fit == nil {
		return nil
	}
	file, fit := *p.File, *p.Fit
	fit.Residuals = nil
	if fit.Validation != nil {
		fit.Validation = new(*fit.Validation)
		fit.Validation.Cells = nil
	}
	file.Collectors = []Fit{fit}
	brief, _ := json.Marshal(file) // it was read from JSON
	return brief
}
