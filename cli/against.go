package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/reports"
	"github.com/gcbench/gcbench/results"
	"github.com/gcbench/gcbench/runner"
)

// againstFlags make run a gate.
type againstFlags struct {
	ref, budget string
	gateFlags
}

var gateFlagNames = []string{"metric", "threshold", "fail-on", "budget"}

func (f *againstFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.ref, "against", "", "build and run the git commit `REF` too, and fail if the work tree is worse")
	f.gateFlags.add(cmd)
	cmd.Flags().StringVar(&f.budget, "budget", "", "take as many pairs of forks as fit in this `TIME` (default 55s for each benchmark)")
	cmd.Flag("metric").DefValue = "[process_cpu_s,gc_cpu_s,alloc_bytes]"
	for _, name := range gateFlagNames {
		cmd.Flag(name).Usage = "with --against: " + cmd.Flag(name).Usage
	}
}

// runOptions checks the flags before anything runs.
func (f *againstFlags) runOptions(cmd *cobra.Command) ([]runner.Option, error) {
	if !cmd.Flags().Changed("against") {
		for _, name := range gateFlagNames {
			switch {
			case !cmd.Flags().Changed(name):
			case name == "budget":
				return nil, fault.Inputf("--budget is for a gate; add --against REF, or give the sweep forks: auto and a budget")
			default:
				return nil, fault.Inputf("--%s is for a gate; add --against REF, or give it to compare", name)
			}
		}
		return nil, nil
	}
	options, err := f.options()
	if !cmd.Flags().Changed("metric") {
		options.Metrics = nil
	}
	all := []runner.Option{runner.Against(f.ref, options.Threshold, compare.Columns(options.Metrics)...)}
	if err != nil || !cmd.Flags().Changed("budget") {
		return all, err
	}
	budget, err := units.ParseDuration(f.budget)
	if err != nil {
		return nil, fault.Inputf("--budget: %w", err)
	}
	return append(all, runner.Budget(budget)), nil
}

// again returns the flags that resume the run. They name the commit, since a branch may move.
func (f *againstFlags) again(cmd *cobra.Command, against *record.Against) (text string) {
	if against == nil {
		return ""
	}
	values := []string{strings.Join(f.metrics, ","), f.threshold, f.failOn, f.budget}
	for i, name := range gateFlagNames {
		if cmd.Flags().Changed(name) {
			text += " --" + name + " " + escape.Shell(values[i])
		}
	}
	return " --against " + against.Commit + text
}

func (f *againstFlags) gate(cmd *cobra.Command, run *results.Run) error {
	verdict, err := printVerdict(cmd, run)
	if err != nil {
		return err
	}
	return f.judge(verdict)
}

// printVerdict compares the sides of a run as it was asked to at its start.
func printVerdict(cmd *cobra.Command, run *results.Run) (*reports.Verdict, error) {
	verdict, err := reports.Compare(nil, run)
	if err != nil {
		return nil, err
	}
	printWarnings(cmd, verdict.Warnings)
	fmt.Fprintln(cmd.OutOrStdout())
	return verdict, verdict.WriteText(cmd.OutOrStdout())
}
