package cli

import (
	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/tools/calibrate"
)

func calibrateCommand() *cobra.Command {
	var f calibrate.Job
	cmd := &cobra.Command{
		Use:   "calibrate",
		Short: "Fit the model's unit costs to this machine, and report its error",
		Long: `Run small training workloads on the real collectors that are here, fit each
model's unit costs to them, and write a file that a sweep can name with
"calibration:". Go alone is enough. It takes at most 10 minutes, or 1 with --quick.

--validate holds the models against the real collectors on workloads and heaps
that the fit never saw, and stores their error in the file, for reports to state.
It takes the fit in --from or --out, and makes one first if there is none.`,
		Example: `  gcbench calibrate --quick
  gcbench calibrate --out mine.json
  gcbench calibrate --validate --out mine.json --seed 7
  gcbench calibrate --validate --from built-in`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !f.Validating && (f.From != "" || cmd.Flags().Changed("seed")) {
				return fault.Inputf("--from and --seed are for a validation; add --validate")
			}
			f.OutChosen = cmd.Flags().Changed("out")
			f.Kinds, f.Machine, f.Note = catalog.Kinds(), host.Probe(), newProgress(cmd.ErrOrStderr()).Note
			return f.Run(cmd.Context(), cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.Quick, "quick", false, "use a few small workloads, which only correct the built-in costs")
	flags.BoolVar(&f.Validating, "validate", false, "find the error on cells that the fit never saw")
	flags.StringVar(&f.Out, "out", "calibration.json", "the `FILE` to write; a validation's plot goes beside it")
	flags.StringVar(&f.From, "from", "", "the calibration `FILE` to validate, or built-in")
	flags.Int64Var(&f.Seed, "seed", 1, "draws the validation's heaps and random workloads")
	flags.StringSliceVar(&f.Models, "collector", nil, "only these `collectors`, such as go,g1")
	flags.StringVar(&f.Dir, "runs", "", "keep the real forks in `DIR`, and use those that are there already")
	flags.BoolVar(&f.ShowCells, "cells", false, "print every cell, measured and modelled")
	return cmd
}
