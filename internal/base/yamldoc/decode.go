package yamldoc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/units"
)

const maxProblemsShown = 20

// MaxNameRunes bounds what Name reads.
const MaxNameRunes = 64

type problem struct {
	Pos
	message string
}

// Decoder turns nodes into values. It notes each problem and goes on, so that
// the user sees them all at once. A method given a nil or a bad node returns
// its fallback.
type Decoder struct {
	problems []problem
	failures int
}

// Failf notes a problem with a value.
func (d *Decoder) Failf(n *Node, format string, args ...any) {
	p := problem{n.Pos, fmt.Sprintf(format, args...)}
	if n.Name != "" {
		p.message = n.Name + ": " + p.message
	}
	d.add(p)
}

func (d *Decoder) add(p problem) {
	d.failures++
	if len(d.problems) <= maxProblemsShown && !slices.Contains(d.problems, p) {
		d.problems = append(d.problems, p)
	}
}

// Failures counts the problems noted so far.
func (d *Decoder) Failures() int { return d.failures }

// Err returns the problems in the order of their lines, or nil.
func (d *Decoder) Err() error {
	if len(d.problems) == 0 {
		return nil
	}
	slices.SortStableFunc(d.problems, func(a, b problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	lines := make([]string, len(d.problems))
	for i, p := range d.problems {
		switch {
		case i == maxProblemsShown:
			lines[i] = "and more problems"
		case p.File == "":
			lines[i] = p.message
		default:
			lines[i] = p.String() + ": " + p.message
		}
	}
	return fault.Input(errors.New(strings.Join(lines, "\n")))
}

// Map reports whether n is a map, and notes each key that is not among keys.
func (d *Decoder) Map(n *Node, keys ...string) bool {
	if n == nil {
		return false
	}
	if n.Kind != Map {
		d.Failf(n, "expected lines of \"key: value\", with keys among %s", strings.Join(keys, ", "))
		return false
	}
	for _, key := range n.Keys {
		if !slices.Contains(keys, Fold(key.Text)) {
			d.add(problem{key.Pos, suggest.Unknown("key", key.Text, keys)})
		}
	}
	return true
}

// Need returns the value under a key, and notes a problem if there is none.
func (d *Decoder) Need(n *Node, key, example string) *Node {
	value := n.Get(key)
	if value == nil {
		d.Failf(n, "%q is missing; add \"%s: %s\", for example", key, key, example)
	}
	return value
}

// List returns the items of a list. A list of one may be written bare.
func (d *Decoder) List(n *Node, maxItems int) []*Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == Null || n.Kind == List && len(n.Items) == 0:
		d.Failf(n, "the list is empty; give a value or remove the key")
		return nil
	case n.Kind != List:
		return []*Node{n}
	case len(n.Items) > maxItems:
		d.Failf(n, "%d items is over the limit of %d", len(n.Items), maxItems)
		return nil
	}
	return n.Items
}

// Parsed reads a single value with parse.
func Parsed[T any](d *Decoder, n *Node, fallback T, parse func(string) (T, error)) T {
	switch {
	case n == nil:
		return fallback
	case n.Kind == Null:
		d.Failf(n, "no value is given; give one or remove the key")
		return fallback
	case n.Kind != Scalar:
		d.Failf(n, "expected a single value, not a list or a map")
		return fallback
	}
	value, err := parse(n.Text)
	if err != nil {
		d.Failf(n, "%v", err)
		return fallback
	}
	return value
}

func bounded[T cmp.Ordered](d *Decoder, n *Node, fallback, least, most T, parse func(string) (T, error), show func(T) string) T {
	return Parsed(d, n, fallback, func(text string) (T, error) {
		value, err := parse(text)
		if err == nil && (value < least || value > most) {
			err = fmt.Errorf("%s is out of range; give a value from %s to %s", text, show(least), show(most))
		}
		return value, err
	})
}

// Text reads any single value.
func (d *Decoder) Text(n *Node, fallback string) string {
	return Parsed(d, n, fallback, func(text string) (string, error) { return text, nil })
}

// Name reads a short label that will stand in tables and plots.
func (d *Decoder) Name(n *Node, fallback string) string {
	return Parsed(d, n, fallback, func(text string) (string, error) {
		if text == "" || utf8.RuneCountInString(text) > MaxNameRunes || strings.ContainsFunc(text, unicode.IsControl) {
			return "", fmt.Errorf("a name is one line of 1 to %d characters", MaxNameRunes)
		}
		return text, nil
	})
}

// Int reads a whole number from least to most.
func (d *Decoder) Int(n *Node, fallback, least, most int) int {
	show := func(v int64) string { return strconv.FormatInt(v, 10) }
	return int(bounded(d, n, int64(fallback), int64(least), int64(most), units.ParseCount, show))
}

// IntOr is Int for a key that may also be a word, which the caller has looked for.
func (d *Decoder) IntOr(word string, n *Node, fallback, least, most int) int {
	if n != nil && n.Kind == Scalar && !strings.ContainsFunc(n.Text, unicode.IsDigit) {
		d.Failf(n, "%q is neither a count nor %q", n.Text, word)
		return fallback
	}
	return d.Int(n, fallback, least, most)
}

func showFloat(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// Float reads a number from least to most. It may be written as a percentage.
func (d *Decoder) Float(n *Node, fallback, least, most float64) float64 {
	return bounded(d, n, fallback, least, most, units.ParseShare, showFloat)
}

// Rate reads events per second, from least to most.
func (d *Decoder) Rate(n *Node, fallback, least, most float64) float64 {
	return bounded(d, n, fallback, least, most, units.ParseRate, func(v float64) string { return showFloat(v) + "/s" })
}

// Bytes reads a size with its unit.
func (d *Decoder) Bytes(n *Node, fallback, least, most int64) int64 {
	return bounded(d, n, fallback, least, most, units.ParseBytes, units.Bytes[int64])
}

// SmallBytes reads a size for which a bare number can only mean bytes.
func (d *Decoder) SmallBytes(n *Node, fallback, least, most int64) int64 {
	return bounded(d, n, fallback, least, most, func(text string) (int64, error) {
		if _, unit := units.Split(text); unit == "" {
			return units.ParseCount(text)
		}
		return units.ParseBytes(text)
	}, units.Bytes[int64])
}

// Duration reads a time with its unit.
func (d *Decoder) Duration(n *Node, fallback, least, most time.Duration) time.Duration {
	return bounded(d, n, fallback, least, most, units.ParseDuration, time.Duration.String)
}

// Bool reads true or false.
func (d *Decoder) Bool(n *Node, fallback bool) bool { return Parsed(d, n, fallback, units.ParseBool) }

// Choice reads one of the valid words, and returns its index.
func (d *Decoder) Choice(n *Node, fallback int, valid ...string) int {
	return Parsed(d, n, fallback, func(text string) (int, error) {
		if i := slices.IndexFunc(valid, func(word string) bool { return Fold(word) == Fold(text) }); i >= 0 {
			return i, nil
		}
		return 0, errors.New(suggest.Unknown("value", text, valid))
	})
}
