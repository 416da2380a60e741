// Package gocpu is how far the Go runtime's accounts of its CPU time can be trusted.
//
// The runtime counts wall time on a P, not CPU time, so a busy host inflates
// its figures. Its classes are still comparable with each other: GC's share of
// them, times the CPU time that the OS reports, is the estimate. docs/method.md
// has the evidence. The package is linked into users' programs and the Go driver,
// so it imports only the standard library and keeps to the language of Go 1.22.
package gocpu

import "embed"

// Source lets the Go driver be rebuilt with another toolchain.
//
//go:embed *.go
var Source embed.FS

const (
	// MinCycles is the fewest collections that a cost can be read from. The error of a share passes 3 points below it.
	MinCycles = 5
	// MaxRatio bounds the ratio of the runtime's time to the OS's. Above it, threads were kept off their CPUs.
	MaxRatio = 1.1
	// MaxPauseShare is the part of GC CPU above which pauses may make it overstate: they are charged to every P, busy or not.
	MaxPauseShare = 0.1
	// Slack widens the range from the estimate to the raw figure, which then holds a sampler's share.
	Slack = 0.03
)

// Window is the runtime's time by class, between the ends of two cycles. Other is the application and the scavenger.
type Window struct{ DedicatedNs, IdleNs, AssistNs, PauseNs, OtherNs float64 }

// GCNs is the collector's part.
func (w Window) GCNs() float64 { return w.DedicatedNs + w.IdleNs + w.AssistNs + w.PauseNs }

// TotalNs is all the time for which Ps were in use.
func (w Window) TotalNs() float64 { return w.GCNs() + w.OtherNs }

// Range bounds GC's share of process CPU, from its estimate and from the runtime's raw GC time over that CPU.
func Range(estimated, raw float64) (low, high float64) {
	return max(0, min(estimated, raw)-Slack), min(1, max(estimated, raw)+Slack)
}
