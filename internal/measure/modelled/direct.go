package modelled

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/simulation"
)

func definitionOf(name string) (collectors.Definition, bool) {
	registered := collectors.Registered()
	i := slices.IndexFunc(registered, func(d collectors.Definition) bool { return d.Name == name })
	if i < 0 {
		return collectors.Definition{}, false
	}
	return registered[i], true
}

// Simulate runs a fork in this process, for the tools that try many, and returns its measured iterations.
func Simulate(ctx context.Context, job *simulation.Job, schedule target.Schedule) (reports []simulation.Report, err error) {
	definition, found := definitionOf(job.Collector)
	if !found {
		return nil, fmt.Errorf("model/%s is not registered", job.Collector)
	}
	machine, err := definition.Simulate(job)
	if err != nil {
		return nil, err
	}
	defer machine.Close()
	for i := range schedule.Warmup + schedule.Measured {
		measured := i >= schedule.Warmup
		report, err := machine.Iterate(i, measured)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		if measured {
			reports = append(reports, report)
		}
	}
	return reports, nil
}
