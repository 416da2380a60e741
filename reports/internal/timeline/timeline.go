// Package timeline draws what each core of a modelled fork did.
package timeline

import (
	"errors"
	"fmt"
	"image/color"
	"io"
	"slices"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/chart"
)

// kinds groups the model's accounts, from the bottom of a lane up. Their
// colours differ in lightness too. Any other account is the application's.
var kinds = []struct {
	label      string
	colour     color.Color
	activities []string
}{
	{"pause", chart.Vermilion, []string{"pause"}},
	{"safepoint", chart.Black, []string{"other stop", "safepoint wait"}},
	{"concurrent GC", chart.Blue, []string{"concurrent GC", "idle marking", "refinement"}},
	{"assist", chart.Green, []string{"assist"}},
	{"stall", chart.Orange, []string{"stall"}},
	{"mutator", color.RGBA{0xa6, 0xd6, 0xf2, 0xff}, nil},
	{"idle", color.Gray{0xf0}, []string{"idle"}},
}

func kindOf(activity string) int {
	application := 0
	for i, kind := range kinds {
		if slices.Contains(kind.activities, activity) {
			return i
		}
		if kind.activities == nil {
			application = i
		}
	}
	return application
}

// WriteSVG draws a row for each core. The legend gives each kind's share of all the cores' time.
func WriteSVG(w io.Writer, title string, t *record.Timeline) error {
	// A column is about a pixel, and wider where many cores would make the file large.
	const maxColumns, maxCells = 1200, 12_000
	endNs := commonEndNs(t)
	if endNs <= 0 {
		return errors.New("the timeline has no time that every core covers")
	}
	columns := max(1, min(maxColumns, maxCells/t.Cores))
	unit, perSecond := units.TimeUnit(float64(endNs) / 1e9)
	figure := chart.Lanes{Title: title, XLabel: "Modelled time (" + unit + ")", End: float64(endNs) / 1e9 * perSecond}
	for core := range t.Cores {
		lane := chart.Lane{Label: fmt.Sprint("core ", core), Columns: make([][]float64, columns)}
		for i := range lane.Columns {
			lane.Columns[i] = make([]float64, len(kinds))
		}
		figure.Lanes = append(figure.Lanes, lane)
	}
	totals := make([]float64, len(kinds))
	for _, s := range t.Spans {
		kind, scale := kindOf(s.Activity), float64(columns)/float64(endNs)
		from, to := max(0, float64(s.StartNs)*scale), min(float64(s.EndNs)*scale, float64(columns))
		for i := int(from); float64(i) < to; i++ {
			part := min(to, float64(i+1)) - max(from, float64(i))
			figure.Lanes[s.Core].Columns[i][kind] += part
			totals[kind] += part / float64(columns*t.Cores)
		}
	}
	for i, kind := range kinds {
		if totals[i] > 0 {
			figure.Fills = append(figure.Fills, chart.Fill{Label: fmt.Sprintf("%s %s", kind.label, units.Percent(totals[i])), Colour: kind.colour, Index: i})
		}
	}
	return figure.WriteSVG(w)
}

// commonEndNs returns the time up to which every core is known: a long timeline is cut short.
func commonEndNs(t *record.Timeline) int64 {
	if t.Cores < 1 || t.Cores > len(t.Spans) {
		return 0
	}
	ends := make([]int64, t.Cores)
	for _, s := range t.Spans {
		ends[s.Core] = max(ends[s.Core], s.EndNs)
	}
	return slices.Min(ends)
}
