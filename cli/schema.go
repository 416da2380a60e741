package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/plan"
)

// fileKinds are the YAML formats.
var fileKinds = []string{"sweep", "workload"}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema {sweep | workload}",
		Short: "Print the JSON Schema of a sweep or a workload, for an editor",
		Long: `Print the JSON Schema of a sweep or a workload file, with this gcbench's collectors.

An editor with the YAML language server then completes, explains and checks the keys
of a file that begins with the line

  # yaml-language-server: $schema=sweep.schema.json

Only 'gcbench check' sees what depends on units, on other files or on this machine.`,
		Example: "  gcbench schema sweep > sweep.schema.json",
		Args:    oneArgument("sweep or workload"),
		RunE:    func(cmd *cobra.Command, args []string) error { return writeSchema(cmd.OutOrStdout(), args[0]) },
	}
}

func writeSchema(w io.Writer, kind string) error {
	switch strings.ToLower(kind) {
	case "sweep":
		return plan.Schema(catalog.Kinds()).Write(w, "A gcbench sweep")
	case "workload":
		return plan.WorkloadSchema().Write(w, "A gcbench workload")
	}
	return fault.Inputf("%s", suggest.Unknown("kind of file", kind, fileKinds))
}
