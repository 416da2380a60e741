package calibrate

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/render/chart"
	"github.com/gcbench/gcbench/internal/render/table"
)

func errorColumns[Row any](rows []Row, errors func(Row) calibration.Errors) []table.Column {
	column := func(title string, of func(calibration.Errors) calibration.Error) table.Column {
		return table.Text(title, rows, func(r Row) string {
			e := of(errors(r))
			if e == (calibration.Error{}) {
				return ""
			}
			return fmt.Sprintf("%s (%s)", units.Percent(e.Median), units.Percent(e.Worst))
		})
	}
	return []table.Column{
		column("GC CPU", func(e calibration.Errors) calibration.Error { return e.GCCPU }),
		column("process CPU", func(e calibration.Errors) calibration.Error { return e.ProcessCPU }),
		column("cycles", func(e calibration.Errors) calibration.Error { return e.Cycles }),
		column("mean pause", func(e calibration.Errors) calibration.Error { return e.Pause }),
		table.Text("GC CPU within 2×", rows, func(r Row) string { return units.Percent(errors(r).GCCPU.WithinTwofold) }),
	}
}

// completed says how many of the cells the real collector ran to the end.
func completed(cells []calibration.Cell) string {
	n := 0
	for _, c := range cells {
		if c.Measured != nil {
			n++
		}
	}
	return fmt.Sprintf("%d of %d", n, len(cells))
}

// Residuals says how well a calibration fits the cells that it was made from.
func Residuals(file *calibration.File) string {
	t, fits := &table.Table{}, file.Collectors
	t.Add(
		table.Text("model", fits, func(f calibration.Fit) string { return f.Model }),
		table.Text("real runtime", fits, func(f calibration.Fit) string { return f.Runtime }),
		table.Text("cells", fits, func(f calibration.Fit) string { return completed(f.Residuals) }))
	t.Add(errorColumns(fits, func(f calibration.Fit) calibration.Errors { return ErrorsOf(f.Residuals, byModel) })...)
	return "Residuals on the training cells: median (worst). The fit has seen these, so they flatter it.\n" + t.Terminal()
}

// Text gives the errors of the model and of the formula, and whether the collectors rank alike.
func (v *Verdict) Text() string {
	var out strings.Builder
	for _, side := range []struct {
		title  string
		errors func(*calibration.Fit) calibration.Errors
	}{
		{"The model's error on unseen cells: median (worst)", func(f *calibration.Fit) calibration.Errors { return f.Validation.Model }},
		{"The formula's, cycles × live bytes × a fitted constant", func(f *calibration.Fit) calibration.Errors { return f.Validation.Formula }},
	} {
		t := &table.Table{}
		t.Add(
			table.Text("against", v.Fits, func(f *calibration.Fit) string { return f.Twin }),
			table.Text("cells", v.Fits, func(f *calibration.Fit) string { return completed(f.Validation.Cells) }))
		t.Add(errorColumns(v.Fits, side.errors)...)
		fmt.Fprintf(&out, "%s\n%s\n", side.title, t.Terminal())
	}
	var noises []string
	for _, f := range v.Fits {
		noises = append(noises, units.Percent(f.Validation.Noise)+" on "+f.Twin)
	}
	fmt.Fprintf(&out, "The errors hold the measurements' own. The median standard error of a cell's GC CPU is %s.\n", strings.Join(noises, ", "))
	for _, f := range v.Fits {
		agreed := lists.Count(f.Validation.Cells, func(c calibration.Cell) bool { return (c.Measured == nil) == (c.Modelled == nil) })
		fmt.Fprintf(&out, "%s and its model agree on whether the cell runs at all in %d of %d.\n", f.Twin, agreed, len(f.Validation.Cells))
		for _, c := range f.Validation.Cells {
			where := fmt.Sprintf("%s at %s on %s", c.Workload, c.Heap, units.Count(c.CPUs, "CPU"))
			if c.Measured == nil && c.Modelled != nil {
				fmt.Fprintf(&out, "%s failed or never collected on %s, and its model ran. That cell is left out of the errors.\n", f.Twin, where)
			} else if c.Measured != nil && c.Modelled == nil {
				fmt.Fprintf(&out, "%s ran %s, and its model ran out of memory. That counts as an error of 100%%.\n", f.Twin, where)
			}
		}
	}
	if len(v.Fits) > 1 {
		fmt.Fprintf(&out, "By GC CPU, %s\nBy process CPU, %s\n", v.ByGCCPU, v.ByProcessCPU)
	}
	return out.String()
}

func (r Ranking) String() string {
	first := "no real collector was the cheapest beyond doubt in any cell"
	if r.Separated > 0 {
		first = fmt.Sprintf("the model picks the cheapest real collector in %d of the %s where its interval stands apart, and the formula in %d",
			r.ModelRight, units.Count(r.Separated, "cell"), r.FormulaRight)
	}
	return fmt.Sprintf("%s. Of %s whose intervals are apart, the model orders %d rightly, and the formula %d.", first, units.Count(r.Pairs, "pair"), r.ModelPairs, r.FormulaPairs)
}

// Cells lists each cell's figures, measured and modelled.
func Cells(fit *calibration.Fit, cells []calibration.Cell) string {
	t := &table.Table{}
	t.Add(
		table.Text("workload", cells, func(c calibration.Cell) string { return c.Workload }),
		table.Text("heap", cells, func(c calibration.Cell) string { return c.Heap }),
		table.Counts("cpus", cells, func(c calibration.Cell) int { return c.CPUs }))
	for _, column := range []struct {
		title  string
		scale  float64
		figure func(*calibration.Figures) float64
	}{{"GC CPU (ms)", 1e3, gcCPU}, {"process CPU (ms)", 1e3, processCPU}, {"cycles", 1, cycles}, {"full cycles", 1, fullCycles}, {"mean pause (ms)", 1e3, pauseLength}} {
		show := func(f *calibration.Figures) string {
			if f == nil {
				return "none"
			}
			return units.Digits(column.scale*column.figure(f), 3)
		}
		t.Add(table.Text(column.title, cells, func(c calibration.Cell) string { return show(c.Measured) + " / " + show(c.Modelled) }))
	}
	return fmt.Sprintf("%s, measured / model/%s, modelled\n%s", fit.Twin, fit.Model, t.Terminal())
}

// WritePlot draws what was predicted against what was measured, as SVG.
func (v *Verdict) WritePlot(w io.Writer) error {
	figure := chart.Figure{Title: "Predicted against measured, in each unseen cell. The dotted line is no error"}
	for i, f := range v.Fits {
		figure.Legend = append(figure.Legend, chart.Series{Label: f.Twin, Style: chart.StyleOf(i, 0, false), Stroke: chart.Scatter})
	}
	panel := func(title string, predicted func(calibration.Cell) *calibration.Figures, scale float64, value func(*calibration.Figures) float64) {
		p := chart.Panel{Title: title, X: chart.Axis{Label: "measured", Log: true}, Y: chart.Axis{Label: "predicted", Log: true}}
		least, most := math.Inf(1), 0.0
		for i, f := range v.Fits {
			curve := chart.Curve{Style: figure.Legend[i].Style, Stroke: chart.Scatter}
			for _, c := range f.Validation.Cells {
				if c.Measured == nil {
					continue
				}
				point := chart.Point{X: scale * value(c.Measured), Y: stats.Point(math.NaN()), Failed: true}
				if guess := predicted(c); guess != nil && value(guess) > 0 {
					point.Y, point.Failed = stats.Point(scale*value(guess)), false
				}
				curve.Points, least, most = append(curve.Points, point), min(least, point.X), max(most, point.X)
			}
			p.Curves = append(p.Curves, curve)
		}
		p.Curves = append(p.Curves, chart.Curve{
			Style: chart.Style{Colour: chart.Black}, Stroke: chart.Guide, Points: []chart.Point{{X: least, Y: stats.Point(least)}, {X: most, Y: stats.Point(most)}},
		})
		figure.Panels = append(figure.Panels, p)
	}
	panel("GC CPU (ms), by the model", byModel, 1e3, gcCPU)
	panel("GC CPU (ms), by the formula", byFormula, 1e3, gcCPU)
	panel("Cycles, by the model", byModel, 1, cycles)
	panel("Cycles, by the formula", byFormula, 1, cycles)
	panel("Process CPU (ms), by the model", byModel, 1e3, processCPU)
	panel("Process CPU (ms), by the formula", byFormula, 1e3, processCPU)
	return figure.Page().WriteSVG(w)
}
