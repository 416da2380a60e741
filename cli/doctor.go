package cli

import (
	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/render/table"
	"github.com/gcbench/gcbench/internal/tools/accuracy"
)

func doctorCommand() *cobra.Command {
	var checkAccuracy, changesOnly bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Show what on this host will disturb a measurement, and the fix",
		Long: `Show what on this host will disturb a measurement, and the fix. It changes nothing.

With --accuracy it holds Go's gc_share against a CPU profile, on a quiet machine
and beside busy loops. That takes about a minute, and exits 1 if they differ by
more than 5 points, as they can in a tight heap beside busy loops: see docs/method.md.
The profile is sampled from outside where the host allows it, and is otherwise pprof's.`,
		Example: `  gcbench doctor
  gcbench doctor --accuracy`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !checkAccuracy {
				return doctorHost(cmd, changesOnly)
			}
			heap, err := plan.ParseHeap(cmd.Flag("heap").Value.String())
			if err != nil {
				return fault.Inputf("--heap: %w", err)
			}
			return accuracy.Check(cmd.Context(), heap, cmd.OutOrStdout(), newProgress(cmd.ErrOrStderr()).Note)
		},
	}
	cmd.Flags().BoolVar(&checkAccuracy, "accuracy", false, "check gc_share against a CPU profile on this host")
	cmd.Flags().String("heap", "4x", "the `heap` that --accuracy runs in")
	cmd.Flags().BoolVar(&changesOnly, "changes", false, "print only the advised kernel settings, as lines of PATH VALUE")
	cmd.MarkFlagsMutuallyExclusive("accuracy", "changes")
	return cmd
}

func doctorHost(cmd *cobra.Command, changesOnly bool) error {
	machine := host.Probe()
	findings, err := machine.Examine(cmd.Context())
	if err != nil {
		return err
	}
	out := table.NewPrinter(cmd.OutOrStdout())
	if changesOnly {
		for _, f := range findings {
			for _, change := range f.Changes {
				out.Linef("%s %s", change.Path, change.Value)
			}
		}
		return out.Flush()
	}
	out.Linef("%s\n", machine.Host)
	problems := 0
	for _, f := range findings {
		if f.Fix == "" {
			out.Row("ok", f.Topic, f.State)
			continue
		}
		problems++
		out.Row("warn", f.Topic, f.State)
		out.Row("", "", "fix: "+f.Fix)
	}
	out.Linef("\n%s.", units.Count(problems, "warning"))
	return out.Flush()
}
