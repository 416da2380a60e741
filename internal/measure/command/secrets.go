package command

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// secrets returns what writes ${NAME} for each value of Env that may be secret, or nil if there is none.
// A program may print them, and its output goes into a run folder that people share.
func (s *Spec) secrets() *strings.Replacer {
	// Shorter text, such as 1 or true, turns up by chance, and to replace it would garble the output.
	const leastBytes = 6
	var pairs [][]string
	for _, item := range s.Env {
		name, value, _ := strings.Cut(item, "=")
		// Output comes a line at a time.
		for _, line := range lists.Map(strings.Split(value, "\n"), strings.TrimSpace) {
			if len(line) >= leastBytes && record.MayBeSecret(name, value) {
				// A log or a URL may hold it escaped.
				quoted, _ := json.Marshal(line) // text always encodes
				for _, form := range []string{line, string(quoted[1 : len(quoted)-1]), url.QueryEscape(line)} {
					pairs = append(pairs, []string{form, "${" + name + "}"})
				}
			}
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	// One value may start another.
	slices.SortStableFunc(pairs, func(a, b []string) int { return len(b[0]) - len(a[0]) })
	return strings.NewReplacer(slices.Concat(pairs...)...)
}
