package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/results"
	"github.com/gcbench/gcbench/runner"
)

func runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run SWEEP",
		Short: "Run a sweep and write its reports",
		Long: `Run a sweep, given as a file or as the name of a ready one, and write its reports.

Each fork is stored as it ends. Ctrl-C leaves a report of the forks so far, and
--resume runs the rest. A cell that runs out of memory is a result, not a failure.

With --against, benchmarks and commands that have a build step are built at that
commit too, and both sides run in each round. It exits 1 if the work tree is worse.`,
		Example: `  gcbench run configs/sweep.yaml
  gcbench run quick --out runs/first
  gcbench run quick --out runs/first --resume
  gcbench run sweep --shard 1/2 --out shards/1
  gcbench run bench.yaml --against origin/main`,
		Args: oneArgument("a sweep file, or the name of a ready sweep"),
		RunE: func(cmd *cobra.Command, args []string) error { return runSweep(cmd, args[0], flags) },
	}
	cmd.Flags().StringVar(&flags.out, "out", "", "the run folder `DIR` (default runs/<name>-<time>)")
	cmd.Flags().BoolVar(&flags.resume, "resume", false, "complete the run in --out, or this sweep's latest under runs")
	cmd.Flags().StringVar(&flags.shard, "shard", "", "run only part `I/N` of the sweep, counted from 1, for merge to join")
	flags.against.add(cmd)
	return cmd
}

type runFlags struct {
	out, shard string
	resume     bool
	against    againstFlags
}

func runSweep(cmd *cobra.Command, sweep string, flags runFlags) error {
	p, err := plan.Load(sweep, catalog.Kinds(), host.Probe())
	if err != nil {
		return err
	}
	defer p.Close()
	if err := flags.against.apply(cmd, p); err != nil {
		return err
	}
	if cmd.Flags().Changed("shard") {
		part, err := plan.ParseShard(flags.shard)
		if err != nil {
			return fault.Inputf("--shard: %w", err)
		}
		p.Keep(part)
	}
	// A closed pipe, as after "| head", must not end a run that has hours in it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	progress := newProgress(cmd.ErrOrStderr())
	p.Note = progress.Note
	r := &runner.Runner{Plan: p, Observer: progress, Version: version()}
	folder, err := r.Open(cmd.Context(), flags.out, flags.resume, time.Now())
	if err != nil {
		return err
	}
	defer folder.Close()
	for _, warning := range p.Warnings {
		progress.Note("warning: " + warning)
	}
	progress.Note("writing to " + folder.Dir)
	runErr := r.Run(cmd.Context(), folder)
	progress.finish()

	// Whatever stopped the run, the forks so far are worth a report.
	run, err := record.OpenFolder(folder.Dir)
	if err == nil {
		err = publish(cmd, (*results.Run)(record.NewHandle(run)), folder.Dir)
	}
	again := fmt.Sprintf("gcbench run %s --out %s --resume", escape.Shell(sweep), escape.Shell(folder.Dir))
	if p.Shard.Count > 0 {
		again += " --shard " + p.Shard.String()
	}
	again += flags.against.again(cmd, p)
	switch {
	case errors.Is(runErr, context.Canceled):
		return interrupted{"the forks so far are kept; to go on: " + again}
	case runErr != nil || err != nil:
		return fmt.Errorf("%w\nThe forks so far are kept. Mend the cause, then: %s", cmp.Or(runErr, err), again)
	case len(run.Forks) > 0 && !slices.ContainsFunc(run.Forks, func(f *record.Fork) bool { return f.Status != record.Crashed }):
		return errors.New("every fork crashed; the report has their messages")
	case p.Against != nil && slices.ContainsFunc(p.Cells, func(c *plan.Cell) bool { return c.Forks > 0 && c.Side() == record.BaseSide }):
		return flags.against.gate(cmd, (*results.Run)(record.NewHandle(run)))
	}
	return nil
}

// interrupted is the end of a command that the user stopped, with what they can do next.
type interrupted struct{ advice string }

func (e interrupted) Error() string { return "interrupted; " + e.advice }
func (interrupted) Unwrap() error   { return context.Canceled }
