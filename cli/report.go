package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/reports"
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
			run, err := record.Open(args[0])
			if err != nil {
				return err
			}
			dir, err := reportDir(run, out)
			if err != nil {
				return err
			}
			report := reports.New(run)
			if baseline != "" {
				if err := report.SetBaseline(baseline); err != nil {
					return fmt.Errorf("--baseline: %w", err)
				}
			}
			if err := publishReport(cmd, report, dir); err != nil || !compare.HasSides(run) {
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

// reportDir picks where a run's reports go, which must not be another run's folder.
func reportDir(run *record.Run, out string) (string, error) {
	switch {
	case out == "" && run.Manifest != nil:
		return run.Source, nil
	case out == "":
		out = strings.TrimSuffix(run.Source, filepath.Ext(run.Source)) + "-report"
	}
	if _, err := os.Stat(filepath.Join(out, record.JournalFile)); err == nil && !run.ReadFrom(out) {
		return "", fault.Inputf("%s holds a run, whose own reports would be overwritten; give --out another folder", out)
	}
	return out, nil
}

// publish writes a run's reports into dir, and prints its table and its warnings.
func publish(cmd *cobra.Command, run *record.Run, dir string) error {
	return publishReport(cmd, reports.New(run), dir)
}

func publishReport(cmd *cobra.Command, report *reports.Report, dir string) error {
	// The files come first: whatever read the output may have gone with the Ctrl-C.
	filesErr := report.Write(dir)
	tableErr := report.WriteTable(cmd.OutOrStdout())
	printWarnings(cmd, report.Warnings())
	if err := cmp.Or(filesErr, tableErr); err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), "Report:", escape.Terminal(filepath.Join(dir, reports.MarkdownFile)), "and", reports.PageFile)
	return nil
}
