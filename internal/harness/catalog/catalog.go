// Package catalog lists every kind of collector, so that the runner need know none.
package catalog

import (
	"os"
	"slices"

	_ "github.com/gcbench/gcbench/internal/collectors/builtin" // registers the models
	"github.com/gcbench/gcbench/internal/harness/child"
	"github.com/gcbench/gcbench/internal/harness/goruntime"
	"github.com/gcbench/gcbench/internal/harness/goruntime/driver"
	"github.com/gcbench/gcbench/internal/harness/jvm"
	"github.com/gcbench/gcbench/internal/harness/keeper"
	"github.com/gcbench/gcbench/internal/harness/model"
	"github.com/gcbench/gcbench/internal/harness/target"
)

// Kinds lists the collectors that a sweep can name.
func Kinds() []target.Kind {
	return slices.Concat([]target.Kind{goruntime.Kind}, jvm.Kinds(), model.Kinds())
}

// ServeIfFork does a fork's work and exits, if this process was started as one.
func ServeIfFork() {
	switch os.Getenv(child.RoleVariable) {
	case goruntime.Role:
		driver.Main()
	case model.Role:
		model.Main()
	case keeper.Role:
		keeper.Main()
	case child.BusyRole:
		child.BusyMain()
	}
}
