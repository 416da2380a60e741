package reports

import (
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/gcbench/gcbench/internal/base/lists"
)

// withStops ends each line as a sentence.
func withStops(lines []string) []string {
	return lists.Map(lines, func(line string) string { return line + "." })
}

// clause is what a sentence says of one subject.
type clause struct{ subject, predicate string }

// sentence joins the subjects that share a predicate. It is empty with no clauses.
func sentence(lead string, clauses []clause) string {
	const maxParts = 12 // past which nobody reads on
	var parts []string
	for _, same := range lists.GroupBy(clauses, func(c clause) string { return c.predicate }) {
		parts = append(parts, list(lists.Map(same, func(c clause) string { return c.subject }))+", "+same[0].predicate)
	}
	if len(parts) == 0 {
		return ""
	}
	if len(parts) > maxParts {
		parts = append(parts[:maxParts], "the tables have the rest")
	}
	return lead + ": " + strings.Join(parts, "; ") + "."
}

// list joins words as a sentence does.
func list(words []string) string { return english.WordSeries(words, "and") }

// capitalised is for gcbench's own words, which are ASCII.
func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
