// Package builtin registers gcbench's own collector models. Import it for that effect.
package builtin

import (
	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/collectors/cms"
	"github.com/gcbench/gcbench/internal/collectors/g1"
	"github.com/gcbench/gcbench/internal/collectors/golang"
	"github.com/gcbench/gcbench/internal/collectors/manual"
	"github.com/gcbench/gcbench/internal/collectors/none"
	"github.com/gcbench/gcbench/internal/collectors/parallel"
	"github.com/gcbench/gcbench/internal/collectors/refcount"
	"github.com/gcbench/gcbench/internal/collectors/serial"
	"github.com/gcbench/gcbench/internal/collectors/shenandoah"
	"github.com/gcbench/gcbench/internal/collectors/zgc"
)

func init() {
	for _, d := range []collectors.Definition{
		serial.Definition, parallel.Definition, cms.Definition, g1.Definition, zgc.Definition, shenandoah.Definition,
		golang.Definition, refcount.Definition, manual.Definition, none.Definition,
	} {
		collectors.Register(d)
	}
}
