package calibrate

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/record"
)

// cachePath is keyed by all that a fit depends on. The machine's name is there for a home folder that many share.
func (h *Host) cachePath(m *hostModel) (string, error) {
	base, err := os.UserCacheDir()
	machine := h.machine.Host
	key := sha256.Sum256(fmt.Appendln(nil,
		machine.Name, machine.OS, machine.Arch, machine.CPUModel, machine.CPUs, machine.QuotaCPUs, len(h.machine.Allowed), m.runtime, m.reference.Hash()))
	return filepath.Join(base, "gcbench", "calibration", fmt.Sprintf("%s-%x.json", m.reference.Model, key[:8])), err
}

// cached returns nil where the cache has no sound fit.
func (h *Host) cached(m *hostModel) *calibration.File {
	path, err := h.cachePath(m)
	if err != nil {
		return nil
	}
	if _, err := os.Stat(path); err != nil {
		return nil
	}
	file, err := calibration.Read(path)
	if err != nil || !isWholeFit(file, m.reference) {
		h.note(fmt.Sprintf("%s is damaged or from a later release, so it is not used", path))
		return nil
	}
	file.Name = string(record.HostCosts)
	return file
}

func isWholeFit(file *calibration.File, reference *calibration.Fit) bool {
	fit := file.Find(reference.Model)
	if fit == nil || file.Origin != record.HostCosts || len(file.ProbeSeconds) == 0 || slices.Min(file.ProbeSeconds) <= 0 {
		return false
	}
	for work := range reference.CostsPs {
		if fit.CostsPs[work] == 0 {
			return false
		}
	}
	return true
}

// keep stores a model's best fit. It is written under a name of its own first, since two runs may fit at once.
func (h *Host) keep(m *hostModel) error {
	path, err := h.cachePath(m)
	if err != nil {
		return err
	}
	own := path + "." + rand.Text()
	if err := m.best.Write(own); err != nil {
		return err
	}
	err = os.Rename(own, path)
	if removeErr := os.Remove(own); !errors.Is(removeErr, fs.ErrNotExist) {
		return errors.Join(err, removeErr)
	}
	return err
}
