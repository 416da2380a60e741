package collectors

import "time"

// Unit is how an option is written in a sweep.
type Unit uint8

// The units.
const (
	Count   Unit = iota // a whole number
	Number              // such as 0.45 or 45%
	Bytes               // such as 2MiB
	Seconds             // such as 200ms
	Switch              // true or false, held as 1 or 0
)

// Option is a setting of a collector. gcbench refuses a value outside Min to
// Max before anything runs. A Default outside them stands for "automatic".
type Option struct {
	// Name is the key in a sweep, in lower case with underscores.
	Name              string
	Help              string
	Unit              Unit
	Default, Min, Max float64
}

// BarrierOption switches off the barrier that keeps a collector correct. Where one
// lists it, the conformance suite uses it to see that the checker would notice.
var BarrierOption = Option{
	Name: "barrier", Unit: Switch, Default: 1,
	Help: "false drops the barrier, and the collector then loses objects",
}

// Float returns the option's value on a machine.
func (o Option) Float(m *Machine) float64 {
	if value, set := m.job.Options[o.Name]; set {
		return value
	}
	return o.Default
}

// Int returns a Count or Bytes option's value.
func (o Option) Int(m *Machine) int { return int(o.Float(m)) }

// Bool returns a Switch option's value.
func (o Option) Bool(m *Machine) bool { return o.Float(m) != 0 }

// Duration returns a Seconds option's value.
func (o Option) Duration(m *Machine) time.Duration {
	return time.Duration(o.Float(m) * float64(time.Second))
}
