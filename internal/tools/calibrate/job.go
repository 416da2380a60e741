package calibrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/scratch"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/document"
)

// Job is a calibration, a validation, or one and then the other. Its fields are the flags of "gcbench calibrate".
type Job struct {
	Bench
	// Out is the file to write, and From the one to validate. OutChosen says that the user named the first.
	Out, From             string
	OutChosen             bool
	Validating, ShowCells bool
	Seed                  int64
}

// existing returns the calibration in Out, or nil. It refuses to replace any other kind of file.
func (j *Job) existing() (*calibration.File, error) {
	switch {
	case j.Seed < 0:
		return nil, fault.Inputf("--seed is %d; give a number from 0 up", j.Seed)
	case j.Out == "" || strings.EqualFold(j.Out, calibration.BuiltInName) || strings.EqualFold(j.Out, string(record.HostCosts)):
		return nil, fault.Inputf("--out needs the name of a file, such as calibration.json")
	}
	var old *calibration.File
	if _, err := os.Stat(j.Out); !errors.Is(err, fs.ErrNotExist) {
		if old, err = calibration.Read(j.Out); err != nil {
			return nil, fault.Inputf("--out replaces only a calibration; give another name, or remove the file: %w", err)
		}
	}
	if j.Validating {
		if err := document.CheckOwned("", j.plotPath()); err != nil {
			return nil, err
		}
	}
	// Better to learn now than in ten minutes that it cannot be written.
	probe := j.Out + record.PartialSuffix
	if err := errors.Join(os.MkdirAll(filepath.Dir(j.Out), 0o777), os.WriteFile(probe, nil, 0o666), os.Remove(probe)); err != nil {
		return nil, fmt.Errorf("cannot write in %s; give --out a file in another folder", filepath.Dir(j.Out))
	}
	return old, nil
}

// toValidate returns the calibration to validate, or nil to make one.
func (j *Job) toValidate(old *calibration.File) (*calibration.File, error) {
	switch {
	case j.From != "" && old != nil && filepath.Clean(j.From) != filepath.Clean(j.Out) && !j.OutChosen:
		return nil, fault.Inputf("the validated copy of %s would replace %s; give --out another name, or that one", j.From, j.Out)
	case j.From != "":
		return calibration.Read(j.From)
	case j.Validating:
		return old, nil
	}
	return nil, nil
}

// writeOver writes new fits to Out, and keeps its other collectors.
func (j *Job) writeOver(old, file *calibration.File) error {
	whole := file.Over(old)
	for _, fit := range whole.Collectors[len(file.Collectors):] {
		if fit.Host == nil {
			j.Note(fmt.Sprintf("keeping the fit of model/%s in %s", fit.Model, j.Out))
		} else {
			j.Note(fmt.Sprintf("warning: keeping the fit of model/%s in %s, whose seconds are those of another host (%s)", fit.Model, j.Out, fit.Host))
		}
	}
	return whole.Write(j.Out)
}

// Run does the job, and prints what it found.
func (j *Job) Run(ctx context.Context, w io.Writer) error {
	old, err := j.existing()
	if err != nil {
		return err
	}
	file, err := j.toValidate(old)
	if err != nil {
		return err
	}
	if j.Dir == "" {
		temporary, err := scratch.Temporary()
		if err != nil {
			return err
		}
		defer temporary.Remove()
		j.Dir = temporary.Dir
	}
	show := func(text string) { fmt.Fprintln(w, text) }
	if file == nil {
		if file, err = j.Calibrate(ctx); err != nil {
			return err
		}
		if err := j.writeOver(old, file); err != nil {
			return err
		}
		for i := range file.Collectors {
			if fit := &file.Collectors[i]; j.ShowCells {
				show(Cells(fit, fit.Residuals))
			}
		}
		show(Residuals(file))
	}
	if !j.Validating {
		show(escape.Terminal(fmt.Sprintf("Wrote %[1]s. A sweep uses it with \"calibration: %[1]s\". For its error: gcbench calibrate --validate --out %[2]s", j.Out, escape.Shell(j.Out))))
		return nil
	}
	j.Note("validating " + cmp.Or(file.Name, j.Out))
	verdict, err := j.Validate(ctx, file, j.Seed)
	if err != nil {
		return err
	}
	var mismatches []string
	for _, fit := range verdict.Fits {
		if slices.Contains(verdict.scaled, fit) {
			mismatches = append(mismatches, "the built-in costs are from another host, so these are their errors once scaled to this one, as \"calibration: host\" scales them")
		} else {
			mismatches = append(mismatches, file.Mismatches(fit, j.Machine.Host, fit.Validation.Runtime)...)
		}
		if j.ShowCells {
			show(Cells(fit, fit.Validation.Cells))
		}
	}
	for _, mismatch := range lists.Distinct(mismatches, strings.Clone) {
		j.Note("warning: " + mismatch)
	}
	show(verdict.Text())
	plot := j.plotPath()
	if err := errors.Join(file.Write(j.Out), record.WriteFile(plot, verdict.WritePlot)); err != nil {
		return err
	}
	show(escape.Terminal(fmt.Sprintf("Wrote the errors to %s, and the plot to %s.", j.Out, plot)))
	return nil
}

func (j *Job) plotPath() string { return strings.TrimSuffix(j.Out, ".json") + ".svg" }
