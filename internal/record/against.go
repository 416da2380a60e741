package record

import "slices"

// In a run against another commit, each cell that was built twice has SideKey among its varied keys.
const (
	SideKey  = "side"
	BaseSide = "base"
	NewSide  = "new"
)

// Against says what the sides of a run were, and how they are judged.
type Against struct {
	// Ref is as the user wrote it, and Commit is what it named.
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
	// Head is the work tree's commit. Dirty says that its tracked files had changes.
	Head  string `json:"head"`
	Dirty bool   `json:"dirty"`
	// Metrics is empty for the default ones.
	Metrics   []string `json:"metrics,omitempty"`
	Threshold float64  `json:"threshold"`
	// Sweep and Flags are the rest of the command that repeats the run, and bear on no figure.
	// Sweep is from the repository's root, if it lies there.
	Sweep string   `json:"sweep,omitempty"`
	Flags []string `json:"flags,omitempty"`
}

// Sides names the two sides for a reader.
func (a *Against) Sides() (base, now string) {
	const shortDigits = 12
	short := func(commit string) string { return commit[:min(len(commit), shortDigits)] }
	base, now = short(a.Commit), "the work tree ("+short(a.Head)
	if a.Ref != a.Commit && a.Ref != base {
		base = a.Ref + " (" + base + ")"
	}
	if a.Dirty {
		now += " and uncommitted changes"
	}
	return base, now + ")"
}

// Side returns BaseSide, NewSide, or "" for a cell that was built once.
func (c Cell) Side() string { return c.Varied(SideKey) }

// Sideless returns the cell as both sides share it.
func (c Cell) Sideless() Cell {
	c.Vary = slices.DeleteFunc(slices.Clone(c.Vary), func(s Setting) bool { return s.Key == SideKey })
	return c
}
