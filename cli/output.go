package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/escape"
)

func printWarnings(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", escape.Terminal(warning))
	}
}
