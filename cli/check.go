package cli

import (
	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/tools/check"
)

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check FILE",
		Short: "Check a sweep or a workload, and print its plan",
		Long: `Check a sweep or a workload, given as a file or by its built-in name, and measure nothing.

For a sweep it prints the cells, the live sizes and the expected time. For a
workload it prints the real objects that it becomes on each runtime. Your own
programs are built, and each benchmark or script is run once to see what it holds.`,
		Example: `  gcbench check configs/sweep.yaml
  gcbench check petclinic`,
		Args: oneArgument("a sweep or a workload"),
		RunE: func(cmd *cobra.Command, args []string) error {
			warnings, err := check.File(cmd.Context(), args[0], cmd.OutOrStdout())
			printWarnings(cmd, warnings)
			return err
		},
	}
}
