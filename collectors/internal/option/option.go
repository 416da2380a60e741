// Package option declares the kinds of option that several collectors have.
package option

import "github.com/gcbench/gcbench/collectors"

// Switch returns an option that is on by default.
func Switch(name, help string) collectors.Option {
	return collectors.Option{Name: name, Unit: collectors.Switch, Default: 1, Help: help}
}

// Share returns an option from 0 to 1.
func Share(name string, byDefault float64, help string) collectors.Option {
	return collectors.Option{Name: name, Unit: collectors.Number, Default: byDefault, Max: 1, Help: help}
}

// Threads returns an option for a number of threads, which the collector chooses by default.
func Threads(name, help string) collectors.Option {
	return collectors.Option{Name: name, Unit: collectors.Count, Min: 1, Max: 1024, Help: help}
}
