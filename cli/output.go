package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/render/table"
)

type columns struct{ *table.Printer }

func newColumns(w io.Writer) columns { return columns{table.NewPrinter(w)} }

func (c columns) linef(format string, args ...any) { c.Linef(format, args...) }

func (c columns) row(fields ...string) { c.Row(fields...) }

func printWarnings(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", escape.Terminal(warning))
	}
}
