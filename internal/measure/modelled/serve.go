package modelled

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/gcbench/gcbench/internal/measure/wire"
	"github.com/gcbench/gcbench/internal/model/simulation"
)

// Role is what gcbench's executable is told to be when it is a model's fork.
const Role = "model"

type ready struct{}

// Main is the whole life of a model's process.
func Main() { wire.Exit(serve()) }

func serve() error {
	var job simulation.Job
	conn, err := wire.Open(&job)
	if err != nil {
		return err
	}
	out := json.NewEncoder(conn.Out)
	type message = wire.Message[ready, simulation.Report]
	fail := func(err error) error {
		return out.Encode(message{Failure: &wire.Failure{OutOfMemory: errors.Is(err, simulation.ErrOutOfMemory), Reason: err.Error()}})
	}

	definition, found := definitionOf(job.Collector)
	if !found {
		return fmt.Errorf("the collector %s is not registered in the fork; register it before cli.Main, whatever the arguments", job.Collector)
	}
	machine, err := definition.Simulate(&job)
	if err != nil {
		return fail(err)
	}
	err = out.Encode(message{Ready: &ready{}})
	for iteration := 0; err == nil; iteration++ {
		step := conn.Next()
		if step == wire.End {
			break
		}
		report, failure := machine.Iterate(iteration, step == wire.Measure)
		if failure != nil {
			return fail(failure)
		}
		err = out.Encode(message{Iteration: &report})
	}
	return err
}
