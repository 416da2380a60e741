package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/scratch"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/tools/calibrate"
)

type calibrateFlags struct {
	calibrate.Bench
	out, from           string
	validate, showCells bool
	seed                int64
}

func calibrateCommand() *cobra.Command {
	var f calibrateFlags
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
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.Quick, "quick", false, "use a few small workloads, which only correct the built-in costs")
	flags.BoolVar(&f.validate, "validate", false, "find the error on cells that the fit never saw")
	flags.StringVar(&f.out, "out", "calibration.json", "the `FILE` to write; a validation's plot goes beside it")
	flags.StringVar(&f.from, "from", "", "the calibration `FILE` to validate, or built-in")
	flags.Int64Var(&f.seed, "seed", 1, "draws the validation's heaps and random workloads")
	flags.StringSliceVar(&f.Models, "collector", nil, "only these `collectors`, such as go,g1")
	flags.StringVar(&f.Dir, "runs", "", "keep the real forks in `DIR`, and use those that are there already")
	flags.BoolVar(&f.showCells, "cells", false, "print every cell, measured and modelled")
	return cmd
}

// existing returns the calibration to validate, or nil to make one. It refuses to replace any other kind of file.
func (f *calibrateFlags) existing(cmd *cobra.Command) (*calibration.File, error) {
	switch {
	case !f.validate && (f.from != "" || cmd.Flags().Changed("seed")):
		return nil, fault.Inputf("--from and --seed are for a validation; add --validate")
	case f.seed < 0:
		return nil, fault.Inputf("--seed is %d; give a number from 0 up", f.seed)
	case f.out == "" || strings.EqualFold(f.out, calibration.BuiltInName):
		return nil, fault.Inputf("--out needs the name of a file, such as calibration.json")
	}
	var old *calibration.File
	if _, err := os.Stat(f.out); !errors.Is(err, fs.ErrNotExist) {
		if old, err = calibration.Read(f.out); err != nil {
			return nil, fault.Inputf("--out replaces only a calibration; give another name, or remove the file: %w", err)
		}
	}
	// Better to learn now than in ten minutes that it cannot be written.
	probe := f.out + record.PartialSuffix
	if err := errors.Join(os.MkdirAll(filepath.Dir(f.out), 0o777), os.WriteFile(probe, nil, 0o666), os.Remove(probe)); err != nil {
		return nil, fmt.Errorf("cannot write in %s; give --out a file in another folder", filepath.Dir(f.out))
	}
	switch {
	case f.from != "" && old != nil && filepath.Clean(f.from) != filepath.Clean(f.out) && !cmd.Flags().Changed("out"):
		return nil, fault.Inputf("the validated copy of %s would replace %s; give --out another name, or that one", f.from, f.out)
	case f.from != "":
		return calibration.Read(f.from)
	case f.validate:
		return old, nil
	}
	return nil, nil
}

func (f *calibrateFlags) run(cmd *cobra.Command) error {
	file, err := f.existing(cmd)
	if err != nil {
		return err
	}
	if f.Dir == "" {
		temporary, err := scratch.Temporary()
		if err != nil {
			return err
		}
		defer temporary.Remove()
		f.Dir = temporary.Dir
	}
	f.Kinds, f.Machine, f.Version, f.Note = catalog.Kinds(), host.Probe(), version(), newProgress(cmd.ErrOrStderr()).Note
	show := func(text string) { fmt.Fprintln(cmd.OutOrStdout(), text) }
	if file == nil {
		if file, err = f.Calibrate(cmd.Context()); err == nil {
			err = file.Write(f.out)
		}
		if err != nil {
			return err
		}
		for i := range file.Collectors {
			if fit := &file.Collectors[i]; f.showCells {
				show(calibrate.Cells(fit, fit.Residuals))
			}
		}
		show(calibrate.Residuals(file))
	}
	if !f.validate {
		show(escape.Terminal(fmt.Sprintf("Wrote %[1]s. A sweep uses it with \"calibration: %[1]s\". For its error: gcbench calibrate --validate --out %[2]s", f.out, escape.Shell(f.out))))
		return nil
	}
	f.Note("validating " + cmp.Or(file.Name, f.out))
	verdict, err := f.Validate(cmd.Context(), file, f.seed)
	if err != nil {
		return err
	}
	for _, fit := range verdict.Fits {
		printWarnings(cmd, file.Mismatches(fit, f.Machine.Host, fit.Validation.Runtime))
		if f.showCells {
			show(calibrate.Cells(fit, fit.Validation.Cells))
		}
	}
	show(verdict.Text())
	plot := strings.TrimSuffix(f.out, ".json") + ".svg"
	if err := errors.Join(file.Write(f.out), record.WriteFile(plot, verdict.WritePlot)); err != nil {
		return err
	}
	show(escape.Terminal(fmt.Sprintf("Wrote the errors to %s, and the plot to %s.", f.out, plot)))
	return nil
}
