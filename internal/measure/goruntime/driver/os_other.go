//go:build !linux

package driver

import "time"

func allowedCPUs() string { return "" }

// rssMeter knows nothing here: only Linux can reset the peak for each iteration.
type rssMeter struct{}

func openRSSMeter() rssMeter       { return rssMeter{} }
func (*rssMeter) reset()           {}
func (*rssMeter) peakBytes() int64 { return -1 }

type alarm struct{}

func newAlarm() (alarm, error) { return alarm{}, nil }
func (*alarm) sleep(ns int64)  { time.Sleep(time.Duration(ns)) }

const hasThreadClock = false

func threadCPUNs() int64 { return 0 }

// Only the sampler needs these, and there is none here.
func monotonicNs() int64 { return 0 }
func systemCPUNs() int64 { return 0 }
