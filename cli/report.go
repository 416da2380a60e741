package cli

import (
	"cmp"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/reports"
	"github.com/gcbench/gcbench/results"
)

func reportCommand() *cobra.Command {
	var out, baseline, figures string
	cmd := &cobra.Command{
		Use:   "report RUN... [--figures FILE]",
		Short: "Write a run's reports again, or figures for a paper",
		Long: `Write the reports of a run folder, or of a bare iterations.csv, and print its answers.

With --figures, write only the figures and tables that a YAML file asks for, from one
run or several. The journal, the manifest and the file that is read are never changed.`,
		Example: `  gcbench report runs/first
  gcbench report runs/first/iterations.csv --out paper --baseline jvm/g1
  gcbench report runs/go runs/jvm --figures figures.yaml --out paper`,
		Args: func(cmd *cobra.Command, args []string) error {
			if figures != "" && len(args) > 0 {
				return nil
			}
			return oneArgument("a run folder or an iterations.csv")(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			// Nearly all of a large run stays live, and Go's default would double it.
			defer debug.SetGCPercent(debug.SetGCPercent(40))
			runs, err := openForReport(args)
			if err != nil {
				return err
			}
			if figures != "" {
				return reports.WriteFigures(runs, figures, cmp.Or(out, "paper"), printing(cmd)...)
			}
			if err := publish(cmd, runs[0], out, reports.Baseline(baseline)); err != nil || !hasSides(runs[0]) {
				return err
			}
			// Only run and compare are gates.
			if _, err := printVerdict(cmd, runs[0]); err != nil {
				printWarnings(cmd, []string{err.Error()})
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write to `DIR` (default the run folder, or NAME-report beside NAME.csv)")
	cmd.Flags().StringVar(&baseline, "baseline", "", "the `COLLECTOR` that ratios are to (default the first measured one, and the first model)")
	cmd.Flags().StringVar(&figures, "figures", "", "a YAML `FILE` of the figures and tables to write, into --out or the folder paper")
	addAllFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("figures", "baseline")
	return cmd
}

func openForReport(paths []string) (runs []*results.Run, err error) {
	for _, path := range paths {
		run, err := results.Open(path)
		if err != nil {
			return nil, err
		}
		if other := record.Unwrap((*record.Handle)(run)).Imported; other != nil {
			return nil, fault.Inputf("%s is from %s, and has no figures for GC to report; give it to compare or history", path, other.Tool)
		}
		runs = append(runs, run)
	}
	return runs, nil
}

func addAllFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("all", false, "print every cell and warning in full, and not one screen")
}

func printing(cmd *cobra.Command) []reports.WriteOption {
	options := []reports.WriteOption{reports.Summary(cmd.OutOrStdout()), reports.OnWarning(func(line string) { printWarnings(cmd, []string{line}) })}
	if all, _ := cmd.Flags().GetBool("all"); all { // every command that publishes declares it
		options = append(options, reports.EveryCell())
	}
	return options
}

// publish writes a run's reports into dir, and prints its answers and its warnings.
func publish(cmd *cobra.Command, run *results.Run, dir string, options ...reports.WriteOption) error {
	return reports.Write(run, dir, append(options, printing(cmd)...)...)
}
