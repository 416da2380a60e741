// Package suggest finds the valid name nearest to a misspelt one. It is a leaf.
package suggest

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/gcbench/gcbench/internal/base/lists"
)

// maxNameBytes bounds the quadratic cost of comparing names.
const maxNameBytes = 100

// Unknown words the refusal of a name, with the valid one that it may be a slip for, and the others.
func Unknown(kind, name string, valid []string) string {
	if len(name) > maxNameBytes {
		name = strings.ToValidUTF8(name[:maxNameBytes], "") + "…"
	}
	message := fmt.Sprintf("unknown %s %q", kind, name)
	nearest, found := Nearest(name, valid)
	switch {
	case len(valid) == 0:
		return message + "; none is allowed here"
	case !found:
		return fmt.Sprintf("%s (valid: %s)", message, strings.Join(valid, ", "))
	case len(valid) == 1 || distance(strings.ToLower(name), nearest) <= 2:
		// After a slip of a letter or two, the whole list is only noise.
		return fmt.Sprintf("%s; did you mean %q?", message, nearest)
	}
	return fmt.Sprintf("%s; did you mean %q? (valid: %s)", message, nearest, strings.Join(valid, ", "))
}

// Nearest returns the valid name that takes the fewest edits to reach, of those that resemble the name at all.
func Nearest(name string, valid []string) (nearest string, found bool) {
	name = strings.ToLower(name[:min(len(name), maxNameBytes)])
	alike := lists.Filter(valid, func(candidate string) bool { return resembles(name, candidate) })
	if len(alike) == 0 {
		return "", false
	}
	return slices.MinFunc(alike, func(a, b string) int { return distance(name, a) - distance(name, b) }), true
}

// resembles reports whether at least half of the name's letters stay, or one holds the other, as pause_goal does pause.
func resembles(name, candidate string) bool {
	const leastPartBytes = 3 // fewer letters turn up in any word
	holds := func(whole, part string) bool { return len(part) >= leastPartBytes && strings.Contains(whole, part) }
	lower := strings.ToLower(candidate)
	return 2*distance(name, candidate) <= utf8.RuneCountInString(name) || holds(lower, name) || holds(name, path.Base(lower))
}

func distance(name, candidate string) int {
	lower := strings.ToLower(candidate)
	// "g1" is nearer to "model/g1" than to "go".
	return min(levenshtein.ComputeDistance(name, lower), levenshtein.ComputeDistance(name, path.Base(lower)))
}
