package calibration

import (
	"fmt"

	"github.com/gcbench/gcbench/internal/record"
)

// Mismatches warns of a fit from another host, or from another release of its
// twin than the one that is here. That runtime is "" if it is unknown.
func (f *File) Mismatches(fit *Fit, host record.Host, runtime string) (warnings []string) {
	const fix = "for this one's, run 'gcbench calibrate' and name its file with calibration:"
	if h := f.Host; h.OS != host.OS || h.Arch != host.Arch || h.CPUModel != host.CPUModel || h.CPUs != host.CPUs {
		warnings = append(warnings, fmt.Sprintf("the calibration %s is from another host (%s), so modelled seconds are that host's; %s", f.Name, h, fix))
	}
	if runtime != "" && runtime != fit.Runtime {
		warnings = append(warnings, fmt.Sprintf("the calibration %s fitted model/%s to %s, and the runtime here is %s; %s", f.Name, fit.Model, fit.Runtime, runtime, fix))
	}
	return warnings
}
