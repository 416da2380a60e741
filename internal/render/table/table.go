// Package table holds a table of text and estimates, rounds each estimate to
// the digits that its interval supports, and writes the table for a terminal,
// Markdown, CSV or LaTeX. It knows nothing of cells.
package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// Table is a list of columns of one length.
type Table struct {
	Title string
	// Note says how to read the table.
	Note    string
	Columns []Column
	// Tags, if there are any, say what each row is about, so that a page can filter it.
	Tags []Tag
	// Keys is how many of the first columns say what a row is. It is 1 if it is 0.
	Keys int
}

// Tag names a row's workload and collector. Either may be empty.
type Tag struct{ Workload, Collector string }

// Notation is how a column writes its estimates.
type Notation uint8

// The notations.
const (
	PlusMinus    Notation = iota // 12.3 ± 0.4, or as Limits if the interval is lopsided
	Limits                       // 1.23 [1.10, 1.41]
	Tenths                       // 4.3 [3.1, 5.6], for percentages, where less than a tenth of a point is noise
	Signed                       // +2.31 [-1.04, +5.66]
	SignedTenths                 // +2.3 [-1.1, +5.7]
	Whole                        // 12
)

// Column holds either texts or values.
type Column struct {
	Title    string
	Texts    []string
	Values   []stats.Interval
	Notation Notation
	// Order, if it is set, is what the texts sort by.
	Order []float64
	// Figures says that the texts are numbers with their units, which align to the right.
	Figures bool
	// Marks, if it is set, has what follows each value, or stands for one that is missing. Best says which are in bold.
	Marks []string
	Best  []bool
}

func (c Column) isBest(row int) bool { return c.Best != nil && c.Best[row] }

// Text makes a column with a text for each row.
func Text[Row any](title string, rows []Row, text func(Row) string) Column {
	return Column{Title: title, Texts: lists.Map(rows, text)}
}

// Numbers makes a column with an estimate for each row.
func Numbers[Row any](title string, rows []Row, value func(Row) stats.Interval) Column {
	c := Column{Title: title, Values: make([]stats.Interval, len(rows))}
	for i, row := range rows {
		c.Values[i] = value(row)
		if math.IsInf(c.Values[i].Value, 0) {
			c.Values[i] = stats.Point(math.NaN())
		}
	}
	return c
}

// Counts makes a column with a whole number for each row.
func Counts[Row any](title string, rows []Row, count func(Row) int) Column {
	return Numbers(title, rows, func(row Row) stats.Interval { return stats.Point(float64(count(row))) }).As(Whole)
}

// As sets the column's notation.
func (c Column) As(n Notation) Column {
	c.Notation = n
	return c
}

// In says what the column's values count. It scales them to the one unit in
// which the largest reads best, and names that in the title.
func (c Column) In(unit record.Unit) Column {
	largest := 0.0
	for _, v := range c.Values {
		if v.Known() {
			largest = max(largest, math.Abs(v.Value))
		}
	}
	suffix, scale := UnitFor(unit, largest)
	c.Title, c.Values = c.Title+suffix, lists.Map(c.Values, func(v stats.Interval) stats.Interval { return v.Times(scale) })
	return c
}

// UnitFor returns the end of a title, such as " (ms)", and the factor that goes with it.
func UnitFor(unit record.Unit, largest float64) (suffix string, scale float64) {
	switch unit {
	case record.Seconds:
		name, perSecond := units.TimeUnit(largest)
		return " (" + name + ")", perSecond
	case record.Bytes:
		return " (MiB)", 1.0 / units.MiB
	case record.Share:
		return " (%)", 100
	}
	return "", 1
}

// FittingUnit is UnitFor, but gives a small size, such as that of one operation, in bytes.
func FittingUnit(unit record.Unit, largest float64) (suffix string, scale float64) {
	const smallBytes = 100_000
	if unit == record.Bytes && math.Abs(largest) < smallBytes {
		return " (B)", 1
	}
	return UnitFor(unit, largest)
}

// Numeric reports whether the column holds values.
func (c Column) Numeric() bool { return c.Values != nil }

// AlignsRight reports whether the column holds numbers, as values or as texts.
func (c Column) AlignsRight() bool { return c.Numeric() || c.Figures }

// Empty reports whether no row has anything in the column.
func (c Column) Empty() bool {
	return !slices.ContainsFunc(c.Values, stats.Interval.Known) && !slices.ContainsFunc(c.Texts, func(t string) bool { return t != "" })
}

// Field returns one row's text.
func (c Column) Field(row int) string {
	if c.Marks != nil {
		return Format(c.Values[row], c.Notation) + c.Marks[row]
	}
	if c.Numeric() {
		return Format(c.Values[row], c.Notation)
	}
	return c.Texts[row]
}

// Add appends the columns that are not empty.
func (t *Table) Add(columns ...Column) {
	for _, c := range columns {
		if !c.Empty() {
			t.Columns = append(t.Columns, c)
		}
	}
}

// AddRow appends a row to a table of texts. The fields that it lacks are empty.
func (t *Table) AddRow(fields ...string) {
	row := make([]string, len(t.Columns))
	copy(row, fields)
	for i, field := range row {
		t.Columns[i].Texts = append(t.Columns[i].Texts, field)
	}
}

// Rows returns the number of rows.
func (t *Table) Rows() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return max(len(t.Columns[0].Texts), len(t.Columns[0].Values))
}

// rounded is an estimate as text. Its limits are rounded outwards, and are empty if it has none.
type rounded struct{ value, lo, hi, half string }

func round(e stats.Interval, n Notation) rounded {
	sign := func(text string) string {
		switch {
		case strings.Trim(text, "-0.") == "":
			return strings.TrimPrefix(text, "-")
		case (n == Signed || n == SignedTenths) && text[0] != '-':
			return "+" + text
		}
		return text
	}
	half, size := max(e.Hi-e.Value, e.Value-e.Lo), math.Abs(e.Value)
	mostPlaces, capped := map[Notation]int{Tenths: 1, SignedTenths: 1, Signed: 2}[n]
	switch {
	case !e.Known():
		return rounded{}
	case n == Whole:
		return rounded{value: strconv.FormatFloat(e.Value, 'f', 0, 64)}
	case math.IsInf(half, 0):
		limit := func(x float64, outwards func(float64) float64) string {
			if math.IsInf(x, 0) {
				return sign(strings.NewReplacer("+", "", "Inf", "∞").Replace(fmt.Sprint(x)))
			}
			return sign(strconv.FormatFloat(outwards(100*x)/100, 'f', -1, 64))
		}
		return rounded{sign(units.Digits(e.Value, 2)), limit(e.Lo, math.Floor), limit(e.Hi, math.Ceil), "∞"}
	case e.Bounded() && half > 1e-9*size:
	case capped && size < 1000:
		return rounded{value: sign(strconv.FormatFloat(e.Value, 'f', mostPlaces, 64))}
	default:
		return rounded{value: sign(units.Digits(e.Value, 3))}
	}
	// Two digits of the half-width, and never more than four of the value.
	magnitude := func(x float64) int { return int(math.Floor(math.Log10(x))) }
	places := min(1-magnitude(half), 3-magnitude(max(size, half)))
	if size >= 1 || e.Lo > 0 || e.Hi < 0 {
		places = max(places, -magnitude(size)) // a vast interval must not round the value away
	}
	if capped {
		places = min(places, mostPlaces)
	}
	if n == SignedTenths {
		places = max(places, 0) // the gate's sentences give the same change in whole points
	}
	up := math.Pow10(places)
	text := func(scaled float64) string { return strconv.FormatFloat(scaled/up, 'f', max(places, 0), 64) }
	const epsilon = 1e-9 // 0.3 × 10 is slightly over 3
	return rounded{
		sign(text(math.Round(e.Value * up))), sign(text(math.Floor(e.Lo*up + epsilon))), sign(text(math.Ceil(e.Hi*up - epsilon))),
		text(math.Ceil(half*up - epsilon)),
	}
}

// lopsided reports whether ± the wider side would misstate the other by over a quarter, has no bound to state, or would pass a limit of what is possible.
func lopsided(e stats.Interval) bool {
	const mostRatio = 1.25
	below, above := e.Value-e.Lo, e.Hi-e.Value
	// Only such a limit, as 0, 100% or the number of CPUs, is a whole number.
	passesLo := above > below*(1+1e-9) && (e.Lo == math.Round(e.Lo) || e.Lo > 0 && above > e.Value)
	passesHi := below > above*(1+1e-9) && e.Hi == math.Round(e.Hi)
	return passesLo || passesHi || math.IsInf(below+above, 0) || max(below, above) > mostRatio*min(below, above)
}

// Format writes an estimate to the digits that its interval supports, or nothing if it is unknown.
func Format(e stats.Interval, n Notation) string {
	switch r := round(e, n); {
	case r.half == "":
		return r.value
	case n == PlusMinus && !lopsided(e):
		return r.value + " ± " + r.half
	default:
		return fmt.Sprintf("%s [%s, %s]", r.value, r.lo, r.hi)
	}
}

// Quantity writes an estimate with its unit, for a sentence.
func Quantity(e stats.Interval, unit record.Unit) string {
	if !e.Known() {
		return ""
	}
	suffix, scale := FittingUnit(unit, e.Value)
	text := Format(e.Times(scale), PlusMinus) + strings.NewReplacer("(", "", ")", "").Replace(suffix)
	return strings.Replace(text, " %", "%", 1)
}

// Change writes a relative change for a sentence: "+12% [+8%, +16%]".
func Change(e stats.Interval) string {
	r := round(e.Times(100), SignedTenths)
	if r.hi == "" {
		return r.value + "%"
	}
	return strings.ReplaceAll(fmt.Sprintf("%s%% [%s%%, %s%%]", r.value, r.lo, r.hi), "∞%", "∞")
}
