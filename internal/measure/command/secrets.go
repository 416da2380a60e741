package command

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// A concealer writes ${NAME} in place of a variable's value. The zero one changes nothing.
type concealer struct{ replacer *strings.Replacer }

func (c concealer) conceal(text []byte) []byte {
	if c.replacer == nil {
		return text
	}
	return []byte(c.replacer.Replace(string(text)))
}

// secrets conceals each value of Env that may be secret.
// A program may print them, and its output goes into a run folder that people share.
func (s *Spec) secrets() concealer {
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
		return concealer{}
	}
	// One value may start another.
	slices.SortStableFunc(pairs, func(a, b []string) int { return len(b[0]) - len(a[0]) })
	return concealer{strings.NewReplacer(slices.Concat(pairs...)...)}
}
