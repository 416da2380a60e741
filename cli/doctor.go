package cli

import (
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/sampler"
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
			if checkAccuracy {
				return doctorAccuracy(cmd)
			}
			return doctorHost(cmd, changesOnly)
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
	out := newColumns(cmd.OutOrStdout())
	if changesOnly {
		for _, f := range findings {
			for _, change := range f.Changes {
				out.linef("%s %s", change.Path, change.Value)
			}
		}
		return out.Flush()
	}
	out.linef("%s\n", machine.Host)
	problems := 0
	for _, f := range findings {
		if f.Fix == "" {
			out.row("ok", f.Topic, f.State)
			continue
		}
		problems++
		out.row("warn", f.Topic, f.State)
		out.row("", "", "fix: "+f.Fix)
	}
	out.linef("\n%s.", units.Count(problems, "warning"))
	return out.Flush()
}

func doctorAccuracy(cmd *cobra.Command) error {
	progress := newProgress(cmd.ErrOrStderr())
	noSampler := sampler.Available()
	trials, err := accuracy.Check(cmd.Context(), yamldoc.Word("--heap", cmd.Flag("heap").Value.String()), noSampler == nil, host.Probe(), progress)
	progress.finish()
	if err != nil {
		return err
	}
	out := newColumns(cmd.OutOrStdout())
	out.linef("GC's share of process CPU, in percent")
	out.row("workload", "heap", "busy loops", "profile", "gc_share", "difference", "raw counters", "CPU profiled")
	worst := 0.0
	for _, t := range trials {
		percent := func(share float64) string { return fmt.Sprintf("%.1f", 100*share) }
		out.row(t.Workload, t.Heap, strconv.Itoa(t.BusyLoops), percent(t.Sampled), percent(t.Estimated),
			fmt.Sprintf("%+.1f", 100*(t.Estimated-t.Sampled)), percent(t.Raw), percent(t.Coverage))
		worst = max(worst, math.Abs(t.Estimated-t.Sampled))
	}
	if noSampler == nil {
		out.linef("The profile was sampled from outside, on a timer of its own.")
	} else {
		out.linef("The profile is pprof's, which a busy host biases, because %v.", noSampler)
	}
	out.linef("The largest difference is %.1f points; the limit is %.0f.", 100*worst, 100*accuracy.Tolerance)
	if err := out.Flush(); err != nil || worst <= accuracy.Tolerance {
		return err
	}
	if noSampler == nil {
		return fault.Gatef("gc_share is off here; measure on a quiet host, and where a fork carries off_cpu, rely on the range that it gives")
	}
	return fault.Gatef("gc_share and the profile disagree here; where under 90%% of the CPU was profiled, the profile may be the one that is off, so measure on a quiet host")
}
