// Package suggest finds the valid name nearest to a misspelt one. It is a leaf.
package suggest

import (
	"fmt"
	"path"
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
	return fmt.Sprintf("unknown %s %q; did you mean %q? (valid: %s)",
		kind, name, Nearest(name, valid), strings.Join(valid, ", "))
}

// Nearest returns the valid name that takes the fewest edits to reach.
func Nearest(name string, valid []string) string {
	name = strings.ToLower(name[:min(len(name), maxNameBytes)])
	best, bestDistance := "", 0
	for _, candidate := range valid {
		lower := strings.ToLower(candidate)
		// "serial" is one slip away from "model/serial", not six.
		distance := min(levenshtein.ComputeDistance(name, lower), 1+levenshtein.ComputeDistance(name, path.Base(lower)))
		if best == "" || distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best
}
