// Package suggest finds the valid name nearest to a misspelt one. It is a leaf.
package suggest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxNameBytes bounds the quadratic cost of comparing names.
const maxNameBytes = 100

// Unknown words the refusal of a name, with the nearest valid one and the others.
func Unknown(kind, name string, valid []string) string {
	if len(name) > maxNameBytes {
		name = strings.ToValidUTF8(name[:maxNameBytes], "") + "…"
	}
	switch len(valid) {
	case 0:
		return fmt.Sprintf("unknown %s %q; none is allowed here", kind, name)
	case 1:
		return fmt.Sprintf("unknown %s %q; did you mean %q?", kind, name, valid[0])
	}
	message, nearest := fmt.Sprintf("unknown %s %q; did you mean", kind, name), Nearest(name, valid)
	// After a slip of a letter or two, the whole list is only noise.
	if distance(strings.ToLower(name), nearest) <= 2 {
		return fmt.Sprintf("%s %q?", message, nearest)
	}
	return fmt.Sprintf("%s %q? (valid: %s)", message, nearest, strings.Join(valid, ", "))
}

// Nearest returns the valid name that takes the fewest edits to reach.
func Nearest(name string, valid []string) string {
	name = strings.ToLower(name[:min(len(name), maxNameBytes)])
	return slices.MinFunc(valid, func(a, b string) int { return distance(name, a) - distance(name, b) })
}

func distance(name, candidate string) int {
	lower := strings.ToLower(candidate)
	// "g1" is nearer to "model/g1" than to "go".
	return min(levenshtein.ComputeDistance(name, lower), levenshtein.ComputeDistance(name, path.Base(lower)))
}
