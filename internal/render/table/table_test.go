package table_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/render/table"
)

func TestDigitsFollowTheInterval(t *testing.T) {
	for want, got := range map[string]string{
		"12.35 ± 0.42":      table.Format(stats.Interval{Value: 12.3456, Lo: 11.93, Hi: 12.76}, table.PlusMinus),
		"12300 ± 2400":      table.Format(stats.Interval{Value: 12345, Lo: 10000, Hi: 14690}, table.PlusMinus),
		"1.8 [0.0, 3.8]":    table.Format(stats.Interval{Value: 1.8, Lo: 0, Hi: 3.75}, table.PlusMinus),
		"78 [52, 100]":      table.Format(stats.Interval{Value: 78, Lo: 52.5, Hi: 100}, table.PlusMinus),
		"3 [0, 460]":        table.Format(stats.Interval{Value: 3, Lo: 0, Hi: 460}, table.PlusMinus),
		"+12% [-100%, +∞]":  table.Change(stats.Interval{Value: 0.12, Lo: -1, Hi: math.Inf(1)}),
		"0.30 [-∞, ∞]":      table.Format(stats.PairedRatio([]float64{1, 2}, []float64{1, 9}), table.PlusMinus),
		"26 [0, ∞]":         table.Format(stats.Interval{Value: 26.4, Lo: 0, Hi: math.Inf(1)}, table.Tenths),
		"12.3":              table.Format(stats.Point(12.3456), table.PlusMinus),
		"0.0 [-2.1, +2.1]":  table.Format(stats.Interval{Value: -0.01, Lo: -2.04, Hi: 2.02}, table.SignedTenths),
		"1.10 [0.98, 1.23]": table.Format(stats.Interval{Value: 1.1, Lo: 0.987, Hi: 1.221}, table.Limits),
		"110.6":             table.Format(stats.Point(110.571), table.Tenths),
		"":                  table.Format(stats.Point(math.NaN()), table.Limits),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRoundingNeverNarrowsAnInterval(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := math.Pow(10, rapid.Float64Range(-6, 9).Draw(t, "size"))
		e := stats.Interval{Value: value, Lo: value * rapid.Float64Range(-3, 0.9999).Draw(t, "lo"), Hi: value * rapid.Float64Range(1.0001, 50).Draw(t, "hi")}
		var got stats.Interval
		text := table.Format(e, table.Limits)
		if _, err := fmt.Sscanf(text, "%g [%g, %g]", &got.Value, &got.Lo, &got.Hi); err != nil || got.Lo > e.Lo+1e-7*value || got.Hi < e.Hi-1e-7*value || e.Lo > 0 && got.Value <= 0 {
			t.Fatalf("%v is written %s", e, text)
		}
	})
}

func TestWideCharactersLineUp(t *testing.T) {
	rows := [][]string{{"日本語", "1"}, {"e\u0301", "22"}, {"👩\u200d🔬", "3"}, {"a\nb", "4"}}
	tab := table.Table{Columns: []table.Column{{Title: "name"}, {Title: "秒数", Figures: true}}}
	var printed strings.Builder
	printer := table.NewPrinter(&printed)
	for _, row := range rows {
		tab.AddRow(row...)
		printer.Row(row...)
	}
	printer.Line("a line ends the columns")
	printer.Row("a", "b")
	printer.Row("a last field runs on")
	if err := printer.Flush(); err != nil {
		t.Fatal(err)
	}
	for got, want := range map[string]string{
		tab.Terminal():   "  name    秒数\n  日本語     1\n  e\u0301         22\n  👩\u200d🔬         3\n  a b        4\n",
		printed.String(): "  日本語  1\n  e\u0301       22\n  👩\u200d🔬      3\n  a b     4\na line ends the columns\n  a  b\n  a last field runs on\n",
	} {
		if got != want {
			t.Errorf("got:\n%swant:\n%s", got, want)
		}
	}
}
