package schema

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
)

// Parts of patterns, in the syntax that Go and JavaScript share.
const (
	// NumberPattern matches a number that is not negative.
	NumberPattern = `([0-9][0-9_]*(\.[0-9]+)?|\.[0-9]+)`
	// BytesPattern matches a size with its unit.
	BytesPattern = NumberPattern + ` ?([kKmMgGtT][iI]?[bB]?|[bB]|bytes?)`

	timeUnit = `(ns|us|µs|μs|ms|s|sec|m|min|h)`
)

func number(v float64) json.Number { return json.Number(strconv.FormatFloat(v, 'f', -1, 64)) }

func between(least, most string) string { return fmt.Sprintf("From %s to %s.", least, most) }

// Matching is text that the pattern matches as a whole.
func Matching(pattern string) *Schema {
	return &Schema{Type: types{"string"}, Pattern: "^(" + pattern + ")$"}
}

// Negative is a number below 0, which as text begins with a hyphen.
func Negative() *Schema { return &Schema{Type: types{"number"}, Maximum: number(-1e-9)} }

// Text is any single value, since the loader reads 42 and true as text where it wants text.
func Text() *Schema { return &Schema{Type: types{"string", "number", "boolean"}} }

// Filled is Text that is not empty.
func Filled() *Schema {
	s := Text()
	s.MinLength = 1
	return s
}

// Name is a short label.
func Name(maxRunes int) *Schema {
	s := Filled()
	s.MaxLength = maxRunes
	return s
}

// Null is a key with no value.
func Null() *Schema { return &Schema{Type: types{"null"}} }

// Choice is one of those words.
func Choice(words ...string) *Schema { return &Schema{Enum: words} }

// Or is s, or a word in its place.
func (s *Schema) Or(word string) *Schema {
	either := AnyOf(Choice(word), s)
	either.hint = s.hint
	return either
}

// Bool is true or false, in any of YAML's old spellings.
func Bool() *Schema {
	return &Schema{Type: types{"boolean", "string"}, Pattern: "^(true|false|yes|no|on|off)$"}
}

// Int is a whole number from least to most. To YAML 1.2, 1_000 is text.
func Int(least, most int) *Schema {
	return &Schema{
		Type: types{"integer", "string"}, Pattern: "^[0-9]+(_[0-9]+)+$",
		Minimum: json.Number(strconv.Itoa(least)), Maximum: json.Number(strconv.Itoa(most)),
	}
}

// Float is a number from least to most, or a percentage.
func Float(least, most float64) *Schema {
	return &Schema{Type: types{"number", "string"}, Pattern: "^" + NumberPattern + " ?%$", Minimum: number(least), Maximum: number(most)}
}

// Rate is events in a unit of time. Its bounds are per second.
func Rate(least, most float64) *Schema {
	s := Matching(NumberPattern + ` ?/ ?` + timeUnit)
	s.hint = between(string(number(least))+"/s", string(number(most))+"/s")
	return s
}

// Bytes is a size with its unit.
func Bytes(least, most int64) *Schema {
	s := Matching(BytesPattern)
	s.hint = between(units.Bytes(least), units.Bytes(most))
	return s
}

// SmallBytes is a size for which a bare number means bytes.
func SmallBytes(least, most int64) *Schema {
	s := Bytes(least, most)
	s.Type, s.Minimum, s.Maximum = types{"integer", "string"}, number(float64(least)), number(float64(most))
	return s
}

// Duration is a time with its unit. Zero needs none.
func Duration(least, most time.Duration) *Schema {
	s := Matching(`(` + NumberPattern + ` ?` + timeUnit + ` ?)+`)
	s.hint = between(least.String(), most.String())
	if least == 0 {
		s.Type, s.Minimum, s.Maximum = types{"integer", "string"}, "0", "0"
	}
	return s
}
