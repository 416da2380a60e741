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
	const fix = "set the sweep's calibration key to host, or to a file that 'gcbench calibrate' makes here"
	if h := f.hostOf(fit); !sameKind(h, host) {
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
	// UnknownCosts are the names in Fit that price nothing.
	UnknownCosts []string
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
	if p.Fit == nil || p.Borrowed || p.Fit.Validation == nil || p.altered() != "" {
		return nil
	}
	return &p.Fit.Validation.Model
}

// altered says why the costs in use are not those of the fit's validation, or returns "".
func (p Pricing) altered() string {
	if len(p.UnknownCosts) > 0 {
		return "its calibration has unit costs that price nothing here: " + strings.Join(p.UnknownCosts, ", ")
	}
	if v := p.Fit.Validation; v != nil && v.Costs != "" && v.Costs != p.Fit.Hash() {
		return "its unit costs have changed since they were validated"
	}
	return ""
}

// validated returns the range in which the model was held against its twin, or nil.
func (p Pricing) validated() *Range {
	own, reference := p.Fit.Validation, BuiltIn().Find(p.Fit.Model)
	switch {
	case own == nil && reference != nil && p.File.Origin == record.HostCosts:
		// It only scales the built-in costs, so it reaches as far as they do. Their error is not its own.
		return &reference.Validation.Range
	case own == nil:
		return nil
	case own.Range.Features == nil && reference != nil:
		// An older file lacks them, but its workloads were drawn as those of the built-in one were.
		r := own.Range
		r.Features = reference.Validation.Range.Features
		return &r
	}
	return &own.Range
}

// The heaps and workloads of a validation are drawn at random, so the ends of its range are soft.
const heapSlack, workloadSlack = 1.25, 2

// Use is how a sweep runs a model.
type Use struct {
	CPUs int
	// HeapBytes is 0 for a heap with no limit, and LiveBytes is nominal.
	HeapBytes, LiveBytes int64
	Features             Features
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
	case p.altered() != "":
		return []string{p.altered()}
	case p.validated() == nil:
		return []string{"its calibration has not been validated"}
	}
	r, heap := *p.validated(), float64(u.HeapBytes)/float64(u.LiveBytes)
	if p.ManyCoreFactor(u.CPUs) > 0 {
		// The published programs ran in 2 to 10 times their least heaps. They are like the validation's workloads, but for h2's live size.
		r.MaxCPUs, r.MinHeap, r.MaxHeap, r.MaxLiveBytes = u.CPUs, 2, 16, max(r.MaxLiveBytes, 464*units.MiB)
	}
	if u.CPUs > r.MaxCPUs {
		reasons = append(reasons, fmt.Sprintf("it has %d cores, and the validation at most %d", u.CPUs, r.MaxCPUs))
	}
	if u.HeapBytes == 0 {
		reasons = append(reasons, "its heap has no limit")
	} else if heap < r.MinHeap/heapSlack || heap > r.MaxHeap*heapSlack {
		reasons = append(reasons, fmt.Sprintf("its heap is %.3gx, and the validation's %vx to %vx", heap, r.MinHeap, r.MaxHeap))
	}
	if u.LiveBytes > workloadSlack*r.MaxLiveBytes {
		reasons = append(reasons, fmt.Sprintf("it keeps %s live, and the validation at most %s", units.Bytes(u.LiveBytes), units.Bytes(r.MaxLiveBytes)))
	}
	reasons = append(reasons, u.Features.beyond(r.Features)...)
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
	file.ProbeSeconds = nil
	if fit.Validation != nil {
		fit.Validation = new(*fit.Validation)
		fit.Validation.Cells = nil
	}
	file.Collectors = []Fit{fit}
	brief, _ := json.Marshal(file) // it was read from JSON
	return brief
}

// FromBrief reads what Brief wrote.
func FromBrief(brief json.RawMessage) (*File, error) {
	f, err := parse(record.ManifestFile, brief)
	if err == nil {
		f.Name = string(f.Origin)
	}
	return f, err
}
