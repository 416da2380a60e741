package units

import (
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Digits rounds n to that many significant digits, without an exponent.
func Digits(n float64, digits int) string {
	if n == 0 {
		return "0"
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'e', digits-1, 64), 64)
	return strconv.FormatFloat(rounded, 'f', max(0, digits-1-int(math.Floor(math.Log10(math.Abs(rounded))))), 64)
}

// Short writes a number to three digits, less any trailing zeros.
func Short(n float64) string { return trimZeros(Digits(n, 3)) }

func trimZeros(number string) string {
	if !strings.Contains(number, ".") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

// Percent writes a share of 1 to two significant digits, or to a whole number if that has more: "0.04%", "5%", "123%".
// It rounds neither nearly all to 100% nor a little to 0%.
func Percent(share float64) string { return percent(share, 2) }

// PrecisePercent is Percent with a third digit, for a value that a user stated or that needs one: "12.5%", "99.87%".
func PrecisePercent(share float64) string { return percent(share, 3) }

func percent(share float64, digits int) string {
	const epsilon = 1e-12 // the error of arithmetic, which is no figure
	value, size := 100*share, math.Abs(share)
	switch {
	case math.IsNaN(share) || math.IsInf(share, 0):
		return "unavailable"
	case size < epsilon:
		return "0%"
	case size > 0.99 && size < 1-epsilon:
		steps := math.Pow10(digits + 1)
		roundedDown := math.Floor((size+epsilon)*steps) / steps
		return trimZeros(Digits(math.Copysign(100*roundedDown, share), digits+1)) + "%"
	case math.Abs(value) >= math.Pow10(digits):
		return strconv.FormatFloat(value, 'f', 0, 64) + "%"
	}
	return trimZeros(Digits(value, digits)) + "%"
}

// Bytes writes a size to three digits, in binary units.
func Bytes[N int | int64 | uint64 | float64](bytes N) string {
	n := float64(bytes)
	for _, unit := range []string{"B", "KiB", "MiB", "GiB"} {
		if math.Abs(n) < KiB {
			if math.Abs(n) >= 1000 {
				return strconv.FormatFloat(n, 'f', 0, 64) + " " + unit
			}
			return Short(n) + " " + unit
		}
		n /= KiB
	}
	return Short(n) + " TiB"
}

// TimeUnit picks the unit in which a time of that many seconds reads best.
func TimeUnit(seconds float64) (name string, perSecond float64) {
	switch size := math.Abs(seconds); {
	case size == 0 || size >= 1:
		return "s", 1
	case size >= 1e-3:
		return "ms", 1e3
	case size >= 1e-6:
		return "µs", 1e6
	}
	return "ns", 1e9
}

// Seconds writes a time to three digits.
func Seconds(seconds float64) string {
	switch {
	case seconds >= 2*3600:
		return Short(seconds/3600) + " h"
	case seconds >= 120:
		return Digits(seconds/60, 2) + " min"
	}
	name, perSecond := TimeUnit(seconds)
	return Short(seconds*perSecond) + " " + name
}

// Count writes a number of things: "1 fork", "2,000 forks".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}
