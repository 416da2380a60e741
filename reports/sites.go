package reports

import (
	"fmt"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

// Site is a function of the user's whose cost grew by more than sampling noise.
type Site struct {
	// Measure is "alloc_bytes", "alloc_objects", "cpu_s", or "alloc_cpu_s" for the CPU time in the allocator.
	Measure  string
	Function string
	// File is from the repository's root, and Lines are those of the new side that grew.
	// Both are empty where Function stands for the collector, or for other code than the user's.
	File  string
	Lines []int64
	// Base and New are estimated from samples, for one operation of a benchmark or one iteration of a command.
	Base, New float64
}

func sitesOf(found *record.CellSites) []Site {
	if found == nil {
		return nil
	}
	return lists.Map(found.Sites, func(s record.Site) Site { return Site{string(s.Measure), s.Function, s.File, s.Lines, s.Base, s.New} })
}

const sitesLegend = "Call sites are estimated from samples of extra forks, which are in no other figure. Each is the first frame in your own code, and grew by more than sampling noise."

// siteTable lists every site that grew. It has no rows if none did.
func siteTable(r *compare.Result) *table.Table {
	type row struct {
		cell *record.CellSites
		record.Site
	}
	var rows []row
	for i, cell := range r.Sites {
		for _, site := range cell.Sites {
			rows = append(rows, row{&r.Sites[i], site})
		}
	}
	label := cellLabeller(r)
	t := &table.Table{Title: "Call sites that grew"}
	t.Add(
		table.Text("cell", rows, func(r row) string { return label(r.cell.Cell) }),
		table.Text("measure", rows, func(r row) string { return string(r.Measure) }),
		table.Text("function", rows, func(r row) string { return path.Base(r.Function) }),
		table.Text("at", rows, func(r row) string { return position(r.Site) }),
		table.Text("base", rows, func(r row) string { return siteFigure(r.Base, r.Measure, r.cell.Operations > 0) }),
		table.Text("new", rows, func(r row) string { return siteFigure(r.New, r.Measure, r.cell.Operations > 0) }),
		table.Text("of the growth", rows, func(r row) string { return fmt.Sprintf("%.0f%%", 100*r.Share) }),
	)
	return t
}

func siteFigure(value float64, m record.Measure, perOperation bool) string {
	text := units.Seconds(value)
	switch m {
	case record.SiteBytes:
		text = grouped(value) + " B"
	case record.SiteObjects:
		text = grouped(value) + " allocs"
	}
	if perOperation {
		text += "/op"
	}
	return text
}

// grouped writes a count as a whole number with commas, or to three digits if it is small.
func grouped(n float64) string {
	if n < 100 {
		return units.Short(n)
	}
	return humanize.Commaf(math.Round(n))
}

// position writes "btree.go:243,250".
func position(s record.Site) string {
	if len(s.Lines) == 0 {
		return s.File
	}
	return s.File + ":" + strings.Join(lists.Map(s.Lines, func(line int64) string { return fmt.Sprint(line) }), ",")
}

// explainingShare is how much of the growth one or two sites must have, to be called its source.
const explainingShare = 0.5

// source names the user's functions that most of a measure's growth is in, or returns "".
func source(found *record.CellSites, quote func(string) string, measures ...record.Measure) string {
	for _, m := range measures {
		own := lists.Filter(found.Sites, func(s record.Site) bool { return s.Measure == m && s.File != "" })
		var named []string
		share := 0.0
		for _, s := range own[:min(len(own), 2)] {
			// A second is named if it is needed, or is nearly as large.
			if share < explainingShare || s.Share > share/2 {
				named = append(named, quote(s.Function[strings.LastIndex(s.Function, ".")+1:])+" at "+quote(position(s)))
				share += s.Share
			}
		}
		if share >= explainingShare {
			return strings.Join(named, " and ")
		}
	}
	return ""
}

// cause ends a regression's line with where it comes from.
func cause(r compare.Regression, found *record.CellSites, style lineStyle) string {
	if found == nil {
		return ""
	}
	if found.Unavailable != "" {
		return "; call sites are unavailable: " + style.text(found.Unavailable)
	}
	allocation := source(found, style.name, record.SiteBytes, record.SiteObjects)
	if allocation != "" && r.Regressed(record.AllocBytes, record.AllocObjects) {
		return ", from " + allocation
	}
	if cpu := source(found, style.name, record.SiteCPU); cpu != "" && r.Regressed(record.ProcessCPU, record.Wall) {
		return ", from " + cpu
	}
	text := "; no single call site explains it"
	if slices.ContainsFunc(found.Sites, func(s record.Site) bool { return s.Function == record.InCollector && s.Share >= explainingShare }) {
		text += ": most of the added CPU went to the collector"
	}
	if allocation != "" {
		return text + "; allocation grew in " + allocation
	}
	if allocating := source(found, style.name, record.SiteAllocCPU); allocating != "" {
		return text + "; the time spent allocating grew in " + allocating
	}
	return text
}

// diffCommands gives, for each cell that has profiles, the command that shows their difference for one operation.
func diffCommands(r *compare.Result, dir string) (commands []string) {
	for _, cell := range r.Sites {
		if len(cell.Profiles()) < 2 {
			continue
		}
		measure := record.SiteCPU
		if len(cell.Sites) > 0 {
			measure = cell.Sites[0].Measure
		}
		command := "go tool pprof -top " + escape.Shell("-sample_index="+measure.SampleType())
		if cell.Operations > 1 {
			command += fmt.Sprint(" -divide_by=", cell.Operations)
		}
		commands = append(commands, command+" -diff_base "+shellPath(filepath.Join(dir, cell.BaseProfile))+" "+shellPath(filepath.Join(dir, cell.NewProfile)))
	}
	return commands
}

// shellPath writes a path as one word that is no flag.
func shellPath(name string) string {
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	return escape.Shell(name)
}
