package record

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"time"
)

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
	err := WriteFile(filepath.Join(dir, JournalFile), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		for _, fork := range r.Forks {
			if err := encoder.Encode(fork); err != nil {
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
