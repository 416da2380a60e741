package reports

import (
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
)

func mapped[T, U any](items []T, f func(T) U) []U {
	all := make([]U, len(items))
	for i, item := range items {
		all[i] = f(item)
	}
	return all
}

// distinct returns each name that the items have, once, in order of first appearance. It leaves out the empty one.
func distinct[T any](items []T, name func(T) string) (names []string) {
	for _, item := range items {
		if n := name(item); n != "" && !slices.Contains(names, n) {
			names = append(names, n)
		}
	}
	return names
}

// list joins words as a sentence does.
func list(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// clause is what a sentence says of one subject.
type clause struct{ subject, predicate string }

// sentence joins the subjects that share a predicate. It is empty with no clauses.
func sentence(lead string, clauses []clause) string {
	const maxParts = 12 // past which nobody reads on
	var parts []string
	for _, same := range analysis.Split(clauses, func(c clause) string { return c.predicate }) {
		parts = append(parts, list(mapped(same, func(c clause) string { return c.subject }))+", "+same[0].predicate)
	}
	if len(parts) == 0 {
		return ""
	}
	if len(parts) > maxParts {
		parts = append(parts[:maxParts], "the tables have the rest")
	}
	return lead + ": " + strings.Join(parts, "; ") + "."
}
