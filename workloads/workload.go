// Package workloads reads and checks the workload format, and compiles it to a
// program. It knows nothing of collectors or of measurement.
package workloads

import (
	"github.com/gcbench/gcbench/internal/model/program"
)

// Workload is a checked workload file, with its defaults filled in.
type Workload struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Requests    int    `json:"requests"`
	// Threads is 0 for one thread on each CPU.
	Threads       int              `json:"threads,omitempty"`
	ComputeRounds int              `json:"compute,omitempty"`
	RatePerSecond float64          `json:"rate_per_s,omitempty"`
	Unpolled      program.Unpolled `json:"unpolled,omitzero"`
	MinheapBytes  int64            `json:"minheap_bytes,omitempty"`
	Objects       []Group          `json:"objects,omitempty"`
	Pools         []Pool           `json:"pools,omitempty"`
	Loop          *Loop            `json:"loop,omitempty"`
	// CollectEveryNs is 0 if no cycles are forced.
	CollectEveryNs int64 `json:"collect_every_ns,omitempty"`
}

// Size is a nominal object size and its share of the objects.
type Size struct {
	Bytes int     `json:"bytes"`
	Share float64 `json:"share"`
}

// Objects is a number of objects and how they point at each other.
type Objects struct {
	Count int    `json:"count"`
	Sizes []Size `json:"sizes"`
	Refs  int    `json:"refs"`
	Shape string `json:"shape"`
}

// Group is one item of what each request allocates.
type Group struct {
	Name string `json:"name,omitempty"`
	Objects
	Temporary float64 `json:"temporary"`
}

// Pool is data that outlives a request.
type Pool struct {
	Name      string         `json:"name"`
	SizeBytes int64          `json:"size_bytes"`
	Entry     Objects        `json:"entry"`
	Replace   float64        `json:"replace"`
	Evict     string         `json:"evict"`
	Loads     int            `json:"loads"`
	Stores    program.Stores `json:"stores"`
}

// The words of the format, in the order of the program's constants.
var (
	shapeWords = []string{program.Flat: "flat", program.List: "list", program.Tree: "tree", program.Cycle: "cycle"}
	evictWords = []string{program.FIFO: "fifo", program.Random: "random", program.Zipf: "zipf", program.Never: "never"}
)
