// Dacapo makes the twelve workloads after DaCapo's benchmarks from that project's published
// statistics, and holds them and the model against those. Run it from the repository's root.
//
//	go run ./scripts/dacapo -from FOLDER make [BENCHMARK...]     writes workloads/NAME-like.yaml
//	go run ./scripts/dacapo -from FOLDER check [BENCHMARK...]    measures them on a JVM with one CPU
//	go run ./scripts/dacapo -from FOLDER predict [BENCHMARK...]  sets the model's wall times beside the published ones
//
// docs/dacapo.md says what the folder holds.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/gcbench/gcbench/runner"
)

type options struct {
	from, out string
	// whole says that no benchmark was picked, so that the results may replace those in the manual.
	whole bool
}

func main() {
	runner.Init()
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.from, "from", "", "the `folder` of DaCapo's statistics")
	flag.StringVar(&o.out, "out", filepath.Join("runs", "dacapo-"+time.Now().Format("20060102-150405")), "keep the run in this `folder`")
	flag.Parse()
	step := map[string]func(options, context.Context, []*benchmark) error{"make": options.makeWorkloads, "check": options.check, "predict": options.predict}[flag.Arg(0)]
	if step == nil || o.from == "" {
		fmt.Fprintln(os.Stderr, "usage: go run ./scripts/dacapo -from FOLDER [-out FOLDER] make|check|predict [BENCHMARK...]")
		os.Exit(2)
	}
	o.whole = flag.NArg() == 1
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	benchmarks, err := readBenchmarks(o.from, flag.Args()[1:])
	if err == nil {
		err = step(o, ctx, benchmarks)
	}
	stop()
	if err != nil {
		log.Fatal("dacapo: ", err)
	}
}
