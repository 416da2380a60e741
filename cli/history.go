package cli

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/analyze/history"
	"github.com/gcbench/gcbench/internal/tools/trends"
)

func historyCommand() *cobra.Command {
	var sensitivity changeFlags
	var out string
	cmd := &cobra.Command{
		Use:   "history DIR",
		Short: "Plot trends and find change points over many runs",
		Long: `Follow each cell through a folder of runs, print the runs at which its cost stepped
to a new level, and write trend plots. The folder holds run folders or CSV files,
or else the output of go test -bench or JMH's JSON, with a date in each name.
Of runs that were made with --against, it follows the new side over the base.

It is not a gate: it exits 0 whatever it finds.`,
		Example: `  gcbench history nightly/runs
  gcbench history nightly/runs --metric peak_rss_bytes --threshold 2% --out memory`,
		Args: oneArgument("a folder of runs"),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := sensitivity.options()
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("metric") {
				options.Metrics = nil
			}
			h, err := history.Read(args[0], options.Metrics, options.Threshold)
			if err != nil {
				return err
			}
			printWarnings(cmd, h.Warnings)
			return trends.Write(h, cmp.Or(out, filepath.Join(args[0], "trends")), cmd.OutOrStdout())
		},
	}
	sensitivity.add(cmd)
	cmd.Flags().StringVar(&out, "out", "", "write to `FOLDER` (default DIR/trends)")
	return cmd
}
