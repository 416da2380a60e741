// Turns measures what taking turns does to the ratio of two cells, for docs/turns.md. It runs the
// cells of a sweep two by two: one after the other, at once, and in turns of several lengths.
//
//	go run ./scripts/turns -pairs 12 -forms alone,once,5ms,20ms scripts/turns/collectors.yaml
package main

import (
	"context"
	"flag"
	"log"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
	"github.com/gcbench/gcbench/runner"
)

func main() {
	runner.Init()
	pairs := flag.Int("pairs", 12, "the pairs of forks for each form")
	forms := flag.String("forms", "alone,once,2ms,5ms,10ms,20ms,50ms", "alone, once, or the length of a turn")
	flag.Parse()
	if err := run(context.Background(), flag.Arg(0), *pairs, strings.Split(*forms, ",")); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, path string, pairs int, forms []string) error {
	sweep, err := runner.Load(path)
	if err != nil {
		return err
	}
	e := &executor.Executor{Machine: host.Probe(), Task: "trying turns"}
	p, err := plan.New(sweep, catalog.Kinds(), e.Machine)
	if err != nil {
		return err
	}
	defer p.Close()
	if err := p.Prepare(ctx, e.Notef); err != nil {
		return err
	}
	if err := p.Size(ctx, e); err != nil {
		return err
	}
	out := table.NewPrinter(os.Stdout)
	out.Row("cells", "form", "SD of a pair", "CPU ratio", "GC CPU ratio", "CPU of the first", "its cycles")
	for cells := range slices.Chunk(p.Cells[:len(p.Cells)/2*2], 2) {
		byForm := map[string][]summary.Pair{}
		// The forms alternate, so that all meet the same drift of the host.
		for round := range pairs {
			for _, form := range forms {
				pair, err := runPair(ctx, e, form, []executor.Job{p.Job(cells[0], round, ""), p.Job(cells[1], round, "")})
				if err != nil {
					return err
				}
				byForm[form] = append(byForm[form], pair)
			}
		}
		for _, form := range forms {
			out.Row(append([]string{cells[1].String(), form}, figures(byForm[form])...)...)
		}
	}
	return out.Flush()
}

func runPair(ctx context.Context, e *executor.Executor, form string, jobs []executor.Job) (_ summary.Pair, err error) {
	forks := make([]*record.Fork, len(jobs))
	switch form {
	case "alone":
		for i, job := range jobs {
			if forks[i], err = e.Run(ctx, job.Cell, job.Target, job.Fork); err != nil {
				break
			}
		}
	case "once":
		var group errgroup.Group
		for i, job := range jobs {
			forks[i] = new(record.Fork)
			group.Go(func() (err error) {
				forks[i].Outcome, err = job.Target.Run(ctx, job.Fork)
				return err
			})
		}
		err = group.Wait()
	default:
		if e.TurnLength, err = time.ParseDuration(form); err == nil {
			forks, err = e.RunInTurns(ctx, form, jobs)
		}
	}
	if err != nil {
		return summary.Pair{}, err
	}
	return summary.Pair{Base: forks[0], New: forks[1]}, nil
}

func figures(pairs []summary.Pair) []string {
	base, now := &summary.Cell{}, &summary.Cell{}
	for round, p := range pairs {
		p.Base.Fork, p.New.Fork = round, round
		base.Forks, now.Forks = append(base.Forks, p.Base), append(now.Forks, p.New)
	}
	cpu, _ := summary.LogRatio(base, now, record.ProcessCPU)
	gcCPU, _ := summary.LogRatio(base, now, record.GCCPU)
	ratio := func(logs stats.Estimate) string { return table.Format(logs.Interval().Map(math.Exp), table.PlusMinus) }
	mean := func(m record.Metric) float64 { return stats.MeanOf(summary.ForkValues(base.Forks, m)).Value }
	deviation := math.Sqrt(cpu.Variance * float64(len(pairs)))
	return []string{units.Percent(deviation), ratio(cpu), ratio(gcCPU), units.Seconds(mean(record.ProcessCPU)), units.Short(mean(record.GCCycles))}
}
