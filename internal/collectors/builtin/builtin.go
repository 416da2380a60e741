// Package builtin registers gcbench's own collector models. Import it for that effect.
package builtin

import (
	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/collectors/golang"
	"github.com/gcbench/gcbench/internal/collectors/none"
	"github.com/gcbench/gcbench/internal/collectors/parallel"
	"github.com/gcbench/gcbench/internal/collectors/serial"
)

func init() {
	for _, d := range []collectors.Definition{
		serial.Definition, parallel.Definition, golang.Definition, none.Definition,
	} {
		collectors.Register(d)
	}
}
