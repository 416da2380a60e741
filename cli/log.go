package cli

import (
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/logs/unwrap"
	"github.com/gcbench/gcbench/internal/tools/logreport"
)

type logFlags struct {
	format, since, until, target string
}

func logCommand() *cobra.Command {
	var flags logFlags
	cmd := &cobra.Command{
		Use:   "log FILE...",
		Short: "Say what a GC or safepoint log shows, and what it hides",
		Long: `Reads Go's gctrace and the GC and safepoint logs of JDK 7 and later, and reports
pauses, all stopped time, stalls, concurrent work, GC's CPU time, the allocation
rate, the live size and minimum mutator utilisation.

The files are one log: a rotated set in any order, or a GC log with its safepoint
log. They may be gzipped, and may hold the application's output and the prefixes
of Docker, Kubernetes or journald. "-", or no file, reads standard input.

` + logreport.HowToLog,
		Example: `  gcbench log gc.log*
  gcbench log gc.log --since 2024-03-01T10:20 --until 2024-03-01T10:25 --target 50ms
  gcbench log gc.log --format html > gc.html
  kubectl logs my-pod | gcbench log --format json`,
		RunE: func(cmd *cobra.Command, args []string) error { return runLog(cmd, args, flags) },
	}
	cmd.Flags().StringVar(&flags.format, "format", "text", "text, json, html, or csv for a row per event")
	cmd.Flags().StringVar(&flags.since, "since", "", "leave out what ended before this `time`: an uptime (90s), or a date (2024-03-01T10:20)")
	cmd.Flags().StringVar(&flags.until, "until", "", "leave out what began after this `time`")
	cmd.Flags().StringVar(&flags.target, "target", "", "list the stops longer than this `duration`, such as 50ms")
	return cmd
}

func runLog(cmd *cobra.Command, args []string, flags logFlags) error {
	options, err := logreport.ParseOptions(flags.since, flags.until, flags.target)
	if err != nil {
		return fault.Input(err)
	}
	if len(args) == 0 {
		if file, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
			return fault.Inputf("name a log file, or pipe one in\nSee 'gcbench log --help'")
		}
		args = []string{"-"}
	}
	var write func(*logreport.Report, io.Writer) error
	warnApart := true
	switch strings.ToLower(flags.format) {
	case "text":
		write, warnApart = (*logreport.Report).WriteText, false
	case "json":
		write = (*logreport.Report).WriteJSON
	case "html":
		write = (*logreport.Report).WriteHTML
	case "csv":
		options.Events = logreport.NewCSV(cmd.OutOrStdout())
		write = func(*logreport.Report, io.Writer) error { return options.Events.Close() }
	default:
		return fault.Inputf("--format %q is not one of text, json, csv and html", flags.format)
	}
	report, err := logreport.Analyse(cmd.Context(), unwrap.Inputs(args, cmd.InOrStdin()), options)
	if err != nil {
		return err
	}
	if warnApart {
		printWarnings(cmd, report.Warnings)
	}
	return write(report, cmd.OutOrStdout())
}
