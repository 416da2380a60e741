package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/tools/intake"
)

// addWatchFlags are for the commands that can watch a running program.
func addWatchFlags(cmd *cobra.Command) {
	cmd.Flags().String("pid", "", "watch the running Go program or JVM with this process `id`")
	cmd.Flags().String("interval", "10s", "the `time` to watch a process or a URL for")
}

// watcher returns what watches the process or the URL that was named, or nil if none was.
func watcher(cmd *cobra.Command, args []string) (func() (*intake.Sources, error), error) {
	inputs := args
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		inputs = args[:dash]
	}
	hasURL, hasPID := slices.ContainsFunc(inputs, func(arg string) bool { return strings.Contains(arg, "://") }), cmd.Flags().Changed("pid")
	interval, err := intake.ParseInterval(cmd.Flag("interval").Value.String())
	switch {
	case !hasURL && !hasPID && cmd.Flags().Changed("interval"):
		return nil, fault.Inputf("--interval is for a URL or --pid; give one, or leave the flag out")
	case !hasURL && !hasPID:
		return nil, nil
	case hasPID && len(args) > 0, len(args) > 1:
		return nil, fault.Inputf("a URL or a process is watched alone; leave out the rest")
	case err != nil:
		return nil, fault.Inputf("--interval: %w", err)
	case hasURL:
		return func() (*intake.Sources, error) { return intake.URL(cmd.Context(), args[0], interval) }, nil
	}
	text := cmd.Flag("pid").Value.String()
	pid, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil || pid < 1 {
		return nil, fault.Inputf("--pid: %q is not the id of one process; 'pgrep -a NAME' lists them", text)
	}
	return func() (*intake.Sources, error) { return intake.Process(cmd.Context(), int(pid), interval) }, nil
}
