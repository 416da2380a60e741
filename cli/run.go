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

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/record"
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

func runSweep(cmd *cobra.Command, name string, flags runFlags) error {
	sweep, err := runner.Load(name)
	if err != nil {
		return err
	}
	options, err := flags.against.runOptions(cmd)
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("shard") {
		options = append(options, runner.Shard(flags.shard))
	}
	if flags.resume {
		options = append(options, runner.Resume())
	}
	// A closed pipe, as after "| head", must not end a run that has hours in it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	progress := newProgress(cmd.ErrOrStderr())
	run, runErr := runner.Run(cmd.Context(), sweep, flags.out, append(options, runner.OnNote(progress.Note), runner.OnProgress(progress.show))...)
	progress.finish()
	if run == nil {
		return runErr
	}

	// Whatever stopped the run, the forks so far are worth a report.
	stored := record.Unwrap((*record.Handle)(run))
	err = cmp.Or(runErr, publish(cmd, run, stored.Source))
	again := fmt.Sprintf("gcbench run %s --out %s --resume", escape.Shell(name), escape.Shell(stored.Source))
	if shard := stored.Manifest.Shard; shard.Count > 0 {
		again += " --shard " + shard.String()
	}
	again += flags.against.again(cmd, stored.Manifest.Against)
	switch {
	case errors.Is(err, context.Canceled):
		return interrupted{"the forks so far are kept; to go on: " + again}
	case err != nil:
		return fmt.Errorf("%w\nThe forks so far are kept. Mend the cause, then: %s", err, again)
	case len(stored.Forks) > 0 && !slices.ContainsFunc(stored.Forks, func(f *record.Fork) bool { return f.Status != record.Crashed }):
		return errors.New("every fork crashed; the report has their messages")
	case slices.ContainsFunc(stored.Forks, func(f *record.Fork) bool { return f.Side() == record.BaseSide }):
		return flags.against.gate(cmd, run)
	}
	return nil
}

// interrupted is the end of a command that the user stopped, with what they can do next.
type interrupted struct{ advice string }

func (e interrupted) Error() string { return "interrupted; " + e.advice }
func (interrupted) Unwrap() error   { return context.Canceled }
