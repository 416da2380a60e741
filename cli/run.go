package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/suggest"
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
commit too, and both sides run in each round. It exits 1 if the work tree is worse.
The two sides of a benchmark share their CPUs in short turns, which cancels most of
the host's noise, and take as many rounds as fit in --budget.`,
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
	cmd.Flags().String("schedule", "", "`alone` or turns: whether forks that will be compared share their CPUs in short turns (default the sweep's, or turns for benchmarks with --against)")
	flags.against.add(cmd)
	addAllFlag(cmd)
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
	if cmd.Flags().Changed("schedule") {
		if sweep.Schedule, err = parseSchedule(cmd.Flag("schedule").Value.String()); err != nil {
			return fault.Inputf("--schedule: %w", err)
		}
	}
	if cmd.Flags().Changed("against") {
		options = append(options, runner.RepeatWith(name, repeatedFlags(cmd)...))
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
	if cmd.Flags().Changed("schedule") {
		again += " --schedule " + sweep.Schedule
	}
	again += flags.against.again(cmd, stored.Manifest.Against)
	switch {
	case errors.Is(err, context.Canceled):
		return interrupted{"the forks so far are kept; to go on: " + again}
	case err != nil:
		return fmt.Errorf("%w\nThe forks so far are kept. Mend the cause, then: %s", err, again)
	case commonFailure(stored.Forks) != "":
		return fmt.Errorf("every fork %s; the report has their messages", commonFailure(stored.Forks))
	case slices.ContainsFunc(stored.Forks, func(f *record.Fork) bool { return f.Side() == record.BaseSide }):
		return flags.against.gate(cmd, run)
	}
	return nil
}

// commonFailure says how the forks failed if none gave a result, or returns "". To run out of memory is a result.
func commonFailure(forks []*record.Fork) string {
	counts := map[record.Status]int{}
	for _, fork := range forks {
		counts[fork.Status]++
	}
	switch len(forks) {
	case 0:
		return ""
	case counts[record.Crashed]:
		return "crashed"
	case counts[record.Timeout]:
		return "timed out"
	case counts[record.Crashed] + counts[record.Timeout]:
		return "crashed or timed out"
	}
	return ""
}

// interrupted is the end of a command that the user stopped, with what they can do next.
type interrupted struct{ advice string }

func (e interrupted) Error() string { return "interrupted; " + e.advice }
func (interrupted) Unwrap() error   { return context.Canceled }

func parseSchedule(text string) (string, error) {
	words := []string{string(record.Alone), string(record.Turns)}
	if word := strings.ToLower(strings.TrimSpace(text)); slices.Contains(words, word) {
		return word, nil
	}
	return "", errors.New(suggest.Unknown("schedule", text, words))
}
