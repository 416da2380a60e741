package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/reports"
	"github.com/gcbench/gcbench/results"
)

func reportCommand() *cobra.Command {
	var out, baseline string
	cmd := &cobra.Command{
		Use:   "report RUN",
		Short: "Write a run's reports again",
		Long: `Write the reports of a run folder, or of a bare iterations.csv, and print its table.

The journal, the manifest and the file that is read are never changed.`,
		Example: `  gcbench report runs/first
  gcbench report runs/first/iterations.csv --out paper --baseline jvm/g1`,
		Args: oneArgument("a run folder or an iterations.csv"),
		RunE: func(cmd *cobra.Command, args []string) error {
			// Nearly all of a large run stays live, and Go's default would double it.
			defer debug.SetGCPercent(debug.SetGCPercent(40))
			run, err := results.Open(args[0])
			if err != nil {
				return err
			}
			if other := record.Unwrap((*record.Handle)(run)).Imported; other != nil {
				return fault.Inputf("%s is from %s, and has no figures for GC to report; give it to compare or history", args[0], other.Tool)
			}
			if err := publish(cmd, run, out, reports.Baseline(baseline)); err != nil || !hasSides(run) {
				return err
			}
			// Only run and compare are gates.
			if _, err := printVerdict(cmd, run); err != nil {
				printWarnings(cmd, []string{err.Error()})
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write to `DIR` (default the run folder, or NAME-report beside NAME.csv)")
	cmd.Flags().StringVar(&baseline, "baseline", "", "the `COLLECTOR` that ratios are to (default the first measured one, and the first model)")
	return cmd
}

// publish writes a run's reports into dir, and prints its table and its warnings.
func publish(cmd *cobra.Command, run *results.Run, dir string, options ...reports.WriteOption) error {
	warn := func(line string) { printWarnings(cmd, []string{line}) }
	return reports.Write(run, dir, append(options, reports.Summary(cmd.OutOrStdout()), reports.OnWarning(warn))...)
}
