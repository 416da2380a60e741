package target

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/record"
)

// CreateFile makes a file of the fork in a folder of the run, and lists it in o. It returns nil if the run has no folder.
func CreateFile(o *record.Outcome, fork Fork, folder, suffix string) (*os.File, error) {
	if fork.Dir == "" {
		return nil, nil
	}
	name := folder + "/" + fork.Stem + suffix
	path := filepath.Join(fork.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, textfile.Explain(path, err)
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, textfile.Explain(path, err)
	}
	o.Files = append(o.Files, name)
	return file, nil
}

// KeepLog copies a file to the run's logs, if the fork wrote it, and returns its name there.
func KeepLog(o *record.Outcome, fork Fork, path, suffix string) (string, error) {
	from, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer from.Close()
	to, err := CreateFile(o, fork, "logs", suffix)
	if to == nil {
		return "", err
	}
	_, err = io.Copy(to, from)
	return o.Files[len(o.Files)-1], errors.Join(err, to.Close())
}
