package summary

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// WriteCSV writes summary.csv.
func WriteCSV(w io.Writer, cells []*Cell, varyKeys []string) error {
	before, after := record.MetricColumns()
	names := func(metrics []record.Metric) (fields []string) {
		for _, m := range metrics {
			fields = append(fields, m.String(), m.String()+"_lo", m.String()+"_hi")
		}
		return fields
	}
	rows := [][]string{slices.Concat(record.CellHeader(varyKeys), []string{"status", "forks", "failed_forks"}, names(before), []string{"warnings", "format_version"}, names(after))}
	for _, c := range cells {
		codes := lists.Map(c.Warnings, func(w record.Warning) string { return w.Code })
		rows = append(rows, slices.Concat(
			record.CellFields(c.Resolved, c.GCCPUSource, varyKeys), []string{string(c.Status), strconv.Itoa(len(c.Forks)), strconv.Itoa(len(c.Failed))},
			c.fields(before), []string{escape.CSV(strings.Join(codes, " ")), strconv.Itoa(record.FormatVersion)}, c.fields(after)))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func (c *Cell) fields(metrics []record.Metric) (fields []string) {
	for _, m := range metrics {
		e := c.Get(m)
		fields = append(fields, record.FormatNumber(e.Value), record.FormatLimit(e.Lo), record.FormatLimit(e.Hi))
	}
	return fields
}
