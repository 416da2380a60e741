// Package calibration is the file that prices the model's work and states its
// error. It knows nothing of how either is found.
package calibration

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/record"
)

// FormatVersion is that of a calibration file. New keys and new kinds of work leave it alone.
const FormatVersion = 1

// File is a calibration.
type File struct {
	FormatVersion int           `json:"format_version"`
	Created       time.Time     `json:"created"`
	Gcbench       string        `json:"gcbench_version"`
	Host          record.Host   `json:"host"`
	Quick         bool          `json:"quick,omitempty"`
	Origin        record.Origin `json:"origin,omitempty"`
	// ProbeSeconds is what a fixed fork took at times during a fit to the host.
	ProbeSeconds []float64 `json:"probe_s,omitempty"`
	Collectors   []Fit     `json:"collectors"`

	// Name is the path that it was read from, or BuiltInName.
	Name string `json:"-"`
}

// Fit is one model, fitted to its real twin.
type Fit struct {
	// Model is what follows "model/" in a sweep, and Twin the real collector's whole name.
	Model   string `json:"model"`
	Twin    string `json:"twin"`
	Runtime string `json:"runtime"`
	// Host is set where the fit was made on another than the file's.
	Host *record.Host `json:"host,omitempty"`
	// Options are those that make the model like that release of its twin.
	Options map[string]float64 `json:"options,omitempty"`
	CostsPs map[string]int64   `json:"unit_costs_ps"`
	Formula Formula            `json:"formula"`
	// Residuals are the training cells, which the fit has seen.
	Residuals  []Cell      `json:"residuals,omitempty"`
	Validation *Validation `json:"validation,omitempty"`
}

// Formula holds the constants of the rule of thumb that a model must beat.
type Formula struct {
	// CyclesPerFill is the cycles for each time that the heap's spare room is allocated.
	CyclesPerFill float64 `json:"cycles_per_fill"`
	// LiveBytePs is the GC CPU for a live byte in a cycle.
	LiveBytePs float64 `json:"live_byte_ps"`
	// The rest price the application.
	ObjectPs float64 `json:"object_ps"`
	BytePs   float64 `json:"byte_ps"`
	RoundPs  float64 `json:"compute_round_ps"`
}

// Figures are those of one iteration. Process CPU leaves out the JIT, which no model has.
type Figures struct {
	GCCPUSeconds      float64 `json:"gc_cpu_s"`
	ProcessCPUSeconds float64 `json:"process_cpu_s"`
	Cycles            float64 `json:"gc_cycles"`
	// PauseSeconds is the mean length of a pause, and FullCycles counts the collections of the whole heap or the old generation.
	PauseSeconds float64 `json:"pause_mean_s,omitempty"`
	FullCycles   float64 `json:"gc_full_cycles,omitempty"`
}

// Cell is a real cell beside its model. A side that did not complete has no figures.
type Cell struct {
	Workload string   `json:"workload"`
	Heap     string   `json:"heap"`
	CPUs     int      `json:"cpus"`
	Measured *Figures `json:"measured"`
	Modelled *Figures `json:"modelled"`
	Formula  *Figures `json:"formula,omitempty"`
}

// Error is how far predictions are from measurements, as a share of those.
type Error struct {
	Median float64 `json:"median"`
	Worst  float64 `json:"worst"`
	// WithinTwofold is the share of the cells that are off by no more than a factor of 2.
	WithinTwofold float64 `json:"within_twofold,omitempty"`
}

// Errors holds one for each of Figures.
type Errors struct {
	GCCPU      Error `json:"gc_cpu"`
	ProcessCPU Error `json:"process_cpu"`
	Cycles     Error `json:"gc_cycles"`
	Pause      Error `json:"pause_mean,omitzero"`
}

// Validation is a model's error on cells that its fit never saw.
type Validation struct {
	Seed    int64       `json:"seed"`
	Created time.Time   `json:"created"`
	Host    record.Host `json:"host"`
	Runtime string      `json:"runtime"`
	// Costs is the Hash of the fit that was validated.
	Costs   string `json:"unit_costs_hash,omitempty"`
	Range   Range  `json:"range"`
	Model   Errors `json:"model_error"`
	Formula Errors `json:"formula_error"`
	// Noise is the median standard error of a cell's measured GC CPU, as a share of it.
	Noise float64 `json:"gc_cpu_noise"`
	Cells []Cell  `json:"cells,omitempty"`
}

// Range is what the cells of a validation span. A heap is a multiple of the nominal live size.
type Range struct {
	MaxCPUs      int     `json:"max_cpus"`
	MinHeap      float64 `json:"min_heap"`
	MaxHeap      float64 `json:"max_heap"`
	MaxLiveBytes int64   `json:"max_live_bytes"`
	// Features holds the span of each of the workloads' Features.
	Features map[string]Span `json:"features,omitempty"`
}

// BuiltInName is how a sweep or a flag names the calibration that gcbench comes with.
const BuiltInName = string(record.BuiltInCosts)

//go:embed built-in.json
var builtIn []byte

// BuiltIn returns the calibration that gcbench comes with. Do not change it.
var BuiltIn = sync.OnceValue(func() *File {
	f, err := parse(BuiltInName, builtIn)
	if err != nil {
		panic(err) // a test reads it
	}
	f.Origin = record.BuiltInCosts
	return f
})

// Read reads a calibration file, or the built-in one by its name.
func Read(path string) (*File, error) {
	if strings.EqualFold(path, BuiltInName) {
		return parse(BuiltInName, builtIn)
	}
	const maxBytes = 8 << 20 // a hundred times that of a long validation
	text, err := textfile.Read(path, maxBytes)
	if err != nil {
		return nil, fault.Inputf("%w; 'gcbench calibrate' makes such a file", err)
	}
	return parse(path, []byte(text))
}

// maxCostPs keeps a model's clock, which counts picoseconds in 63 bits, from overflowing in one step.
const maxCostPs = int64(time.Second) * 1000

func parse(name string, data []byte) (*File, error) {
	f := &File{Name: name}
	err := json.Unmarshal(data, f)
	refuse := func(offset int64, format string, args ...any) error {
		line := 1 + bytes.Count(data[:min(max(offset, 0), int64(len(data)))], []byte("\n"))
		return fault.Inputf("%s:%d: %s; restore the file, or make it again with 'gcbench calibrate'", name, line, fmt.Sprintf(format, args...))
	}
	if f.FormatVersion > FormatVersion {
		return nil, fault.Inputf("%s: format version %d is newer than this gcbench reads (%d); upgrade gcbench", name, f.FormatVersion, FormatVersion)
	}
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, refuse(e.Offset, "not a calibration, as it is not whole JSON (%v)", e)
	} else if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, refuse(e.Offset, "not a calibration, as %q holds a %s", e.Field, e.Value)
	} else if err != nil {
		return nil, refuse(0, "not a calibration (%v)", err)
	}
	if f.FormatVersion < 1 || f.Collectors == nil {
		return nil, refuse(0, "not a calibration, as it lacks format_version or collectors")
	}
	at := 0
	find := func(text string) int64 { return int64(at + max(0, bytes.Index(data[at:], []byte(`"`+text+`"`)))) }
	for i, fit := range f.Collectors {
		at = int(find("model")) + 1
		if fit.Model == "" || len(fit.CostsPs) == 0 {
			return nil, refuse(int64(at), "not a calibration, as a collector lacks model or unit_costs_ps")
		} else if f.Find(fit.Model) != &f.Collectors[i] {
			return nil, refuse(int64(at), "%s is there twice", fit.Model)
		}
		for _, work := range slices.Sorted(maps.Keys(fit.CostsPs)) {
			if ps := fit.CostsPs[work]; ps < 1 || ps > maxCostPs {
				return nil, refuse(find(work), "%s of %s is %d, and a unit cost is from 1 picosecond to a second", work, fit.Model, ps)
			}
		}
	}
	return f, nil
}

// Write stores the calibration whole, or leaves what was there.
func (f *File) Write(path string) error {
	return record.WriteFile(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", " ")
		return encoder.Encode(f)
	})
}

// hostOf returns the machine that a fit was made on.
func (f *File) hostOf(fit *Fit) record.Host { return *cmp.Or(fit.Host, &f.Host) }

func sameKind(a, b record.Host) bool {
	return a.OS == b.OS && a.Arch == b.Arch && a.CPUModel == b.CPUModel && a.CPUs == b.CPUs
}

// Over returns the calibration with those fits of an older one, which may be nil, that it lacks. They come last.
func (f *File) Over(old *File) *File {
	if old == nil {
		return f
	}
	whole := *f
	whole.Collectors = slices.Clone(f.Collectors)
	for _, fit := range old.Collectors {
		if f.Find(fit.Model) != nil {
			continue
		}
		host := old.hostOf(&fit)
		fit.Host = nil
		if !sameKind(host, f.Host) {
			fit.Host = &host
		}
		whole.Collectors = append(whole.Collectors, fit)
		whole.Quick = whole.Quick || old.Quick
	}
	return &whole
}

// Find returns a model's fit, or nil.
func (f *File) Find(model string) *Fit {
	if i := slices.IndexFunc(f.Collectors, func(fit Fit) bool { return strings.EqualFold(fit.Model, model) }); i >= 0 {
		return &f.Collectors[i]
	}
	return nil
}

// Hash identifies the unit costs.
func (f *Fit) Hash() string {
	// fmt prints a map in the order of its keys.
	sum := sha256.Sum256(fmt.Append(nil, f.CostsPs))
	return fmt.Sprintf("%x", sum[:4])
}
