// Package builtin registers gcbench's own collector models. Import it for that effect.
package builtin

import (
	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/cms"
	"github.com/gcbench/gcbench/collectors/internal/g1"
	"github.com/gcbench/gcbench/collectors/internal/golang"
	"github.com/gcbench/gcbench/collectors/internal/manual"
	"github.com/gcbench/gcbench/collectors/internal/none"
	"github.com/gcbench/gcbench/collectors/internal/parallel"
	"github.com/gcbench/gcbench/collectors/internal/refcount"
	"github.com/gcbench/gcbench/collectors/internal/serial"
	"github.com/gcbench/gcbench/collectors/internal/shenandoah"
	"github.com/gcbench/gcbench/collectors/internal/zgc"
)

func init() {
	for _, d := range []collectors.Definition{
		serial.Definition, parallel.Definition, cms.Definition, g1.Definition, zgc.Definition, shenandoah.Definition,
		golang.Definition, refcount.Definition, manual.Definition, none.Definition,
	} {
		collectors.Register(d)
	}
}
