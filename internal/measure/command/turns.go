package command

import "github.com/gcbench/gcbench/internal/measure/turns"

// WhyAlone says why the program cannot take turns, to follow "since", or returns "".
func (p *Program) WhyAlone() string {
	switch {
	case !turns.Supported:
		return turns.WhyUnsupported
	case len(p.Load) > 0:
		return "two copies of a server would listen on one port, and could take each other's load"
	}
	return ""
}
