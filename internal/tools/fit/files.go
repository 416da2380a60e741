package fit

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/logs/profiles"
)

// Write fits a workload to the files of a log and at most one profile, and writes it to a new file.
func Write(ctx context.Context, path string, inputs []gclog.Input, o Options) (*Result, error) {
	// Trials take a while, so a file that cannot be written is refused first.
	if err := createWorkloadFile(path, ""); err != nil {
		return nil, fault.Input(err)
	}
	if err := os.Remove(path); err != nil {
		return nil, err
	}
	log, profile, err := sortInputs(inputs)
	if err != nil {
		return nil, err
	}
	result, err := Fit(ctx, log, profile, o)
	if err != nil {
		return nil, err
	}
	return result, createWorkloadFile(path, result.File())
}

// sortInputs sorts them into the files of a log and at most one profile.
func sortInputs(inputs []gclog.Input) (log []gclog.Input, profile *profiles.File, err error) {
	for _, input := range inputs {
		// A pipe can be read only once, and the log's reader explains what cannot be read at all.
		if info, err := os.Stat(input.Name); input.Reader != nil || err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
			log = append(log, input)
			continue
		}
		file, err := profiles.Open(input.Name)
		if errors.Is(err, profiles.ErrOtherText) {
			log = append(log, input)
			continue
		}
		if err == nil {
			err = file.Want(profiles.Heap, profiles.Histogram)
		}
		if err != nil {
			return nil, nil, err
		}
		if profile != nil {
			return nil, nil, fault.Inputf("%s and %s are both profiles; give one, with a GC log", profile.Name, file.Name)
		}
		profile = file
	}
	if len(log) == 0 {
		return nil, nil, fault.Inputf("%s: a %s shows no collections; give a GC log too", profile.Name, profile.Kind)
	}
	return log, profile, nil
}

func createWorkloadFile(path, text string) error {
	err := textfile.Create(path, text)
	if errors.Is(err, fs.ErrExist) {
		return fault.Inputf("%s exists, and is never overwritten; remove it, or give another --out", path)
	}
	return err
}
