package logreport

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"image/color"
	"math"
	"strconv"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/render/chart"
)

// A figure is one plot of the page.
type figure struct {
	Title, Caption string
	Image          template.URL
}

func (r *Report) figures() ([]figure, error) {
	if r.timeline == nil {
		return nil, nil
	}
	var all []figure
	for _, build := range []func() (*plot.Plot, figure, error){r.stopsPlot, r.heapPlot, r.mmuPlot} {
		p, f, err := build()
		if err != nil {
			return nil, err
		}
		if p == nil {
			continue
		}
		const width, height = 10 * vg.Inch, 3 * vg.Inch // as wide as the page's text
		image, err := p.WriterTo(width, height, "svg")
		if err != nil {
			return nil, err
		}
		var svg bytes.Buffer
		if _, err := image.WriteTo(&svg); err != nil {
			return nil, err
		}
		f.Image = template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg.Bytes()))
		all = append(all, f)
	}
	return all, nil
}

// A series is one kind of mark from every slot of the timeline.
type series struct {
	name  string
	pick  func(*slot) mark
	color color.Color
	shape draw.GlyphDrawer
}

// overTime plots marks in the given unit. It returns nil if there are none.
func (r *Report) overTime(yLabel string, unit float64, all ...series) (*plot.Plot, error) {
	t := r.timeline
	label := "Uptime (s)"
	if t.processes > 1 {
		label = "Time, with the processes end to end (s)"
	} else if !t.first.HasUptime {
		label = "Time since " + t.first.Time().Format(dateLayout) + " (s)"
	}
	p, empty := chart.New("", label, yLabel), true
	for _, s := range all {
		var points plotter.XYs
		for i := range t.slots {
			if m := s.pick(&t.slots[i]); m.set && m.value > 0 {
				points = append(points, plotter.XY{X: m.at.Seconds(), Y: float64(m.value) / unit})
			}
		}
		if len(points) == 0 {
			continue
		}
		scatter, err := plotter.NewScatter(points)
		if err != nil {
			return nil, err
		}
		scatter.GlyphStyle = draw.GlyphStyle{Color: s.color, Radius: vg.Points(2), Shape: s.shape}
		p.Add(scatter)
		p.Legend.Add(s.name, scatter)
		empty = false
	}
	if empty {
		return nil, nil
	}
	p.Legend.Top, p.Legend.Padding = true, 3
	p.X.Min, p.X.Max = t.extent()
	return p, nil
}

func (r *Report) stopsPlot() (*plot.Plot, figure, error) {
	p, err := r.overTime("Length of stop", float64(time.Second),
		series{"Mostly GC", func(s *slot) mark { return s.gcStop }, chart.Blue, draw.CircleGlyph{}},
		series{"Mostly time to safepoint, or not GC", func(s *slot) mark { return s.otherStop }, chart.Vermilion, draw.PyramidGlyph{}})
	if p == nil {
		return nil, figure{}, err
	}
	if r.Target != nil {
		y := time.Duration(r.Target.Target).Seconds()
		line, err := plotter.NewLine(plotter.XYs{{X: p.X.Min, Y: y}, {X: p.X.Max, Y: y}})
		if err != nil {
			return nil, figure{}, err
		}
		line.Dashes = []vg.Length{4, 3}
		p.Add(line)
		p.Legend.Add("Target", line)
	}
	logarithmic(&p.Y)
	p.Y.Max *= math.Pow(p.Y.Max/p.Y.Min, legendRoom)
	return p, figure{Title: "Stops over time", Caption: "Measured. Where stops crowd, the longest of each kind is drawn."}, nil
}

// legendRoom is the share that an axis grows by, to keep the legend clear of the data.
const legendRoom = 0.3

// logarithmic makes an axis of seconds span whole powers of ten.
func logarithmic(axis *plot.Axis) {
	low, high := math.Floor(math.Log10(axis.Min)), math.Floor(math.Log10(axis.Max))+1
	var ticks plot.ConstantTicks
	for power := low; power <= high; power++ {
		label := units.Seconds(math.Pow(10, power))
		if power > 1 {
			label = strconv.FormatFloat(math.Pow(10, power), 'f', 0, 64) + " s"
		}
		ticks = append(ticks, plot.Tick{Value: math.Pow(10, power), Label: label})
	}
	axis.Scale, axis.Tick.Marker, axis.Min, axis.Max = plot.LogScale{}, ticks, math.Pow(10, low), math.Pow(10, high)
}

func (r *Report) heapPlot() (*plot.Plot, figure, error) {
	p, err := r.overTime("Heap in use (MiB)", units.MiB,
		series{"Before a collection", func(s *slot) mark { return s.before }, chart.Vermilion, draw.RingGlyph{}},
		series{"After it", func(s *slot) mark { return s.after }, chart.Blue, draw.CircleGlyph{}})
	if p == nil {
		return nil, figure{}, err
	}
	p.Y.Min, p.Y.Max = 0, p.Y.Max*(1+legendRoom)
	return p, figure{Title: "Heap over time", Caption: "Measured. Where collections crowd, the highest before and the lowest after are drawn."}, nil
}

func (r *Report) mmuPlot() (*plot.Plot, figure, error) {
	if len(r.MMU) < 2 {
		return nil, figure{}, nil
	}
	var points plotter.XYs
	for _, point := range r.MMU {
		points = append(points, plotter.XY{X: time.Duration(point.Window).Seconds(), Y: 100 * point.Utilisation})
	}
	line, dots, err := plotter.NewLinePoints(points)
	if err != nil {
		return nil, figure{}, err
	}
	line.Color, dots.GlyphStyle = chart.Blue, draw.GlyphStyle{Color: chart.Blue, Radius: vg.Points(2.5), Shape: draw.CircleGlyph{}}
	p := chart.New("", "Length of window", "Application running (%)")
	p.Add(line, dots)
	logarithmic(&p.X)
	p.Y.Min, p.Y.Max = 0, 100
	return p, figure{Title: "Utilisation of the worst window", Caption: "Estimated from the stops and their stamps. Only the points are computed."}, nil
}
