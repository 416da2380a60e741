package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/reports"
	"github.com/gcbench/gcbench/results"
)

// againstFlags make run a gate.
type againstFlags struct {
	ref string
	gateFlags
}

var gateFlagNames = []string{"metric", "threshold", "fail-on"}

func (f *againstFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.ref, "against", "", "build and run the git commit `REF` too, and fail if the work tree is worse")
	f.gateFlags.add(cmd)
	cmd.Flag("metric").DefValue = "[process_cpu_s,gc_cpu_s,alloc_bytes]"
	for _, name := range gateFlagNames {
		cmd.Flag(name).Usage = "with --against: " + cmd.Flag(name).Usage
	}
}

// apply checks the flags before anything runs, and gives the plan its second side.
func (f *againstFlags) apply(cmd *cobra.Command, p *plan.Plan) error {
	if !cmd.Flags().Changed("against") {
		for _, name := range gateFlagNames {
			if cmd.Flags().Changed(name) {
				return fault.Inputf("--%s is for a gate; add --against REF, or give it to compare", name)
			}
		}
		return nil
	}
	options, err := f.options()
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(f.ref) == "":
		return fault.Inputf("--against is empty; give a branch, a tag or a hash, such as origin/main")
	case p.Forks < 2:
		return fault.Inputf("--against: one fork allows no test; set forks to 6 or more")
	}
	p.Against = &record.Against{Ref: strings.TrimSpace(f.ref), Threshold: options.Threshold}
	if cmd.Flags().Changed("metric") {
		p.Against.Metrics = compare.Columns(options.Metrics)
	}
	return nil
}

// again returns the flags that resume the run. They name the commit, since a branch may move.
func (f *againstFlags) again(cmd *cobra.Command, p *plan.Plan) (text string) {
	if p.Against == nil {
		return ""
	}
	values := []string{strings.Join(f.metrics, ","), f.threshold, f.failOn}
	for i, name := range gateFlagNames {
		if cmd.Flags().Changed(name) {
			text += " --" + name + " " + escape.Shell(values[i])
		}
	}
	return " --against " + p.Against.Commit + text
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
