// Package units reads and writes numbers, sizes and times as people type them.
// It is a leaf.
package units

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Binary sizes, in bytes.
const (
	KiB = 1 << 10
	MiB = 1 << 20
	GiB = 1 << 30
	TiB = 1 << 40
)

// maxExact is the largest count that a float64 holds exactly.
const maxExact = 1 << 53

// ErrNoUnit is the cause of a size that is a bare number.
var ErrNoUnit = errors.New("has no unit")

// ParseNumber reads a finite number. A comma is a decimal mark, or separates
// thousands; where it could be either, the number is refused.
func ParseNumber(text string) (float64, error) {
	if words := strings.Fields(text); len(words) > 1 && !Grouped(strings.Join(words, " "), " ") {
		return 0, fmt.Errorf("%q is not one number; give one, or a list in brackets if the key takes several", text)
	}
	plain := strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
	if whole, rest, found := strings.Cut(plain, ","); found {
		digits, _, _ := strings.Cut(plain, ".")
		switch {
		case !Grouped(digits, ","):
			plain = whole + "." + rest
		case len(rest) == 3:
			return 0, fmt.Errorf("%q is ambiguous: write %s%s or %s.%s", text, whole, rest, whole, rest)
		default:
			plain = strings.ReplaceAll(plain, ",", "")
		}
	}
	n, err := strconv.ParseFloat(plain, 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) || strings.ContainsAny(plain, "xX") {
		return 0, whyNoNumber(text)
	}
	return n, nil
}

func whyNoNumber(text string) error {
	number, suffix := Split(text)
	n, err := strconv.ParseFloat(number, 64)
	if scale := map[string]float64{"k": 1e3, "m": 1e6}[suffix]; err == nil && scale > 0 {
		return fmt.Errorf("%q has a suffix, which only sizes and times take; write it in full, as %.12g", text, n*scale)
	}
	if from, to, isRange := cutRange(text); isRange {
		return fmt.Errorf("%q is a range, and not one number; give one, or if the key takes several, list each, as in [%s, %s]", text, from, to)
	}
	return fmt.Errorf("%q is not a finite number", text)
}

// IsRange reports whether text is two whole numbers with a dash or dots between, such as 1-4.
func IsRange(text string) bool {
	_, _, isRange := cutRange(text)
	return isRange
}

func cutRange(text string) (from, to string, isRange bool) {
	for _, mark := range []string{"-", "–", ".."} {
		from, to, _ = strings.Cut(strings.ReplaceAll(text, " ", ""), mark)
		if allDigits(from) && allDigits(to) {
			return from, to, true
		}
	}
	return "", "", false
}

// Grouped reports whether text is a whole number whose thousands are separated by mark.
func Grouped(text, mark string) bool {
	first, rest, found := strings.Cut(strings.TrimLeft(text, "+-"), mark)
	if !found || !allDigits(first) || len(first) > 3 || first[0] == '0' {
		return false
	}
	for group := range strings.SplitSeq(rest, mark) {
		if len(group) != 3 || !allDigits(group) {
			return false
		}
	}
	return true
}

func allDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// ParseCount reads a whole number.
func ParseCount(text string) (int64, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, nil
	}
	for _, mark := range []string{".", ","} {
		if Grouped(text, mark) && strings.Count(text, mark) == 1 {
			return 0, fmt.Errorf("%q is ambiguous: for thousands, write %s", text, strings.ReplaceAll(text, mark, ""))
		}
	}
	n, err := ParseNumber(text)
	switch {
	case err != nil:
		return 0, err
	case n != math.Trunc(n):
		return 0, fmt.Errorf("%q is not a whole number", text)
	case math.Abs(n) > maxExact:
		return 0, fmt.Errorf("%q is too large", text)
	}
	return int64(n), nil
}

// ParseShare reads a fraction, written as 0.25 or as 25%.
func ParseShare(text string) (float64, error) {
	if number, found := strings.CutSuffix(text, "%"); found {
		n, err := ParseNumber(number)
		return n / 100, err
	}
	return ParseNumber(text)
}

// Split divides text into its number and its trailing letters, in lower case.
func Split(text string) (number, unit string) {
	text = strings.TrimSpace(text)
	number = strings.TrimRightFunc(text, unicode.IsLetter)
	return strings.TrimSpace(number), strings.ToLower(text[len(number):])
}

var bytesPerUnit = map[string]float64{
	"b": 1, "byte": 1, "bytes": 1,
	"k": KiB, "kib": KiB, "ki": KiB, "kb": 1e3,
	"m": MiB, "mib": MiB, "mi": MiB, "mb": 1e6,
	"g": GiB, "gib": GiB, "gi": GiB, "gb": 1e9,
	"t": TiB, "tib": TiB, "ti": TiB, "tb": 1e12,
}

// ParseBytes reads a size with its unit. KiB, MiB, GiB and the JVM's k, m, g
// are binary; kB, MB, GB are decimal. Letter case is ignored.
func ParseBytes(text string) (int64, error) {
	number, unit := Split(text)
	if number == "" {
		return 0, fmt.Errorf("%q is not a size: write one such as 64MiB", text)
	}
	n, err := ParseNumber(number)
	if err != nil {
		return 0, err
	}
	if unit == "" {
		return 0, fmt.Errorf("%q %w: write %sMiB, for example", text, ErrNoUnit, number)
	}
	scale, known := bytesPerUnit[unit]
	if !known {
		return 0, fmt.Errorf("%q has an unknown unit: use B, KiB, MiB, GiB, kB, MB or GB", text)
	}
	if math.Abs(n*scale) > maxExact {
		return 0, fmt.Errorf("%q is too large", text)
	}
	return int64(math.Round(n * scale)), nil
}

var timePerUnit = map[string]time.Duration{
	"ns": time.Nanosecond, "us": time.Microsecond, "µs": time.Microsecond, "μs": time.Microsecond,
	"ms": time.Millisecond, "s": time.Second, "sec": time.Second,
	"m": time.Minute, "min": time.Minute, "h": time.Hour,
}

// ParseDuration reads a time with its unit, such as 50ms, 1.5 s or 1m30s.
func ParseDuration(text string) (time.Duration, error) {
	number, unit := Split(text)
	if scale, known := timePerUnit[unit]; known && !strings.ContainsFunc(number, unicode.IsLetter) && number != "" {
		n, err := ParseNumber(number)
		if err != nil {
			return 0, err
		}
		if math.Abs(n*float64(scale)) >= math.MaxInt64 {
			return 0, fmt.Errorf("%q is too long", text)
		}
		return time.Duration(math.Round(n * float64(scale))), nil
	}
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil {
		return 0, fmt.Errorf("%q is not a time: write a number and a unit, such as 50ms, 30s or 2m", text)
	}
	return d, nil
}

// ParseRate reads events in a unit of time, such as 500/s, and returns them per second.
func ParseRate(text string) (float64, error) {
	number, unit, _ := strings.Cut(text, "/")
	per, known := timePerUnit[strings.ToLower(strings.TrimSpace(unit))]
	if !known {
		return 0, fmt.Errorf("%q is not a rate: write one such as 500/s", text)
	}
	n, err := ParseNumber(number)
	return n / per.Seconds(), err
}

// ParseBool reads true or false, yes or no, on or off, in any letter case.
func ParseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", text)
}
