package workloads

import "time"

// Program is your own Go or Java program: a Command, or the benchmarks of the Go package GoTest.
// No command goes through a shell.
type Program struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Dir         string `json:"dir,omitempty"`
	// Env holds NAME=value items.
	Env     []string `json:"env,omitempty"`
	Prepare []string `json:"prepare,omitempty"`
	Cleanup []string `json:"cleanup,omitempty"`
	// LiveBytes and MinheapBytes are 0 where they are to be measured.
	LiveBytes    int64 `json:"live_bytes,omitempty"`
	MinheapBytes int64 `json:"minheap_bytes,omitempty"`

	Command        []string `json:"command,omitempty"`
	Build          []string `json:"build,omitempty"`
	Runtime        string   `json:"runtime,omitempty"`
	IterationStart string   `json:"iteration_start,omitempty"`
	IterationEnd   string   `json:"iteration_end,omitempty"`
	Ready          string   `json:"ready,omitempty"`
	Load           []string `json:"load,omitempty"`
	Latency        string   `json:"latency,omitempty"`
	LatencyUnit    string   `json:"latency_unit,omitempty"`
	Work           string   `json:"work,omitempty"`

	GoTest string `json:"gotest,omitempty"`
	Bench  string `json:"bench,omitempty"`
	BenchTime
}

// BenchTime is the length of a benchmark's iteration. Set one field.
type BenchTime struct {
	// Operations is b.N. If it is 0, a pilot finds one that takes about Duration.
	Operations int64         `json:"operations,omitempty"`
	Duration   time.Duration `json:"benchtime_ns,omitempty"`
}
