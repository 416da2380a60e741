package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

func compareCommand() *cobra.Command {
	var gate gateFlags
	var format string
	var last int
	cmd := &cobra.Command{
		Use:   "compare BASE NEW",
		Short: "Say which cells got worse, and fail if any did",
		Long: `Compare two runs, cell by cell and heap curve by heap curve. Each is a run folder or
an iterations.csv. BASE may also be a folder of earlier runs, whose drift from run to
run is then allowed for. A run that was made with --against is given alone.

A cell has regressed if it is shown to be worse and its change passes the threshold,
or if it used to run and now fails. Exit codes: 0 passed, 1 failed, 2 nothing could be tested.`,
		Example: `  gcbench compare runs/before runs/after
  gcbench compare history runs/tonight --format markdown
  gcbench compare before.csv after.csv --metric alloc_bytes --threshold 1% --fail-on inconclusive
  gcbench compare runs/pull-request --format markdown`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 && (len(args) != 1 || !hasSides(args[0])) {
				return fmt.Errorf("compare takes two arguments, the base and the new run, and got %d", len(args))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			writers := map[string]func(*compare.Result, io.Writer) error{
				"text": (*compare.Result).WriteText, "markdown": (*compare.Result).WriteMarkdown, "json": (*compare.Result).WriteJSON,
			}
			options, err := gate.options()
			write := writers[strings.ToLower(format)]
			switch {
			case err != nil:
				return err
			case write == nil:
				return fault.Inputf("--format: %s", suggest.Unknown("format", format, []string{"text", "markdown", "json"}))
			case last < 1:
				return fault.Inputf("--last: %d is not a count of runs; give 1 or more", last)
			}
			var result *compare.Result
			if len(args) == 1 {
				result, err = compareSides(cmd, args[0], options)
			} else {
				result, err = compare.Paths(args[0], args[1], last, options)
			}
			if err != nil {
				return err
			}
			printWarnings(cmd, result.Warnings)
			if err := write(result, cmd.OutOrStdout()); err != nil {
				return err
			}
			return gate.judge(result)
		},
	}
	gate.add(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "text, markdown or json")
	cmd.Flags().IntVar(&last, "last", 10, "use the last `N` runs of a folder as the base")
	return cmd
}

func hasSides(path string) bool {
	run, err := record.Open(path)
	return err == nil && compare.HasSides(run)
}

// compareSides judges a run as it was started, but for the flags that are given now.
func compareSides(cmd *cobra.Command, path string, given compare.Options) (*compare.Result, error) {
	run, err := record.Open(path)
	if err != nil {
		return nil, err
	}
	options := compare.SideOptions(run)
	if cmd.Flags().Changed("metric") {
		options.Metrics = given.Metrics
	}
	if cmd.Flags().Changed("threshold") {
		options.Threshold = given.Threshold
	}
	return compare.Sides(run, options)
}

// gateFlags say which changes fail, to compare and to run.
type gateFlags struct {
	changeFlags
	failOn string
}

func (f *gateFlags) add(cmd *cobra.Command) {
	f.changeFlags.add(cmd)
	cmd.Flags().StringVar(&f.failOn, "fail-on", string(compare.Regressed), "the mildest `VERDICT` that fails: regressed or inconclusive")
}

func (f *gateFlags) failing() compare.Verdict { return compare.Verdict(strings.ToLower(f.failOn)) }

func (f *gateFlags) options() (compare.Options, error) {
	options, err := f.changeFlags.options()
	if err == nil && f.failing() != compare.Regressed && f.failing() != compare.Inconclusive {
		err = fault.Inputf("--fail-on: %s", suggest.Unknown("verdict", f.failOn, []string{string(compare.Regressed), string(compare.Inconclusive)}))
	}
	return options, err
}

func (f *gateFlags) judge(result *compare.Result) error {
	if verdict := result.Verdict(); verdict == compare.Regressed || verdict == f.failing() {
		return fault.Gatef("the gate failed: %d %s", result.Count(verdict), verdict)
	}
	return nil
}

// changeFlags say which changes matter, to compare and to history.
type changeFlags struct {
	metrics   []string
	threshold string
}

func (f *changeFlags) add(cmd *cobra.Command) {
	var defaults []string
	for _, m := range compare.DefaultMetrics() {
		defaults = append(defaults, m.String())
	}
	cmd.Flags().StringSliceVar(&f.metrics, "metric", defaults, "the `COLUMNS` of iterations.csv to look at")
	cmd.Flags().StringVar(&f.threshold, "threshold", "5%", "the least `CHANGE` that matters")
}

func (f *changeFlags) options() (options compare.Options, err error) {
	text := strings.TrimSpace(f.threshold)
	options.Threshold, err = units.ParseShare(text)
	switch {
	case err != nil:
		return options, fault.Inputf("--threshold: %w", err)
	case options.Threshold < 0:
		return options, fault.Inputf("--threshold: %s is negative; give a change such as 5%%", text)
	case options.Threshold >= 1 && !strings.HasSuffix(text, "%"):
		return options, fault.Inputf("--threshold: %s is ambiguous; write %s%%, or a fraction such as 0.05", text, text)
	case len(f.metrics) == 0:
		return options, fault.Inputf("--metric is empty; name a column such as %s", record.ProcessCPU)
	}
	for _, name := range f.metrics {
		m, found := record.MetricNamed(strings.ToLower(strings.TrimSpace(name)))
		if !found {
			return options, fault.Inputf("--metric: %s", suggest.Unknown("metric", name, metricNames()))
		}
		if !slices.Contains(options.Metrics, m) {
			options.Metrics = append(options.Metrics, m)
		}
	}
	return options, nil
}
