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

	"github.com/gcbench/gcbench/internal/escape"
	"github.com/gcbench/gcbench/internal/fault"
	"github.com/gcbench/gcbench/internal/harness/catalog"
	"github.com/gcbench/gcbench/internal/harness/host"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/runner"
	"github.com/gcbench/gcbench/internal/runner/plan"
)

func runCommand() *cobra.Command {
	var out, shard string
	var resume bool
	cmd := &cobra.Command{
		Use:   "run SWEEP",
		Short: "Run a sweep and write its reports",
		Long: `Run a sweep, given as a file or as the name of a ready one, and write its reports.

Each fork is stored as it ends. Ctrl-C leaves a report of the forks so far, and
--resume runs the rest. A cell that runs out of memory is a result, not a failure.`,
		Example: `  gcbench run configs/sweep.yaml
  gcbench run quick --out runs/first
  gcbench run quick --out runs/first --resume
  gcbench run sweep --shard 1/2 --out shards/1`,
		Args: oneArgument("a sweep file, or the name of a ready sweep"),
		RunE: func(cmd *cobra.Command, args []string) error { return runSweep(cmd, args[0], out, shard, resume) },
	}
	cmd.Flags().StringVar(&out, "out", "", "the run folder `DIR` (default runs/<name>-<time>)")
	cmd.Flags().BoolVar(&resume, "resume", false, "complete the run in --out, or this sweep's latest under runs")
	cmd.Flags().StringVar(&shard, "shard", "", "run only part `I/N` of the sweep, counted from 1, for merge to join")
	return cmd
}

func runSweep(cmd *cobra.Command, sweep, out, shard string, resume bool) error {
	p, err := plan.Load(sweep, catalog.Kinds(), host.Probe())
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("shard") {
		part, err := plan.ParseShard(shard)
		if err != nil {
			return fault.Inputf("--shard: %w", err)
		}
		p.Keep(part)
	}
	// A closed pipe, as after "| head", must not end a run that has hours in it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	progress := newProgress(cmd.ErrOrStderr())
	r := &runner.Runner{Plan: p, Observer: progress, Version: version()}
	folder, err := r.Open(cmd.Context(), out, resume, time.Now())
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
		err = publish(cmd, run, folder.Dir)
	}
	again := fmt.Sprintf("gcbench run %s --out %s --resume", escape.Shell(sweep), escape.Shell(folder.Dir))
	if p.Shard.Count > 0 {
		again += " --shard " + p.Shard.String()
	}
	switch {
	case errors.Is(runErr, context.Canceled):
		return interrupted{"the forks so far are kept; to go on: " + again}
	case runErr != nil || err != nil:
		return fmt.Errorf("%w\nThe forks so far are kept. Mend the cause, then: %s", cmp.Or(runErr, err), again)
	case len(run.Forks) > 0 && !slices.ContainsFunc(run.Forks, func(f *record.Fork) bool { return f.Status != record.Crashed }):
		return errors.New("every fork crashed; the report has their messages")
	}
	return nil
}

// interrupted is the end of a command that the user stopped, with what they can do next.
type interrupted struct{ advice string }

func (e interrupted) Error() string { return "interrupted; " + e.advice }
func (interrupted) Unwrap() error   { return context.Canceled }
