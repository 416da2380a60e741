package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/tools/tune"
	"github.com/gcbench/gcbench/reports"
	"github.com/gcbench/gcbench/results"
)

func tuneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune [flags] -- CMD...",
		Short: "Find the GC settings that suit your own Go or Java program",
		Long: `Run your own Go or Java program under many GC settings, print its CPU against its
memory, and recommend a setting whose saving was confirmed on fresh forks.

The command must do the same work each time, or a server's load must print how
much it did, for --work to find. With no --memory, the setting is the knee, past
which more memory saves little. No command goes through a shell:
--load, --prepare and --cleanup are split into words, with quotes honoured.

Exits with 1 if no setting keeps the bounds.`,
		Example: `  gcbench tune --budget 45s -- gofmt -l .
  gcbench tune --memory 1GiB --max-pause 20ms -- java -jar app.jar input.xml
  gcbench tune --ready 127.0.0.1:8080 --load './load -requests 5000' \
    --latency 'p99 (\S+)' --max-latency 10ms -- ./server`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || cmd.ArgsLenAtDash() > 0 {
				return errors.New("tune takes your program and its arguments after --, as in: gcbench tune -- gofmt -l src")
			}
			return nil
		},
		RunE: tuneProgram,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.SetInterspersed(false)
	flags.String("budget", "2m", "the most wall `time` to take, all included")
	flags.String("out", "", "keep the forks, reports and advice in a new folder `DIR`")
	flags.String("cpus", "", "the `number` of CPUs for the program (default all, less a quarter for a server's load)")
	flags.String("schedule", "alone", "`alone`, or turns: forks share their CPUs in short turns, which cancels most of the host's noise, if copies of the program can run at once")
	flags.String("memory", "", "a bound on peak RSS, as a container's `size`; a tenth is left free")
	flags.String("max-pause", "", "the longest GC pause allowed, a `time`")
	addProgramFlags(cmd)
	flags.String("work", "", "a `pattern` whose first group is the work that the load did, to rank by CPU for each unit")
	flags.String("latency", "", "a `pattern` whose first group is a latency in the load's output")
	flags.String("latency-unit", "", "the `unit`, such as ms, of a latency that is printed without one")
	flags.String("max-latency", "", "the target for that latency, a `time`")
	flags.String("iteration-start", "", "a `pattern` for the line of output that starts an iteration")
	flags.String("iteration-end", "", "a `pattern` for the line of output that ends one")
	flags.String("warmup", "1", "the `number` of a fork's iterations or loads that are not measured, or auto")
	flags.String("iterations", "2", "the `number` of measured loads in each fork of a server")
	return cmd
}

func tuneProgram(cmd *cobra.Command, args []string) error {
	options, err := tuneOptions(cmd, args)
	if err != nil {
		return err
	}
	advice, tuneErr := tune.Run(cmd.Context(), options)
	if advice == nil {
		return tuneErr
	}
	// The files come first: whatever read the output may have gone with the Ctrl-C.
	if options.Dir != "" {
		var run *results.Run
		if run, err = results.Open(options.Dir); err == nil {
			err = reports.Write(run, options.Dir)
		}
	}
	fmt.Fprint(cmd.OutOrStdout(), advice.Text())
	printWarnings(cmd, advice.Warnings)
	kept := "--out would have kept its forks"
	if options.Dir != "" && err == nil {
		kept = "the forks so far are kept in " + options.Dir
		fmt.Fprintln(cmd.OutOrStdout(), "Report:", escape.Terminal(filepath.Join(options.Dir, "report.md")), "and", tune.AdviceFile)
	}
	switch {
	case errors.Is(tuneErr, context.Canceled):
		return interrupted{kept}
	case tuneErr != nil || err != nil:
		return cmp.Or(tuneErr, err)
	case advice.Verdict == tune.NothingFits:
		return fault.Gatef("no setting keeps the bounds; loosen one, or raise --budget so that more are tried")
	case advice.Verdict == tune.NotFixedWork:
		return fault.Inputf("settings cannot be ranked by CPU unless the work is fixed, or counted with --work")
	case advice.Verdict == tune.Unconfirmed:
		return errors.New("the budget ran out before a setting was confirmed; raise --budget")
	}
	return nil
}

func tuneOptions(cmd *cobra.Command, args []string) (tune.Options, error) {
	var problems []error
	duration := func(name string) time.Duration {
		return parsedFlag(cmd, &problems, name, positive(units.ParseDuration))
	}
	count := func(name string) int { return int(parsedFlag(cmd, &problems, name, positive(units.ParseCount))) }
	pattern := func(name string) *regexp.Regexp { return parsedFlag(cmd, &problems, name, regexp.Compile) }
	spec := programSpec(cmd, &problems, args)
	spec.IterationStart, spec.IterationEnd = pattern("iteration-start"), pattern("iteration-end")
	spec.Latency, spec.LatencyUnit = pattern("latency"), parsedFlag(cmd, &problems, "latency-unit", parseTimeUnit)
	spec.Work = pattern("work")
	o := tune.Options{
		Spec: spec,
		Goals: tune.Goals{
			MemoryBytes: parsedFlag(cmd, &problems, "memory", positive(units.ParseBytes)),
			MaxPause:    duration("max-pause"), MaxLatency: duration("max-latency"),
		},
		Budget: duration("budget"), CPUs: count("cpus"), InTurns: parsedFlag(cmd, &problems, "schedule", parseSchedule) == string(record.Turns),
		Schedule: target.Schedule{Warmup: parsedFlag(cmd, &problems, "warmup", parseWarmup), Measured: count("iterations")},
		Dir:      cmd.Flag("out").Value.String(), Machine: host.Probe(), Note: newProgress(cmd.ErrOrStderr()).Note,
	}
	needFlags(cmd, &problems, [][2]string{{"max-latency", "latency"}, {"latency-unit", "latency"}, {"latency", "load"}, {"work", "load"}, {"iterations", "load"}})
	return o, fault.Input(errors.Join(problems...))
}

func parseTimeUnit(text string) (time.Duration, error) {
	if number, _ := units.Split(text); number == "" {
		if unit, err := units.ParseDuration("1" + text); err == nil {
			return unit, nil
		}
	}
	return 0, fmt.Errorf("%q is not a unit of time; write ns, us, ms or s", text)
}

func parseWarmup(text string) (int, error) {
	if strings.EqualFold(text, "auto") {
		return target.AutoWarmup, nil
	}
	n, err := units.ParseCount(text)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("%q is not a warm-up; write a count, or auto", text)
	}
	return int(n), nil
}
