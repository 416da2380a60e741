package command

import (
	"fmt"
	"slices"

	"github.com/gcbench/gcbench/internal/measure/sampler"
)

// WithStacks returns a Go program whose results have the stacks that the sampler saw.
func (p *Program) WithStacks() *Program {
	sampled := *p
	sampled.keepStacks = true
	return &sampled
}

// nameStacks keeps those of the measured iterations. It runs before cleanup, which may delete the program.
func (a *attempt) nameStacks(profile *sampler.Profile) (err error) {
	if profile == nil {
		return a.noSamples
	}
	a.Stacks, err = profile.Stacks(a.ExecutablePath(), func(timeNs int64) bool {
		return slices.ContainsFunc(a.windows, func(w window) bool { return !w.warmup && w.from.atNs <= timeNs && timeNs < w.to.atNs })
	})
	if err != nil {
		return fmt.Errorf("the program's symbols cannot be read: %w", err)
	}
	return nil
}

// ExecutablePath is Executable as gcbench can open it.
func (p *Program) ExecutablePath() string {
	if path, err := p.Find(p.Executable); err == nil {
		return path
	}
	return p.Executable
}
