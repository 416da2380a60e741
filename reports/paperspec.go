package reports

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/record"
)

// paperSpec is a figures file. Its nodes are kept, so that what a run lacks is refused with its line.
type paperSpec struct {
	figures, tables []*exhibit
}

// An exhibit is one figure or table. A table's rows are x, and its columns the series.
type exhibit struct {
	node                      *yamldoc.Node
	name                      string
	widthPt                   float64
	x, series, panels         []*yamldoc.Node
	metric                    record.Metric
	where                     []*yamldoc.Node
	labels                    map[string]string
	relativeTo                *yamldoc.Node
	geomean, log, highestBest bool
	marksBest                 bool
}

const (
	maxFiguresBytes = units.MiB
	maxExhibits     = 200
	pointsPerInch   = 72
	columnWidthPt   = 3.33 * pointsPerInch
)

func parseWidth(text string) (float64, error) {
	const leastInches, mostInches = 1.5, 12
	number, unit := units.Split(strings.ToLower(text))
	length, err := units.ParseNumber(number)
	length *= map[string]float64{"in": pointsPerInch, "cm": pointsPerInch / 2.54, "mm": pointsPerInch / 25.4, "pt": pointsPerInch / 72.27}[unit]
	switch {
	case strings.EqualFold(text, "column"):
		return columnWidthPt, nil
	case strings.EqualFold(text, "page"):
		return 7 * pointsPerInch, nil
	case err != nil || length < leastInches*pointsPerInch || length > mostInches*pointsPerInch:
		return 0, fmt.Errorf("%q is not a width; write column, page, or a length from %vin to %vin, in in, cm, mm or pt", text, leastInches, mostInches)
	}
	return length, nil
}

func parseMetric(text string) (record.Metric, error) {
	m, found := record.MetricNamed(strings.ToLower(text))
	if !found {
		return m, errors.New(suggest.Unknown("column", text, lists.Map(record.Metrics(), record.Metric.String)))
	}
	return m, nil
}

func parseExhibitName(text string) (string, error) {
	if !regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,63}$`).MatchString(text) || strings.EqualFold(text, "method") {
		return "", fmt.Errorf("%q cannot name its files; use letters, digits, - and _, and not the name method", text)
	}
	return text, nil
}

func readPaperSpec(path string) (*paperSpec, error) {
	text, err := textfile.Read(path, maxFiguresBytes)
	if err != nil {
		return nil, fault.Input(err)
	}
	// With this, an empty file gets the advice below, and not that for a sweep.
	root, err := yamldoc.Parse(path, cmp.Or(strings.TrimRight(text, " \t\r\n"), "{}"))
	if err != nil {
		return nil, fault.Input(err)
	}
	var d yamldoc.Decoder
	spec := &paperSpec{}
	if !d.Map(root, "width", "labels", "where", "figures", "tables") {
		return nil, fault.Input(d.Err())
	}
	shared := exhibit{widthPt: columnWidthPt}
	shared.readShared(&d, root)
	for _, n := range listed(&d, root.Get("figures")) {
		if d.Map(n, append(exhibitKeys(), "x", "y", "series", "panels", "log")...) {
			e := shared.read(&d, n, d.Need(n, "y", "gc_share"))
			e.x, e.series, e.panels = listed(&d, d.Need(n, "x", "heap")), listed(&d, n.Get("series")), listed(&d, n.Get("panels"))
			if e.log = schema.Bool().Read(&d, n.Get("log")); len(e.x) > 1 {
				d.Failf(n.Get("x"), "an axis has one column; put the others under series or panels")
			}
			spec.figures = append(spec.figures, e)
		}
	}
	for _, n := range listed(&d, root.Get("tables")) {
		if d.Map(n, append(exhibitKeys(), "rows", "columns", "value", "best")...) {
			e := shared.read(&d, n, d.Need(n, "value", "process_cpu_s"))
			e.x, e.series = listed(&d, d.Need(n, "rows", "workload")), listed(&d, n.Get("columns"))
			best := schema.Choice("lowest", "highest", "none").Read(&d, n.Get("best"))
			e.marksBest, e.highestBest = best != "none", best == "highest" || best == "" && e.metric.Definition().Pooling == record.ByMin
			spec.tables = append(spec.tables, e)
		}
	}
	all := slices.Concat(spec.figures, spec.tables)
	for _, same := range lists.GroupBy(all, func(e *exhibit) string { return strings.ToLower(e.name) }) {
		if len(same) > 1 && same[0].name != "" {
			d.Failf(same[1].node.Get("name"), "%q is taken, and both would write one file; give each its own", same[1].name)
		}
	}
	if len(all) == 0 && d.Failures() == 0 {
		d.Failf(root, "it asks for nothing; add a line such as \"figures: [{name: share, x: heap, y: gc_share, series: collector, panels: workload}]\"")
	}
	if err := d.Err(); err != nil {
		return nil, fault.Input(err)
	}
	return spec, nil
}

func exhibitKeys() []string {
	return []string{"name", "width", "labels", "where", "relative_to", "geomean"}
}

func listed(d *yamldoc.Decoder, n *yamldoc.Node) []*yamldoc.Node {
	if n == nil {
		return nil
	}
	return d.List(n, maxExhibits)
}

// read returns an exhibit that starts from the file's own settings.
func (e exhibit) read(d *yamldoc.Decoder, n, value *yamldoc.Node) *exhibit {
	e.readShared(d, n)
	e.node, e.name, e.metric = n, yamldoc.Parsed(d, d.Need(n, "name", "share"), parseExhibitName), yamldoc.Parsed(d, value, parseMetric)
	e.relativeTo, e.geomean = n.Get("relative_to"), schema.Bool().Read(d, n.Get("geomean"))
	return &e
}

// readShared reads the keys that may stand at the top of the file too.
func (e *exhibit) readShared(d *yamldoc.Decoder, n *yamldoc.Node) {
	e.widthPt = cmp.Or(yamldoc.Parsed(d, n.Get("width"), parseWidth), e.widthPt)
	entries := func(key, example string) (keys, values []*yamldoc.Node) {
		given := n.Get(key)
		if given == nil {
			return nil, nil
		}
		if given.Kind != yamldoc.Map {
			d.Failf(given, "this is not a map; write it as %s", example)
			return nil, nil
		}
		return given.Keys, given.Items
	}
	inherited := e.labels
	e.labels = map[string]string{}
	maps.Copy(e.labels, inherited)
	keys, values := entries("labels", "{jvm/g1: G1}")
	for i, key := range keys {
		e.labels[strings.ToLower(key.Text)] = schema.Text().Read(d, values[i])
	}
	keys, values = entries("where", "{cpus: 2}")
	for i, key := range keys {
		filter := *values[i]
		filter.Name = key.Text
		e.where = append(lists.Filter(e.where, func(other *yamldoc.Node) bool { return !strings.EqualFold(other.Name, key.Text) }), &filter)
	}
}

// label is the user's for a column or a value, or else the fallback.
func (e *exhibit) label(text, fallback string) string {
	if label, found := e.labels[strings.ToLower(text)]; found {
		return label
	}
	return fallback
}
