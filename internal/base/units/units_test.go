package units

import (
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestParseBytes(t *testing.T) {
	for text, want := range map[string]int64{
		"256MiB": 256 << 20, "256 mib": 256 << 20, "256m": 256 << 20, "256MB": 256e6, "100kB": 1e5, "1k": 1024,
		"1,5GiB": 3 << 29, "1.5G": 3 << 29, "1_024 B": 1024, "1,000,000 bytes": 1e6, "2\u00a0GB": 2e9,
	} {
		if got, err := ParseBytes(text); got != want || err != nil {
			t.Errorf("%q is %d (error: %v), want %d", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"64": "no unit", "MiB": "not a size", "64 mibs": "unknown unit", "1,024MiB": "ambiguous", "1e300GB": "too large", ".nan MiB": "not a finite",
	} {
		if _, err := ParseBytes(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestParseCount(t *testing.T) {
	for text, want := range map[string]int64{"2000": 2000, "1e5": 1e5, "100_000": 1e5, "20 000": 2e4, "6.0": 6, "010": 10} {
		if got, err := ParseCount(text); got != want || err != nil {
			t.Errorf("%q is %d (error: %v), want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"2.000", "2,000", "2 4", "1.5", "NaN", "inf", "0x10", "", "1e99"} {
		if got, err := ParseCount(text); err == nil {
			t.Errorf("%q was read as %d", text, got)
		}
	}
}

func TestParseDurationAndRate(t *testing.T) {
	for text, want := range map[string]time.Duration{"2m": 2 * time.Minute, "1,5 S": 1500 * time.Millisecond, "1m30s": 90 * time.Second, "50µs": 50_000} {
		if got, err := ParseDuration(text); got != want || err != nil {
			t.Errorf("%q is %v (error: %v), want %v", text, got, err, want)
		}
	}
	if _, err := ParseDuration("120"); err == nil {
		t.Error("a time with no unit was accepted")
	}
	if got, err := ParseRate("120 / Min"); got != 2 || err != nil {
		t.Errorf("120 a minute is %v a second (error: %v)", got, err)
	}
}

func TestSizesReadBackToThreeDigits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bytes := rapid.Int64Range(1, TiB).Draw(t, "bytes")
		got, err := ParseBytes(Bytes(bytes))
		if err != nil || math.Abs(float64(got-bytes)) > 0.005*float64(bytes) {
			t.Fatalf("%d was written %q and read as %d (error: %v)", bytes, Bytes(bytes), got, err)
		}
	})
}

func TestPercent(t *testing.T) {
	for share, want := range map[float64]string{
		0: "0% 0%", 1e-17: "0% 0%", 0.0000412: "0.0041% 0.00412%", 0.05: "5% 5%", 0.0226: "2.3% 2.26%", 0.0999: "10% 9.99%",
		0.126: "13% 12.6%", 0.99: "99% 99%", 0.999: "99.9% 99.9%", 0.999999: "99.9% 99.99%", -0.9987: "-99.8% -99.87%",
		1: "100% 100%", 1.234: "123% 123%", 12.34: "1234% 1234%", math.NaN(): "unavailable unavailable",
	} {
		if got := Percent(share) + " " + PrecisePercent(share); got != want {
			t.Errorf("%v is written %q, want %q", share, got, want)
		}
	}
}
