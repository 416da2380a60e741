package target

import (
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/record"
)

// WarnIfNotPinned warns if the fork reported other CPUs than it was given.
func WarnIfNotPinned(o *record.Outcome, fork Fork) {
	if want := host.FormatCPUs(fork.Pin); o.AllowedCPUs != "" && o.AllowedCPUs != want {
		o.Warn(warn.NotPinned(o.AllowedCPUs, want))
	}
}
