package record

import (
	"bytes"
	"encoding/json"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/histogram"
)

// Values holds the metrics that are known for one iteration. It stores only
// those, since a run may have a million iterations. The zero Values is empty.
type Values struct {
	known  [2]uint64
	values []float64
}

func (v *Values) find(m Metric) (index int, known bool) {
	word, bit := v.known[m/64], uint64(1)<<(m%64)
	index = bits.OnesCount64(word & (bit - 1))
	if m >= 64 {
		index += bits.OnesCount64(v.known[0])
	}
	return index, word&bit != 0
}

// Get returns a metric, or NaN if it is unknown.
func (v *Values) Get(m Metric) float64 {
	if i, known := v.find(m); known {
		return v.values[i]
	}
	return math.NaN()
}

// Has reports whether a metric is known.
func (v *Values) Has(m Metric) bool {
	_, known := v.find(m)
	return known
}

// Set records a metric. A value that is not finite is unknown, and changes nothing.
func (v *Values) Set(m Metric, value float64) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return
	}
	i, known := v.find(m)
	if known {
		v.values[i] = value
		return
	}
	v.known[m/64] |= 1 << (m % 64)
	v.values = slices.Insert(v.values, i, value)
}

// Derive fills in the missing ratios from their terms, and quantiles from the iteration's latencies.
func (v *Values) Derive(latency histogram.Sparse) {
	for i, d := range definitions {
		switch m := Metric(i); {
		case v.Has(m):
		case d.Pooling == ByRatio:
			v.Set(m, v.Get(d.Over)/v.Get(d.Under))
		case d.Pooling == ByQuantile:
			v.Set(m, latency.QuantileSeconds(d.Quantile))
		}
	}
}

// MarshalJSON writes an object with a key for each known metric.
func (v Values) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for m := range Metric(len(definitions)) {
		if !v.Has(m) {
			continue
		}
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = append(strconv.AppendQuote(out, m.String()), ':')
		out = appendNumber(out, v.Get(m))
	}
	return append(out, '}'), nil
}

// UnmarshalJSON skips keys that it does not know: a new column is not a new format.
func (v *Values) UnmarshalJSON(data []byte) error {
	if v.readPlain(data) {
		return nil
	}
	var named map[string]float64
	if err := json.Unmarshal(data, &named); err != nil {
		return err
	}
	*v = Values{values: make([]float64, 0, len(named))}
	for i, d := range definitions {
		if value, found := named[d.Name]; found {
			v.Set(Metric(i), value)
		}
	}
	return nil
}

// readPlain reads valid JSON in the form that MarshalJSON writes, several times
// faster than a map can. It reports false for any other form.
func (v *Values) readPlain(data []byte) bool {
	fields, isObject := bytes.CutPrefix(data, []byte("{"))
	*v = Values{values: make([]float64, 0, bytes.Count(fields, []byte(":")))}
	names := byName()
	for field := range bytes.SplitSeq(bytes.TrimSuffix(fields, []byte("}")), []byte(",")) {
		name, number, _ := bytes.Cut(bytes.TrimPrefix(field, []byte(`"`)), []byte(`":`))
		m, known := names[string(name)]
		value, err := strconv.ParseFloat(string(number), 64)
		if !isObject || !known || err != nil {
			return false
		}
		v.Set(m, value)
	}
	return true
}

// significantDigits keeps nanoseconds in minutes, and drops floating-point rounding error.
const significantDigits = 12

func appendNumber(out []byte, value float64) []byte {
	if value == math.Trunc(value) && math.Abs(value) < 1<<53 {
		return strconv.AppendInt(out, int64(value), 10)
	}
	return strconv.AppendFloat(out, value, 'g', significantDigits, 64)
}

// FormatNumber writes a value as result files hold it: empty if it is unknown.
func FormatNumber(value float64) string {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return ""
	}
	return string(appendNumber(nil, value))
}

// FormatLimit is FormatNumber for the limit of an interval, where one with no bound is not an unknown one.
func FormatLimit(limit float64) string {
	if math.IsInf(limit, 0) {
		return strings.TrimPrefix(strconv.FormatFloat(limit, 'f', 0, 64), "+")
	}
	return FormatNumber(limit)
}

// SetKnown sets a figure from a counter that is negative where it is unknown, and has perUnit steps to the metric's unit.
func (v *Values) SetKnown(m Metric, counter int64, perUnit float64) {
	if counter >= 0 {
		v.Set(m, float64(counter)/perUnit)
	}
}
