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

	"github.com/gcbench/gcbench/internal/escape"
	"github.com/gcbench/gcbench/internal/fault"
	"github.com/gcbench/gcbench/internal/harness/command"
	"github.com/gcbench/gcbench/internal/harness/host"
	"github.com/gcbench/gcbench/internal/harness/target"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/reports"
	"github.com/gcbench/gcbench/internal/tune"
	"github.com/gcbench/gcbench/internal/units"
)

func tuneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune [flags] -- CMD...",
		Short: "Find the GC settings that suit your own Go or Java program",
		Long: `Run your own Go or Java program under many GC settings, print its CPU against its
memory, and recommend a setting whose saving was confirmed on fresh forks.

The command must do the same work each time. With no --memory, the setting is the
knee, past which more memory saves little. No command goes through a shell:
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
	flags.String("memory", "", "a bound on peak RSS, as a container's `size`; a tenth is left free")
	flags.String("max-pause", "", "the longest GC pause allowed, a `time`")
	flags.String("ready", "", "how a server shows that it is up: a `URL`, a host:port, or a pattern for a line of its output")
	flags.String("load", "", "the `command` that sends a server a fixed amount of work")
	flags.String("latency", "", "a `pattern` whose first group is a latency in the load's output")
	flags.String("latency-unit", "", "the `unit`, such as ms, of a latency that is printed without one")
	flags.String("max-latency", "", "the target for that latency, a `time`")
	flags.String("iteration-start", "", "a `pattern` for the line of output that starts an iteration")
	flags.String("iteration-end", "", "a `pattern` for the line of output that ends one")
	flags.String("warmup", "1", "the `number` of a fork's iterations or loads that are not measured, or auto")
	flags.String("iterations", "2", "the `number` of measured loads in each fork of a server")
	flags.String("prepare", "", "a `command` to run before each fork, untimed")
	flags.String("cleanup", "", "a `command` to run after each fork, untimed")
	flags.String("dir", "", "the `folder` that the commands run in")
	flags.StringArray("env", nil, "a `NAME=value` for their environment; may be repeated")
	flags.String("runtime", "", "`go` or jvm, for a wrapper in which gcbench cannot tell")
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
		var run *record.Run
		if run, err = record.OpenFolder(options.Dir); err == nil {
			err = reports.New(run).Write(options.Dir)
		}
	}
	fmt.Fprint(cmd.OutOrStdout(), advice.Text())
	printWarnings(cmd, advice.Warnings)
	kept := "--out would have kept its forks"
	if options.Dir != "" && err == nil {
		kept = "the forks so far are kept in " + options.Dir
		fmt.Fprintln(cmd.OutOrStdout(), "Report:", escape.Terminal(filepath.Join(options.Dir, reports.MarkdownFile)), "and", tune.AdviceFile)
	}
	switch {
	case errors.Is(tuneErr, context.Canceled):
		return interrupted{kept}
	case tuneErr != nil || err != nil:
		return cmp.Or(tuneErr, err)
	case advice.Verdict == tune.NothingFits:
		return fault.Gatef("no setting keeps the bounds; loosen one, or raise --budget so that more are tried")
	case advice.Verdict == tune.Unconfirmed:
		return errors.New("the budget ran out before a setting was confirmed; raise --budget")
	}
	return nil
}

// parsedFlag reads a flag that has a value or was given, and adds what is wrong with it to problems.
func parsedFlag[T any](cmd *cobra.Command, problems *[]error, name string, parse func(string) (T, error)) (value T) {
	flag := cmd.Flag(name)
	if flag.Value.String() == "" && !flag.Changed {
		return value
	}
	value, err := parse(flag.Value.String())
	if err != nil {
		*problems = append(*problems, fmt.Errorf("--%s: %w", name, err))
	}
	return value
}

// positive refuses what parse reads as zero or less, which would stand for no bound at all.
func positive[T ~int64](parse func(string) (T, error)) func(string) (T, error) {
	return func(text string) (T, error) {
		value, err := parse(text)
		if err == nil && value <= 0 {
			err = fmt.Errorf("%s is out of range; give more than 0", text)
		}
		return value, err
	}
}

func tuneOptions(cmd *cobra.Command, args []string) (tune.Options, error) {
	var problems []error
	duration := func(name string) time.Duration {
		return parsedFlag(cmd, &problems, name, positive(units.ParseDuration))
	}
	count := func(name string) int { return int(parsedFlag(cmd, &problems, name, positive(units.ParseCount))) }
	words := func(name string) []string { return parsedFlag(cmd, &problems, name, command.SplitWords) }
	pattern := func(name string) *regexp.Regexp { return parsedFlag(cmd, &problems, name, regexp.Compile) }
	env, _ := cmd.Flags().GetStringArray("env") // it is declared as one
	o := tune.Options{
		Spec: command.Spec{
			Args: args, Dir: cmd.Flag("dir").Value.String(), Env: env, Prepare: words("prepare"), Cleanup: words("cleanup"),
			IterationStart: pattern("iteration-start"), IterationEnd: pattern("iteration-end"),
			Load: words("load"), Ready: parsedFlag(cmd, &problems, "ready", command.ParseReadiness),
			Latency: pattern("latency"), LatencyUnit: parsedFlag(cmd, &problems, "latency-unit", parseTimeUnit),
			Runtime: parsedFlag(cmd, &problems, "runtime", parseRuntime),
		},
		Goals: tune.Goals{
			MemoryBytes: parsedFlag(cmd, &problems, "memory", positive(units.ParseBytes)),
			MaxPause:    duration("max-pause"), MaxLatency: duration("max-latency"),
		},
		Budget: duration("budget"), CPUs: count("cpus"),
		Schedule: target.Schedule{Warmup: parsedFlag(cmd, &problems, "warmup", parseWarmup), Measured: count("iterations")},
		Dir:      cmd.Flag("out").Value.String(), Machine: host.Probe(), Version: version(), Note: newProgress(cmd.ErrOrStderr()).Note,
	}
	for _, item := range env {
		if strings.Index(item, "=") < 1 {
			problems = append(problems, fmt.Errorf("--env: %q is not NAME=value", item))
		}
	}
	for _, need := range [][2]string{{"max-latency", "latency"}, {"latency-unit", "latency"}, {"latency", "load"}, {"ready", "load"}, {"load", "ready"}, {"iterations", "load"}} {
		if cmd.Flag(need[0]).Changed && !cmd.Flag(need[1]).Changed {
			problems = append(problems, fmt.Errorf("--%s needs --%s too", need[0], need[1]))
		}
	}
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

func parseRuntime(text string) (command.Runtime, error) {
	switch strings.ToLower(text) {
	case "go":
		return command.Go, nil
	case "jvm", "java":
		return command.JVM, nil
	}
	return "", fmt.Errorf("%q is not a runtime; write go or jvm", text)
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
