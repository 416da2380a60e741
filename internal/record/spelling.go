package record

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
)

const variablePrefix = "env."

// IsVariable reports whether a key of vary is an environment variable, whose value is text to be kept as it is.
func IsVariable(key string) bool { return strings.HasPrefix(strings.ToLower(key), variablePrefix) }

// NewSetting labels a value of a key. It quotes a variable's where a table or a CSV file would lose or hide some of it.
func NewSetting(key, value string) Setting {
	hidden := func(r rune) bool { return !unicode.IsPrint(r) }
	if IsVariable(key) && (value == "" || value != strings.TrimSpace(value) || value[0] == '"' || strings.ContainsFunc(value, hidden)) {
		value = strconv.Quote(value)
	}
	return Setting{key, value}
}

// tidied returns a variable's value in the form that a run without ExactText stored, less its letter case.
func tidied(value string) string {
	return strings.ToLower(units.Tidy(strings.TrimSpace(strings.NewReplacer("\u00a0", " ", "\u200b", "", "\ufeff", "").Replace(value))))
}

// unquoted undoes the quotes of NewSetting.
func unquoted(label string) string {
	if value, err := strconv.Unquote(label); err == nil && label[0] == '"' {
		return value
	}
	return label
}

// tidyKey is the same for every way in which a run may have labelled the cell.
func (c Cell) tidyKey() string {
	c.Vary = lists.Map(c.Vary, func(s Setting) Setting {
		if IsVariable(s.Key) {
			s.Value = tidied(unquoted(s.Value))
		}
		return s
	})
	return c.Key()
}

// VariesVariable reports whether any key of vary is an environment variable.
func (r *Run) VariesVariable() bool { return slices.ContainsFunc(r.VaryKeys, IsVariable) }

// hasExactLabels reports whether the run is known to label variables as they were given. A bare CSV file shows it only by a label that is not tidy.
func (r *Run) hasExactLabels() bool {
	if r.Manifest != nil {
		return r.Manifest.ExactText
	}
	return slices.ContainsFunc(r.Forks, func(f *Fork) bool {
		return slices.ContainsFunc(f.Vary, func(s Setting) bool { return IsVariable(s.Key) && units.Tidy(unquoted(s.Value)) != s.Value })
	})
}

// Spellings matches the cells of runs that labelled the values "1.10" and "007" as 1.1 and 7 with those of runs that did not.
type Spellings map[string][]Resolved

// SpellingsOf learns the labels of some runs.
func SpellingsOf(runs ...*Run) Spellings {
	s := Spellings{}
	for _, run := range runs {
		s.Learn(run)
	}
	return s
}

// Learn notes a run's labels, if they are exact.
func (s Spellings) Learn(run *Run) {
	if !run.VariesVariable() || !run.hasExactLabels() {
		return
	}
	for _, fork := range run.Forks {
		key := fork.tidyKey()
		if !slices.ContainsFunc(s[key], func(c Resolved) bool { return c.Key() == fork.Key() && c.ProgramHash == fork.ProgramHash }) {
			s[key] = append(s[key], fork.Resolved)
		}
	}
}

// Respell returns the run, or a copy of it in which each tidied label is the exact one that it stands for.
func (s Spellings) Respell(run *Run) *Run {
	if len(s) == 0 || !run.VariesVariable() || run.hasExactLabels() {
		return run
	}
	respelt := *run
	respelt.Forks = lists.Map(run.Forks, func(f *Fork) *Fork {
		fork := *f
		fork.Vary = s.labelsOf(f.Resolved)
		return &fork
	})
	if run.Manifest != nil {
		respelt.Manifest = new(*run.Manifest)
		respelt.Manifest.Cells = lists.Map(run.Manifest.Cells, func(c PlannedCell) PlannedCell {
			c.Vary = s.labelsOf(c.Resolved)
			return c
		})
	}
	return &respelt
}

// labelsOf keeps a cell's own labels unless just one other spelling fits. The hash has the value as it was given, and so can choose among several.
func (s Spellings) labelsOf(cell Resolved) []Setting {
	candidates := s[cell.tidyKey()]
	if same := lists.Filter(candidates, func(c Resolved) bool { return c.ProgramHash == cell.ProgramHash }); len(same) > 0 {
		candidates = same
	}
	if len(lists.Distinct(candidates, Resolved.Key)) == 1 {
		return candidates[0].Vary
	}
	return cell.Vary
}

// RespellAll gives the runs one spelling of each cell.
func RespellAll(runs []*Run) []*Run { return lists.Map(runs, SpellingsOf(runs...).Respell) }
