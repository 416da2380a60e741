// Sweep runs a sweep twice from Go, writes both reports, and compares the runs: sweep FILE.
package main

import (
	"context"
	"flag"
	"log"
	"os"

	"github.com/gcbench/gcbench/reports"
	"github.com/gcbench/gcbench/results"
	"github.com/gcbench/gcbench/runner"
)

func main() {
	runner.Init() // a fork starts this executable again, and does not return from here
	flag.Parse()
	sweep, err := runner.Load(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := reports.Compare(measure(sweep, "runs/first"), measure(sweep, "runs/second"))
	if err == nil {
		err = verdict.WriteText(os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func measure(sweep runner.Sweep, dir string) *results.Run {
	run, err := runner.Run(context.Background(), sweep, dir)
	if err == nil {
		err = reports.Write(run, dir)
	}
	if err != nil {
		log.Fatal(err)
	}
	return run
}
