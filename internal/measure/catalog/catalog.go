// Package catalog lists every kind of collector, so that the runner need know none.
package catalog

import (
	"os"
	"slices"

	_ "github.com/gcbench/gcbench/collectors/builtin" // registers the models
	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/goruntime"
	"github.com/gcbench/gcbench/internal/measure/goruntime/driver"
	"github.com/gcbench/gcbench/internal/measure/jvm"
	"github.com/gcbench/gcbench/internal/measure/keeper"
	"github.com/gcbench/gcbench/internal/measure/modelled"
	"github.com/gcbench/gcbench/internal/measure/target"
)

// Kinds lists the collectors that a sweep can name.
func Kinds() []target.Kind {
	return slices.Concat([]target.Kind{goruntime.Kind}, jvm.Kinds(), modelled.Kinds())
}

// ServeIfFork does a fork's work and exits, if this process was started as one.
func ServeIfFork() {
	switch os.Getenv(child.RoleVariable) {
	case goruntime.Role:
		driver.Main()
	case modelled.Role:
		modelled.Main()
	case keeper.Role:
		keeper.Main()
	case child.BusyRole:
		child.BusyMain()
	}
}
