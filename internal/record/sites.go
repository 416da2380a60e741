package record

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gcbench/gcbench/internal/base/textfile"
)

// SitesFile says where the cells that regressed grew, and SitesDir holds their profiles.
const (
	SitesFile = "sites.json"
	SitesDir  = "sites"
)

// Measure is a cost that is told by call site.
type Measure string

// The measures.
const (
	SiteBytes    Measure = "alloc_bytes"
	SiteObjects  Measure = "alloc_objects"
	SiteCPU      Measure = "cpu_s"
	SiteAllocCPU Measure = "alloc_cpu_s" // the part of SiteCPU that is in the allocator
)

// SampleType is the measure's name in a stored profile.
func (m Measure) SampleType() string {
	switch m {
	case SiteBytes:
		return "alloc_space"
	case SiteCPU:
		return "cpu"
	case SiteAllocCPU:
		return "alloc_cpu"
	}
	return string(m)
}

// These stand for the function of a cost that no line of the user's has.
const (
	InCollector = "(the garbage collector)"
	InOtherCode = "(code outside your module)"
)

// Site is a function whose cost grew by more than sampling noise. Its figures are estimated from samples.
type Site struct {
	Measure  Measure `json:"measure"`
	Function string  `json:"function"`
	// File is from the repository's root. It is empty for InCollector and InOtherCode.
	File string `json:"file,omitempty"`
	// Lines are those of the new side that grew, the most first. There are none if the growth is spread out.
	Lines []int64 `json:"lines,omitempty"`
	// Base and New are for one operation of a benchmark, or one iteration of a command.
	Base float64 `json:"base"`
	New  float64 `json:"new"`
	// StandardError is that of New − Base.
	StandardError float64 `json:"standard_error"`
	// Share is its part of the measure's whole growth. It passes 1 where other sites shrank.
	Share float64 `json:"share"`
}

// CellSites is what the profiles of a cell's two sides show.
type CellSites struct {
	// Cell has no side.
	Cell
	// Operations is how many of a benchmark's the profiles stand for, or 0 for a command.
	Operations int64 `json:"operations,omitempty"`
	// Sites has each measure's, the most growth first.
	Sites []Site `json:"sites"`
	// Unavailable says why there are no profiles.
	Unavailable string `json:"unavailable,omitempty"`
	// BaseProfile and NewProfile are paths within the run folder.
	BaseProfile string `json:"base_profile,omitempty"`
	NewProfile  string `json:"new_profile,omitempty"`
}

// Profiles lists the cell's files.
func (c CellSites) Profiles() []string {
	return slices.DeleteFunc([]string{c.BaseProfile, c.NewProfile}, func(name string) bool { return name == "" })
}

type sitesFile struct {
	FormatVersion int         `json:"format_version"`
	Cells         []CellSites `json:"cells"`
}

// WriteSites stores the sites in a run folder.
func WriteSites(dir string, cells []CellSites) error {
	return WriteFile(filepath.Join(dir, SitesFile), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(sitesFile{FormatVersion, cells})
	})
}

// ReadSites returns the sites of a run. Most runs have none.
func (r *Run) ReadSites() ([]CellSites, error) {
	path := filepath.Join(r.Source, SitesFile)
	if _, err := os.Stat(path); r.Manifest == nil || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	const maxBytes = 1 << 26 // many times that of the largest sweep
	text, err := textfile.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	var file sitesFile
	err = json.Unmarshal([]byte(text), &file)
	if err := checkVersion(path, file.FormatVersion); err != nil {
		return nil, err
	}
	if err == nil && file.FormatVersion < 1 {
		err = errors.New("it has no format_version")
	}
	for _, cell := range file.Cells {
		if slices.ContainsFunc(cell.Profiles(), func(name string) bool { return !filepath.IsLocal(name) }) {
			err = errors.New("it names a profile outside the run folder")
		}
	}
	if err != nil {
		return nil, textfile.Explain(path, err)
	}
	return file.Cells, nil
}
