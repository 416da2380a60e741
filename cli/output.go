package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/escape"
)

// columns prints lines, and lines up the fields of neighbouring rows.
type columns struct{ *tabwriter.Writer }

func newColumns(w io.Writer) columns { return columns{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)} }

func (c columns) linef(format string, args ...any) {
	fmt.Fprintln(c, escape.Terminal(fmt.Sprintf(format, args...)))
}

func (c columns) row(fields ...string) {
	for i := range fields {
		fields[i] = escape.Terminal(fields[i])
	}
	fmt.Fprintln(c, "  "+strings.TrimRight(strings.Join(fields, "\t"), "\t"))
}

func printWarnings(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", escape.Terminal(warning))
	}
}
