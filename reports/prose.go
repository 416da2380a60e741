package reports

import (
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
)

func names[T any](items []T, name func(T) string) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = name(item)
	}
	return all
}

func seriesNames(cells []*cell) string {
	return list(names(cells, func(c *cell) string { return c.Series }))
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
		parts = append(parts, list(names(same, func(c clause) string { return c.subject }))+", "+same[0].predicate)
	}
	if len(parts) == 0 {
		return ""
	}
	if len(parts) > maxParts {
		parts = append(parts[:maxParts], "the tables have the rest")
	}
	return lead + ": " + strings.Join(parts, "; ") + "."
}
