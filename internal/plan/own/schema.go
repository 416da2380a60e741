package own

import (
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/workloads"
)

// Schema describes what Decode takes, and holds any other value to otherwise.
func Schema(otherwise *schema.Schema) *schema.Schema {
	variable := schema.Matching("[^=]+")
	variable.Not = schema.Choice(sweptVariables...)
	shared := schema.Fields{
		"name":        schema.Name(yamldoc.MaxNameRunes).Doc("What tables and plots call the program."),
		"description": schema.Text().Doc("A line about it."),
		"dir":         schema.Text().Doc("Where commands run, and where their relative paths and gotest start. Default: this file's folder."),
		"env":         schema.Table(variable, schema.Text()).Doc("Variables, added to yours. GOGC and GOMEMLIMIT are the sweep's to set."),
		"prepare":     argumentsSchema().Doc("A command that runs before each fork, untimed."),
		"cleanup":     argumentsSchema().Doc("A command that runs after each fork, untimed."),
		"live":        schema.Bytes(units.KiB, workloads.MaxHeapBytes).Doc("What 1x is. By default a pilot measures it."),
		"minheap":     schema.Bytes(units.MiB, workloads.MaxHeapBytes).Doc("What 1x is under heap_basis: minheap."),
	}
	return &schema.Schema{
		If: schema.Has("command"), Then: commandSchema(shared),
		Else: &schema.Schema{If: schema.Has("gotest"), Then: goTestSchema(shared), Else: otherwise},
	}
}

func argumentsSchema() *schema.Schema {
	word := schema.Text()
	word.Not = schema.Choice(shellWords...)
	return schema.List(word, maxArguments)
}

func commandSchema(shared schema.Fields) *schema.Schema {
	s := schema.Object(slices.Concat(sharedKeys, commandKeys), shared.With(schema.Fields{
		"command":         argumentsSchema().Doc("A Go or Java program and its arguments, as a list. No shell reads it."),
		"build":           argumentsSchema().Doc("A command that runs once before all else, untimed, such as [go, build, -o, app, .]."),
		"runtime":         schema.Choice(runtimeWords...).Doc("The program's runtime, where that does not show."),
		"iteration_start": schema.Filled().Doc("A regular expression for the line of output that starts an iteration."),
		"iteration_end":   schema.Filled().Doc("A regular expression for the line of output that ends an iteration."),
		"ready":           schema.Filled().Doc("How a server shows that it is up: a URL, a host:port, or a regular expression for a line of its output."),
		"load":            argumentsSchema().Doc("A command that sends the server a fixed amount of work, once for each iteration."),
		"latency":         schema.Filled().Doc("A regular expression whose first group is a time in the load's output."),
		"latency_unit":    schema.Choice(latencyUnits...).Doc("The unit of that time, if it is a bare number."),
	}), "name")
	s.Dependencies = map[string][]string{}
	for _, need := range needs {
		s.Dependencies[need.key] = []string{need.other}
	}
	s.Not = &schema.Schema{Required: []string{"iteration_end", "load"}}
	return s
}

func goTestSchema(shared schema.Fields) *schema.Schema {
	folder := schema.Filled()
	folder.Not = schema.AnyOf(schema.Matching(`-.*|.*\.\.\..*|.*\.go`), schema.Negative())
	return schema.Object(slices.Concat(sharedKeys, goTestKeys), shared.With(schema.Fields{
		"gotest": folder.Doc("One Go package with benchmarks: its folder, or its import path."),
		"bench":  schema.Filled().Doc("A pattern, as for go test -bench. Default: all."),
		"benchtime": schema.AnyOf(schema.Duration(time.Millisecond, time.Hour), schema.Matching("[0-9][0-9_]*x")).
			Doc("About how long an iteration takes, or a b.N such as 1000x. Default: 500ms."),
	}), "name")
}
