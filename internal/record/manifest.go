package record

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
)

// Host is the machine that a run was made on.
type Host struct {
	Name        string `json:"name,omitempty"`
	OS          string `json:"os"`
	Arch        string `json:"arch"`
	Kernel      string `json:"kernel,omitempty"`
	CPUModel    string `json:"cpu_model,omitempty"`
	CPUs        int    `json:"cpus"`
	AllowedCPUs string `json:"allowed_cpus,omitempty"`
	// QuotaCPUs is 0 where there is no CPU quota.
	QuotaCPUs   float64 `json:"quota_cpus,omitempty"`
	MemoryBytes int64   `json:"memory_bytes,omitempty"`
	Virtual     bool    `json:"virtual,omitempty"`
}

func (h Host) String() string {
	text := fmt.Sprintf("%s, %s", cmp.Or(h.CPUModel, "unknown processor"), units.Count(h.CPUs, "CPU"))
	if h.MemoryBytes > 0 {
		text += ", " + units.Bytes(h.MemoryBytes)
	}
	text += strings.TrimRight(fmt.Sprintf(", %s/%s %s", h.OS, h.Arch, h.Kernel), " ")
	if h.Virtual {
		text += ", virtual"
	}
	return text
}

// Like reports whether forks from the two hosts may be pooled.
func (h Host) Like(other Host) bool {
	return h.OS == other.OS && h.Arch == other.Arch && h.CPUModel == other.CPUModel &&
		h.CPUs == other.CPUs && h.QuotaCPUs == other.QuotaCPUs
}

// Settings are the keys of a sweep that apply to every cell.
type Settings struct {
	Name       string `json:"name"`
	Forks      int    `json:"forks"`
	ModelForks int    `json:"model_forks"`
	Iterations int    `json:"iterations"`
	// Warmup is "auto" or a count.
	Warmup         string   `json:"warmup"`
	Seed           int64    `json:"seed"`
	TimeoutSeconds float64  `json:"timeout_s"`
	HeapBasis      string   `json:"heap_basis"`
	Pin            string   `json:"pin,omitempty"`
	Profile        bool     `json:"profile"`
	Timeline       bool     `json:"timeline"`
	VaryKeys       []string `json:"vary_keys,omitempty"`
	// Precision is set with "forks: auto". BudgetSeconds is set with it, or alone where the run takes as many forks as fit.
	Precision     float64 `json:"precision,omitempty"`
	BudgetSeconds float64 `json:"budget_s,omitempty"`
	// Schedule is as it was asked for, or empty. Where some cells take turns, one round in AloneEvery runs alone.
	Schedule   Schedule `json:"schedule,omitempty"`
	AloneEvery int      `json:"alone_every,omitempty"`
	// Machine holds the keys of the one that the models ran on, if the sweep described it.
	Machine map[string]string `json:"machine,omitempty"`
	// TurnsUntried says that the sides of some cell could have taken turns, had that been asked for.
	TurnsUntried bool `json:"turns_untried,omitempty"`
}

// FillsBudget reports whether the run takes as many forks as fit in BudgetSeconds.
func (s *Settings) FillsBudget() bool { return s.BudgetSeconds > 0 && s.Precision == 0 }

// Collector is a collector as a run used it.
type Collector struct {
	Name  string `json:"name"`
	Use   string `json:"use"`
	Basis Basis  `json:"basis"`
	// Options holds those that differ from their defaults.
	Options map[string]string `json:"options,omitempty"`
	// Runtime names the runtime's version, or the model's unit costs.
	Runtime string `json:"runtime"`
	// Machine says in words what a model ran on, if the sweep describes one.
	Machine string `json:"machine,omitempty"`
	// Calibration holds a model's unit costs and error, as a calibration file would.
	Calibration json.RawMessage `json:"calibration,omitempty"`
}

// Setup writes the collector's kind and its options.
func (c Collector) Setup() string {
	words := []string{c.Use}
	for _, option := range slices.Sorted(maps.Keys(c.Options)) {
		words = append(words, option+"="+c.Options[option])
	}
	return strings.Join(words, " ")
}

// PlannedCell is a cell and the forks that it is due.
type PlannedCell struct {
	Resolved
	Forks int `json:"forks"`
	// WorkloadIndex and CollectorIndex point into the manifest's lists, which
	// have an item for each value of a varied key.
	WorkloadIndex  int `json:"workload_index"`
	CollectorIndex int `json:"collector_index"`
	// BasisBytes is what a heap of 1x is.
	BasisBytes int64 `json:"basis_bytes,omitempty"`
	// The rest are set for the user's own programs. Runtime names the version that
	// one runs on, Build tells its builds apart, and Operations is a benchmark's b.N.
	Runtime    string `json:"runtime,omitempty"`
	Build      string `json:"build,omitempty"`
	Operations int64  `json:"operations,omitempty"`
}

// Manifest says what a run set out to do, and where.
type Manifest struct {
	FormatVersion int       `json:"format_version"`
	Created       time.Time `json:"created"`
	Gcbench       string    `json:"gcbench_version"`
	// GcbenchBuild tells apart the executables that share a version.
	GcbenchBuild string `json:"gcbench_build,omitempty"`
	// RunID is on each line of the run's journal too. Older runs have none.
	RunID string `json:"run_id,omitempty"`
	// ExactText says that quoted text reached the programs untrimmed, and that labels have variables' values as they were given.
	ExactText bool     `json:"exact_text,omitempty"`
	Host      Host     `json:"host"`
	Sweep     Settings `json:"sweep"`
	// Workloads are the workload files with their defaults filled in.
	Workloads  []json.RawMessage `json:"workloads"`
	Collectors []Collector       `json:"collectors"`
	Cells      []PlannedCell     `json:"cells"`
	Warnings   []string          `json:"warnings,omitempty"`
	// In a Shard, the cells of the others have no forks. Only a merged run has Parts.
	Shard Shard  `json:"shard,omitzero"`
	Parts []Part `json:"parts,omitempty"`
	Pilot *Pilot `json:"pilot,omitempty"`
	// Against is set in a run with two sides.
	Against *Against `json:"against,omitempty"`
}

// OtherBuild reports whether two runs are known to come from two executables of one version.
func (m *Manifest) OtherBuild(other *Manifest) bool {
	return m.Gcbench == other.Gcbench && m.GcbenchBuild != "" && other.GcbenchBuild != "" && m.GcbenchBuild != other.GcbenchBuild
}

// Write stores the manifest in a run folder, with digests in place of the variables that may be secret.
func (m *Manifest) Write(dir string) error {
	safe, err := m.concealed()
	if err != nil {
		return err
	}
	return WriteFile(filepath.Join(dir, ManifestFile), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(safe)
	})
}

// ReadManifest reads a run folder's manifest.
func ReadManifest(dir string) (*Manifest, error) {
	const maxBytes = 1 << 28 // many times that of the largest sweep
	path := filepath.Join(dir, ManifestFile)
	text, err := textfile.Read(path, maxBytes)
	if err != nil {
		return nil, fault.Input(err)
	}
	var m Manifest
	err = json.Unmarshal([]byte(text), &m)
	if err := checkVersion(path, m.FormatVersion); err != nil {
		return nil, err
	}
	if err == nil && m.FormatVersion < 1 {
		err = errors.New("it has no format_version")
	}
	if err != nil {
		return nil, fault.Inputf("%s: not a gcbench manifest: %w; restore it, or give the folder's %s instead", path, err, IterationsFile)
	}
	return &m, nil
}

// PartialSuffix ends the name of a file that WriteFile has not finished.
const PartialSuffix = ".partial"

// WriteFile replaces a file whole or not at all, so that a crash or a full
// disk leaves the old one.
func WriteFile(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	partial := path + PartialSuffix
	file, err := os.Create(partial)
	if err != nil {
		return textfile.Explain(path, err)
	}
	buffered := bufio.NewWriterSize(file, 1<<16)
	err = cmp.Or(write(buffered), buffered.Flush(), file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial) // the first error is the one that explains
		return textfile.Explain(path, err)
	}
	return nil
}

// Shard is one of the parts that a sweep was split into. The zero Shard is the whole sweep.
type Shard struct {
	// Index counts from 1.
	Index int `json:"index"`
	Count int `json:"count"`
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Part is a run that was merged into another.
type Part struct {
	Shard   Shard     `json:"shard,omitzero"`
	Created time.Time `json:"created"`
	Host    Host      `json:"host"`
	// Measured names the workloads that it measured. The host does not bear on a model.
	Measured []string `json:"measured,omitempty"`
	Pilot    *Pilot   `json:"pilot,omitempty"`
}

// Pilot is how the trial forks of "forks: auto" sized a run.
type Pilot struct {
	Rounds  int     `json:"rounds"`
	Seconds float64 `json:"elapsed_s"`
	// Forks is the number chosen. It is less than Wanted if the budget was too small.
	Forks  int `json:"forks"`
	Wanted int `json:"forks_wanted"`
}

// Save writes the journal and then the manifest into a new run folder.
func (r *Run) Save(dir string) error {
	r.Manifest.RunID = rand.Text()
	err := WriteFile(filepath.Join(dir, JournalFile), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		for _, fork := range r.Forks {
			line := *fork
			line.RunID = r.Manifest.RunID
			if err := encoder.Encode(&line); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.Manifest.Write(dir)
}
