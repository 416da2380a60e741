package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/workloads"
)

func listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list [COLLECTOR]",
		Short: "List the workloads, collectors and ready sweeps, or a collector's options",
		Example: `  gcbench list
  gcbench list model/parallel`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			out := newColumns(cmd.OutOrStdout())
			if len(args) == 0 {
				return cmp.Or(listAll(out), out.Flush())
			}
			kind, err := target.Find(catalog.Kinds(), args[0])
			if err != nil {
				return fault.Input(err)
			}
			out.linef("%s (%s): %s\n", kind.Name, kind.Basis, kind.Summary)
			out.row("option", "default", "meaning")
			for _, o := range kind.Options {
				out.row(o.Name, o.Default, o.Help)
			}
			return out.Flush()
		},
	}
}

func listAll(out columns) error {
	out.linef("Workloads")
	for _, name := range workloads.BuiltIn.Names() {
		w, err := workloads.Load(name)
		if err != nil {
			return err
		}
		out.row(w.Name, w.Description)
	}
	out.linef("\nCollectors ('gcbench list COLLECTOR' shows its options)")
	for _, kind := range catalog.Kinds() {
		state, summary := "available", kind.Summary
		if kind.Available != nil {
			if err := kind.Available(); err != nil {
				state, summary = "unavailable", err.Error()
			}
		}
		out.row(kind.Name, string(kind.Basis), state, summary)
	}
	out.linef("\nReady sweeps")
	out.row(strings.Join(plan.Ready.Names(), ", "))
	return nil
}
