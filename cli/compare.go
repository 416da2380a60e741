package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/reports"
	"github.com/gcbench/gcbench/results"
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

Each may also be the output of go test -bench, or JMH's JSON. Those are compared for
one operation, by default on alloc_bytes, alloc_objects and wall_s.

A cell has regressed if it is shown to be worse and its change passes the threshold,
or if it used to run and now fails. Exit codes: 0 passed, 1 failed, 2 nothing could be tested.`,
		Example: `  gcbench compare runs/before runs/after
  gcbench compare history runs/tonight --format markdown
  gcbench compare before.csv after.csv --metric alloc_bytes --threshold 1% --fail-on inconclusive
  gcbench compare old.txt new.txt
  gcbench compare runs/pull-request --format markdown`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 1 {
				if run, err := results.Open(args[0]); err == nil && hasSides(run) {
					return nil
				}
			}
			if len(args) != 2 {
				return fmt.Errorf("compare takes two arguments, the base and the new run, and got %d", len(args))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			writers := map[string]func(*reports.Verdict, io.Writer) error{
				"text": (*reports.Verdict).WriteText, "markdown": (*reports.Verdict).WriteMarkdown, "json": (*reports.Verdict).WriteJSON,
			}
			given, err := gate.options()
			write := writers[strings.ToLower(format)]
			switch {
			case err != nil:
				return err
			case write == nil:
				return fault.Inputf("--format: %s", suggest.Unknown("format", format, []string{"text", "markdown", "json"}))
			case last < 1:
				return fault.Inputf("--last: %d is not a count of runs; give 1 or more", last)
			}
			// A run that was made with --against has defaults of its own.
			var options []reports.CompareOption
			if cmd.Flags().Changed("metric") {
				options = append(options, reports.Metrics(gate.metrics...))
			}
			if cmd.Flags().Changed("threshold") {
				options = append(options, reports.Threshold(given.Threshold))
			}
			if len(args) == 2 {
				options = append(options, reports.BaseFrom(args[0], last))
			}
			run, err := results.Open(args[len(args)-1])
			if err != nil {
				return err
			}
			verdict, err := reports.Compare(nil, run, options...)
			if err != nil {
				return err
			}
			printWarnings(cmd, verdict.Warnings)
			return cmp.Or(write(verdict, cmd.OutOrStdout()), gate.judge(verdict))
		},
	}
	gate.add(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "text, markdown or json")
	cmd.Flags().IntVar(&last, "last", 10, "use the last `N` runs of a folder as the base")
	return cmd
}

func hasSides(run *results.Run) bool { return compare.HasSides(record.Unwrap((*record.Handle)(run))) }

// gateFlags say which changes fail, to compare and to run.
type gateFlags struct {
	changeFlags
	failOn string
}

func (f *gateFlags) add(cmd *cobra.Command) {
	f.changeFlags.add(cmd)
	cmd.Flags().StringVar(&f.failOn, "fail-on", string(reports.Regressed), "the mildest `VERDICT` that fails: regressed or inconclusive")
}

func (f *gateFlags) failing() reports.Outcome { return reports.Outcome(strings.ToLower(f.failOn)) }

func (f *gateFlags) options() (compare.Options, error) {
	options, err := f.changeFlags.options()
	if err == nil && f.failing() != reports.Regressed && f.failing() != reports.Inconclusive {
		err = fault.Inputf("--fail-on: %s", suggest.Unknown("verdict", f.failOn, []string{string(reports.Regressed), string(reports.Inconclusive)}))
	}
	return options, err
}

func (f *gateFlags) judge(v *reports.Verdict) error {
	if v.Outcome == reports.Regressed || v.Outcome == f.failing() {
		return fault.Gatef("the gate failed: %d %s", v.Count(v.Outcome), v.Outcome)
	}
	return nil
}

// changeFlags say which changes matter, to compare and to history.
type changeFlags struct {
	metrics   []string
	threshold string
}

func (f *changeFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.metrics, "metric", compare.Columns(compare.DefaultMetrics()), "the `COLUMNS` of iterations.csv to look at")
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
	}
	options.Metrics, err = compare.ParseMetrics(f.metrics)
	return options, err
}
