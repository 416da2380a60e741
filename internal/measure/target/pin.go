package target

import (
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/record"
)

// WarnIfNotPinned warns if the fork reported other CPUs than it was given.
func WarnIfNotPinned(o *record.Outcome, fork Fork) {
	if want := host.FormatCPUs(fork.Pin); o.AllowedCPUs != "" && o.AllowedCPUs != want {
		o.Warnf("not_pinned", "the fork ran on CPUs %s, not %s; something else sets its affinity, such as a cpuset", o.AllowedCPUs, want)
	}
}
