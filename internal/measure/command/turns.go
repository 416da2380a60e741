package command

import (
	"slices"

	"github.com/gcbench/gcbench/internal/measure/jvmfacts"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/measure/turns"
)

// WhyAlone says why the program cannot take turns under those settings, to follow "since", or returns "".
func (p *Program) WhyAlone(settings target.Settings) string {
	switch {
	case !turns.Supported:
		return turns.WhyUnsupported
	case len(p.Load) > 0:
		return "two copies of a server would listen on one port, and could take each other's load"
	case p.Runtime == JVM && slices.ContainsFunc(p.chosenCollectors(settings), jvmfacts.PacedByClock):
		return turns.WhyPacedByClock
	}
	return ""
}
