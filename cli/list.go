package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/render/table"
)

func listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list [COLLECTOR]",
		Short: "List the workloads, collectors and ready sweeps, or a collector's options",
		Example: `  gcbench list
  gcbench list model/parallel`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			out := table.NewPrinter(cmd.OutOrStdout())
			if len(args) == 0 {
				return cmp.Or(listAll(out), out.Flush())
			}
			kind, err := target.Find(catalog.Kinds(), args[0])
			if err != nil {
				return fault.Input(err)
			}
			out.Linef("%s (%s): %s\n", kind.Name, kind.Basis, kind.Summary)
			out.Row("option", "default", "meaning")
			for _, o := range kind.Options() {
				out.Row(o.Name, o.Default, o.Help)
			}
			return out.Flush()
		},
	}
}

func listAll(out *table.Printer) error {
	out.Linef("Workloads")
	for _, name := range compile.BuiltIn.Names() {
		w, err := compile.Load(name)
		if err != nil {
			return err
		}
		out.Row(w.Name, w.Description)
	}
	out.Linef("\nCollectors ('gcbench list COLLECTOR' shows its options)")
	for _, kind := range catalog.Kinds() {
		state, summary := "available", kind.Summary
		if kind.Available != nil {
			if err := kind.Available(); err != nil {
				state, summary = "unavailable", err.Error()
			}
		}
		out.Row(kind.Name, string(kind.Basis), state, summary)
	}
	out.Linef("\nReady sweeps")
	out.Row(strings.Join(plan.Ready.Names(), ", "))
	return nil
}
