// Package workloads is the format of what gcbench runs: a [Workload] that describes a program by its
// allocation, or a [Program] of your own. Each field is a key of docs/workloads.md or
// docs/programs.md, and has the same limits. A field that is left at zero takes that key's default.
package workloads

import (
	"embed"
	"time"
)

// Files holds the built-in workloads, as NAME.yaml.
//
//go:embed *.yaml
var Files embed.FS

// Source is an item of a sweep's workloads: a [Named], a [Workload] or a [Program].
type Source interface{ isSource() }

// Named is the name of a built-in workload, or the path of a workload file.
type Named string

func (Named) isSource()    {}
func (Workload) isSource() {}
func (Program) isSource()  {}

// Workload is a seeded program that runs alike on Go, on a JVM and in the model.
type Workload struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Requests    int    `json:"requests"`
	// Threads is 0 for one thread on each CPU.
	Threads       int      `json:"threads,omitempty"`
	ComputeRounds int      `json:"compute,omitempty"`
	RatePerSecond float64  `json:"rate_per_s,omitempty"`
	Unpolled      Unpolled `json:"unpolled,omitzero"`
	MinheapBytes  int64    `json:"minheap_bytes,omitempty"`
	Objects       []Group  `json:"objects,omitempty"`
	Pools         []Pool   `json:"pools,omitempty"`
	Loop          *Loop    `json:"loop,omitempty"`
	// CollectEvery is 0 if no cycles are forced.
	CollectEvery time.Duration `json:"collect_every_ns,omitempty"`

	// PoissonArrivals is "arrivals: poisson".
	PoissonArrivals bool `json:"poisson_arrivals,omitempty"`
	// SerialShare is the part of each request's compute that runs under one lock.
	SerialShare float64       `json:"serial,omitempty"`
	Wait        time.Duration `json:"wait_ns,omitempty"`
	// Kinds take the place of ComputeRounds, Wait and Objects.
	Kinds  []Kind  `json:"kinds,omitempty"`
	Phases []Phase `json:"phases,omitempty"`
	// CompiledMethods is the size of the JVM's code cache for the program that the workload stands for.
	CompiledMethods int `json:"compiled_methods,omitempty"`
}

// Kind is one sort of request in a mix.
type Kind struct {
	Name string `json:"name"`
	// Weight is nil for 1. A kind of weight 0 comes only in the phases that give it another.
	Weight        *float64      `json:"weight,omitempty"`
	ComputeRounds int           `json:"compute,omitempty"`
	Wait          time.Duration `json:"wait_ns,omitempty"`
	Objects       []Group       `json:"objects,omitempty"`
}

// Phase is a part of an iteration, which all threads end before the next begins.
type Phase struct {
	Name string `json:"name"`
	// Share is its part of the requests.
	Share float64 `json:"share"`
	// Weights replace those of the kinds that they name.
	Weights map[string]float64 `json:"weights,omitempty"`
	// Restart begins the phase as a new process would: every object with a lifetime is dropped and collected.
	Restart bool `json:"restart,omitempty"`
}

// Lifetime is how long a share of an item's objects live. With neither Bytes nor Requests, they are temporaries.
type Lifetime struct {
	// Bytes is what the whole workload allocates, nominally, before they are dropped.
	Bytes int64 `json:"bytes,omitempty"`
	// Requests is how many their thread serves instead, counting their own. So more threads keep more live.
	Requests int     `json:"requests,omitempty"`
	Share    float64 `json:"share"`
}

// Unpolled is a loop with no safepoint poll, which one request in Every runs.
type Unpolled struct {
	Rounds int `json:"rounds,omitempty"`
	Every  int `json:"every,omitempty"`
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
	// Shape is flat, list, tree or cycle.
	Shape string `json:"shape"`
}

// Group is one item of what each request allocates.
type Group struct {
	Name string `json:"name,omitempty"`
	Objects
	// Fraction is the part of the count that is under 1.
	Fraction float64 `json:"fraction,omitempty"`
	// Temporary is the share that dies at once.
	Temporary float64 `json:"temporary"`
	// Lifetimes are those of the rest. With none, they live until the request ends.
	Lifetimes []Lifetime `json:"lifetimes,omitempty"`
}

// Pool is data that outlives a request. Replace, Loads and Stores count what each request does to it.
type Pool struct {
	Name      string  `json:"name"`
	SizeBytes int64   `json:"size_bytes"`
	Entry     Objects `json:"entry"`
	Replace   float64 `json:"replace"`
	// Evict is fifo, random, zipf or never.
	Evict  string `json:"evict"`
	Loads  int    `json:"loads"`
	Stores Stores `json:"stores"`
}

// Stores counts the stores into a pool, by kind.
type Stores struct {
	Young     int `json:"young,omitempty"`
	Old       int `json:"old,omitempty"`
	Clear     int `json:"clear,omitempty"`
	Primitive int `json:"primitive,omitempty"`
	Swap      int `json:"swap,omitempty"`
}

// Loop is one operation that each request repeats, to price its barrier.
type Loop struct {
	Operation string `json:"operation"`
	Count     int    `json:"count"`
	Slots     int    `json:"slots"`
}
