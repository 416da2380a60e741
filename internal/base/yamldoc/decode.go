package yamldoc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/units"
)

const maxProblemsShown = 20

type problem struct {
	Pos
	message string
}

// Decoder notes each problem with a tree, so that the user sees them all at once.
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

// Parsed reads a single value with parse. It returns the zero value for a nil or a bad node.
func Parsed[T any](d *Decoder, n *Node, parse func(string) (T, error)) (zero T) {
	switch {
	case n == nil:
		return zero
	case n.Kind == Null:
		d.Failf(n, "no value is given; give one or remove the key")
		return zero
	case n.Kind != Scalar:
		d.Failf(n, "expected a single value, not a list or a map")
		return zero
	}
	value, err := parse(n.Text)
	if err != nil {
		d.Failf(n, "%v", cmp.Or(missingBrackets(n.Text, func(word string) bool {
			_, err := parse(word)
			return err == nil
		}), err))
		return zero
	}
	return value
}

// missingBrackets explains text that is several valid values, and returns nil for any other.
func missingBrackets(text string, valid func(string) bool) error {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
	number, _ := units.Split(text)
	if len(words) < 2 || units.Grouped(number, ",") || units.Grouped(number, " ") || slices.ContainsFunc(words, func(word string) bool { return !valid(word) }) {
		return nil
	}
	return fmt.Errorf("%q is not one value; give one, or if the key takes several, write a list as [%s]", text, strings.Join(words, ", "))
}
