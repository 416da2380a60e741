package cli

import (
	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/tools/minheap"
)

func minheapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "minheap WORKLOAD",
		Short: "Find the smallest heap in which a workload completes",
		Long: `Find, by bisection, the smallest heap in which a fork of the workload ends ok.

A fork that times out has not completed. Go's limit is soft, so there a heap is
too small when the live size exceeds it. The answer is good to 2%, or 256 KiB.`,
		Example: `  gcbench minheap xalan
  gcbench minheap ./shop.yaml --collector model/serial --cpus 32`,
		Args: oneArgument("a workload file, or the name of a built-in one"),
		RunE: findMinheap,
	}
	cmd.Flags().String("collector", "go", "the collector `C`; for a Java program, jvm/g1 by default")
	cmd.Flags().String("cpus", "all", "the `number` of CPUs")
	cmd.Flags().String("iterations", "2", "the `number` of iterations in a trial")
	cmd.Flags().String("timeout", "1m", "the `time` limit of a trial")
	return cmd
}

func findMinheap(cmd *cobra.Command, args []string) error {
	// The flags are the keys of a sweep with one cell, and are checked as those are.
	sweep := (&yamldoc.Node{}).
		With("name", yamldoc.Word("", "minheap")).
		With("workloads", yamldoc.Word("", args[0])).
		With("heaps", yamldoc.Word("", "default")).
		With("warmup", yamldoc.Word("", "0"))
	for flag, key := range map[string]string{"collector": "collectors", "cpus": "cpus", "iterations": "iterations", "timeout": "timeout"} {
		if flag == "collector" && !cmd.Flags().Changed(flag) {
			continue // a sweep's default suits the workload
		}
		sweep = sweep.With(key, yamldoc.Word("--"+flag, cmd.Flag(flag).Value.String()))
	}
	return minheap.Find(cmd.Context(), sweep, cmd.OutOrStdout(), newProgress(cmd.ErrOrStderr()).Note)
}
