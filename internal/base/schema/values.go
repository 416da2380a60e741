package schema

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

	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
)

// Parts of patterns, in the syntax that Go and JavaScript share.
const (
	// NumberPattern matches a number that is not negative.
	NumberPattern = `([0-9][0-9_]*(\.[0-9]+)?|\.[0-9]+)`
	// BytesPattern matches a size with its unit.
	BytesPattern = NumberPattern + ` ?([kKmMgGtT][iI]?[bB]?|[bB]|bytes?)`

	timeUnit = `(ns|us|µs|μs|ms|s|sec|m|min|h)`
)

// Scalar is a single value that parse reads, and that format writes without loss.
func Scalar[T any](json *JSON, parse func(string) (T, error), format func(T) string) Type[T] {
	return Type[T]{
		JSON:   json,
		Decode: func(d *yamldoc.Decoder, n *yamldoc.Node) T { return yamldoc.Parsed(d, n, parse) },
		Encode: func(value T) *yamldoc.Node { return yamldoc.Word("", format(value)) },
		show:   format,
	}
}

// Checked is text that stays as it is, unless check refuses it.
func Checked(json *JSON, check func(string) error) Type[string] {
	return Scalar(json, func(text string) (string, error) { return text, check(text) }, func(text string) string { return text })
}

// Text is any single value.
func Text() Type[string] { return Checked(AnyText(), func(string) error { return nil }) }

// Name is a short label that will stand in tables and plots.
func Name() Type[string] {
	const maxRunes = 64
	json := Filled()
	json.MaxLength = maxRunes
	return Checked(json, func(text string) error {
		if text == "" || utf8.RuneCountInString(text) > maxRunes || strings.ContainsFunc(text, unicode.IsControl) {
			return fmt.Errorf("a name is one line of 1 to %d characters", maxRunes)
		}
		return nil
	})
}

// Choice is one of those words, which it spells as they are given here.
func Choice(words ...string) Type[string] {
	return Scalar(Enum(words...), func(text string) (string, error) {
		if i := slices.IndexFunc(words, func(word string) bool { return yamldoc.Fold(word) == yamldoc.Fold(text) }); i >= 0 {
			return words[i], nil
		}
		return "", errors.New(suggest.Unknown("value", text, words))
	}, func(word string) string { return word })
}

// Bool is true or false, in any of YAML's old spellings.
func Bool() Type[bool] {
	return Scalar(&JSON{Type: types{"boolean", "string"}, Pattern: "^(true|false|yes|no|on|off)$"}, units.ParseBool, strconv.FormatBool)
}

// bounded refuses a value outside least to most. show writes one for people.
func bounded[T cmp.Ordered](json *JSON, least, most T, parse func(string) (T, error), format, show func(T) string) Type[T] {
	t := Scalar(json, func(text string) (T, error) {
		value, err := parse(text)
		if err == nil && (value < least || value > most) {
			err = fmt.Errorf("%s is out of range; give a value from %s to %s", text, show(least), show(most))
		}
		return value, err
	}, format)
	t.show = show
	if json.Maximum == "" {
		t.hint = fmt.Sprintf("From %s to %s.", show(least), show(most))
	}
	return t
}

func parseInt(text string) (int, error) {
	n, err := units.ParseCount(text)
	return int(n), err
}

// Int is a whole number from least to most. To YAML 1.2, 1_000 is text.
func Int(least, most int) Type[int] {
	json := &JSON{Type: types{"integer", "string"}, Pattern: "^[0-9]+(_[0-9]+)+$"}
	json.between(strconv.Itoa(least), strconv.Itoa(most))
	return bounded(json, least, most, parseInt, strconv.Itoa, strconv.Itoa)
}

func formatFloat(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// Float is a number from least to most, or a percentage.
func Float(least, most float64) Type[float64] {
	json := &JSON{Type: types{"number", "string"}, Pattern: "^" + NumberPattern + " ?%$"}
	json.between(formatFloat(least), formatFloat(most))
	return bounded(json, least, most, units.ParseShare, formatFloat, formatFloat)
}

// Rate is events in a unit of time, and is read as events per second.
func Rate(least, most float64) Type[float64] {
	format := func(n float64) string { return formatFloat(n) + "/s" }
	return bounded(Matching(NumberPattern+` ?/ ?`+timeUnit), least, most, units.ParseRate, format, format)
}

// Bytes is a size with its unit.
func Bytes(least, most int64) Type[int64] {
	return bounded(Matching(BytesPattern), least, most, units.ParseBytes, func(n int64) string { return fmt.Sprint(n, "B") }, units.Bytes[int64])
}

// BytesPerSecond is a size, with or without "/s".
func BytesPerSecond(least, most int64) Type[int64] {
	parse := func(text string) (int64, error) { return units.ParseBytes(strings.TrimSuffix(text, "/s")) }
	return bounded(Matching(BytesPattern+`(/s)?`), least, most, parse, func(n int64) string { return fmt.Sprint(n, "B") }, units.Bytes[int64])
}

// SmallBytes is a size for which a bare number means bytes.
func SmallBytes(least, most int) Type[int] {
	json := Int(least, most).JSON
	json.Pattern = Matching(BytesPattern).Pattern
	return bounded(json, least, most, func(text string) (int, error) {
		if _, unit := units.Split(text); unit == "" {
			return parseInt(text)
		}
		n, err := units.ParseBytes(text)
		return int(n), err
	}, strconv.Itoa, units.Bytes[int])
}

// Duration is a time with its unit. Zero needs none.
func Duration(least, most time.Duration) Type[time.Duration] {
	t := bounded(Matching(`(`+NumberPattern+` ?`+timeUnit+` ?)+`), least, most, units.ParseDuration, time.Duration.String, time.Duration.String)
	if least == 0 {
		t.JSON.Type = types{"integer", "string"}
		t.JSON.between("0", "0")
	}
	return t
}
