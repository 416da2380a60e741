package summary

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// WriteCSV writes summary.csv.
func WriteCSV(w io.Writer, cells []*Cell, varyKeys []string) error {
	header := append(record.CellHeader(varyKeys), "status", "forks", "failed_forks")
	for _, m := range record.Metrics() {
		header = append(header, m.String(), m.String()+"_lo", m.String()+"_hi")
	}
	rows := [][]string{append(header, "warnings", "format_version")}
	for _, c := range cells {
		row := append(record.CellFields(c.Resolved, c.GCCPUSource, varyKeys), string(c.Status), strconv.Itoa(len(c.Forks)), strconv.Itoa(len(c.Failed)))
		for _, e := range c.estimates() {
			row = append(row, record.FormatNumber(e.Value), record.FormatLimit(e.Lo), record.FormatLimit(e.Hi))
		}
		codes := lists.Map(c.Warnings, func(w record.Warning) string { return w.Code })
		rows = append(rows, append(row, escape.CSV(strings.Join(codes, " ")), strconv.Itoa(record.FormatVersion)))
	}
	return csv.NewWriter(w).WriteAll(rows)
}
