package reports

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/reports/summary"
	"github.com/gcbench/gcbench/internal/stats"
	"github.com/gcbench/gcbench/internal/units"
)

// column is a metric as a table shows it.
type column struct {
	title  string
	metric record.Metric
}

// keyColumns is how many of a table's columns say which cell a row is.
const keyColumns = 4

// table returns a header and a row for each of the section's cells that has a figure in it, or failed.
func (s *section) table(columns []column, withFailures bool) [][]string {
	rows := [][]string{{"collector", "heap", "basis", "forks"}}
	for _, c := range s.cells {
		rows = append(rows, []string{s.seriesName(c), heapText(c), string(c.Basis), forksText(c)})
	}
	for _, col := range columns {
		if !s.has(col.metric) {
			continue
		}
		unit, scale := s.unitOf(col.metric)
		rows[0] = append(rows[0], col.title+unit)
		for i, c := range s.cells {
			rows[i+1] = append(rows[i+1], intervalText(c.Get(col.metric), scale))
		}
	}
	return slices.DeleteFunc(rows, func(row []string) bool { return !withFailures && strings.Join(row[keyColumns:], "") == "" })
}

func heapText(c *summary.Cell) string {
	if _, err := units.ParseBytes(c.Heap); err == nil || c.HeapBytes == 0 {
		return c.Heap
	}
	return fmt.Sprintf("%s (%s)", c.Heap, units.Bytes(c.HeapBytes))
}

func forksText(c *summary.Cell) string {
	switch {
	case c.Status == record.OK:
		return strconv.Itoa(len(c.Forks))
	case len(c.Forks) == 0:
		return string(c.Status)
	case len(c.Failed) == 0:
		return fmt.Sprintf("%d, %s", len(c.Forks), c.Status)
	}
	return fmt.Sprintf("%d, and %d %s", len(c.Forks), len(c.Failed), c.Status)
}

// unitOf picks one unit for a whole column, by its largest value.
func (s *section) unitOf(m record.Metric) (suffix string, scale float64) {
	largest := 0.0
	for _, c := range s.cells {
		if c.Get(m).Known() {
			largest = max(largest, c.Get(m).Value)
		}
	}
	switch m.Definition().Unit {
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

// intervalText writes an estimate to the digits that its interval supports.
func intervalText(e stats.Interval, scale float64) string {
	if !e.Known() {
		return ""
	}
	value, half := e.Value*scale, max(e.Hi-e.Value, e.Value-e.Lo)*scale
	if !e.Bounded() || half <= 1e-9*value {
		return units.Digits(value, 3)
	}
	// Two digits of the half-width, and never more than four of the value.
	places := min(1-int(math.Floor(math.Log10(half))), 3-int(math.Floor(math.Log10(max(value, half)))))
	places = max(places, 0)
	up := math.Pow10(places)
	return fmt.Sprintf("%.*f ± %.*f", places, value, places, math.Ceil(half*up)/up)
}
