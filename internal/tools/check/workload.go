package check

import (
	"cmp"
	"strconv"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/render/table"
)

var checkFormats = []program.Format{program.Nominal, program.Go, program.JVMCompressed, program.JVMWide}

func checkWorkload(out *table.Printer, root *yamldoc.Node) (warnings []string, err error) {
	var d yamldoc.Decoder
	w := compile.Decode(&d, root)
	if w == nil {
		return nil, d.Err()
	}
	p, warnings := compile.Program(w, len(host.Probe().Allowed))
	out.Linef("Workload %s: %s in an iteration, on %s here.", w.Name, units.Count(p.Requests, "request"), units.Count(p.Threads, "thread"))
	if p.Leaks() {
		out.Linef("It leaks, so a sweep must give it heaps as sizes, and a fixed warm-up.")
	} else {
		out.Linef("A heap of 1x is %s.", units.Bytes(plan.LiveBasisBytes(p)))
	}

	out.Linef("")
	out.Row("computed for", "nominal", "Go", "JVM", "JVM, wide refs")
	figure := func(title string, text func(fp program.Footprint) string) {
		fields := []string{title}
		for _, format := range checkFormats {
			fields = append(fields, text(p.Footprint(format)))
		}
		out.Row(fields...)
	}
	whole := func(n float64) string { return strconv.FormatFloat(n, 'f', 0, 64) }
	figure("live size", func(fp program.Footprint) string { return units.Bytes(fp.Live.Bytes) })
	figure("live objects", func(fp program.Footprint) string { return whole(fp.Live.Objects) })
	figure("held by a request", func(fp program.Footprint) string { return units.Bytes(fp.Held.Bytes) })
	if p.Footprint(program.Nominal).Queued.Bytes > 0 {
		figure("held for a lifetime", func(fp program.Footprint) string { return units.Bytes(fp.Queued.Bytes) })
	}
	figure("bytes per request", func(fp program.Footprint) string { return whole(fp.Allocated.Bytes) })
	figure("objects per request", func(fp program.Footprint) string { return units.Short(fp.Allocated.Objects) })
	figure("allocated in an iteration", func(fp program.Footprint) string { return units.Bytes(fp.Allocated.Bytes * float64(p.Requests)) })
	if p.Leaks() {
		figure("leaked in an iteration", func(fp program.Footprint) string { return units.Bytes(fp.Leaked.Bytes * float64(p.Requests)) })
	}

	printMix(out, p)
	printSurvival(out, p)

	out.Linef("")
	out.Row("part", "share", "real object", "nominal B", "Go", "JVM", "JVM, wide refs")
	for i, kind := range compile.KindsOf(w) {
		groups := p.Groups[p.Kinds[i].FirstGroup:p.Kinds[i].EndGroup]
		for _, same := range lists.GroupBy(groups, func(g program.Group) int { return g.Item }) {
			part := "objects." + cmp.Or(kind.Objects[same[0].Item].Name, strconv.Itoa(same[0].Item))
			if kind.Name != "" {
				part = "kinds." + kind.Name + "." + part
			}
			printClasses(out, part, &same[0].Kept)
		}
	}
	for i := range p.Pools {
		printClasses(out, "pools."+w.Pools[i].Name, &p.Pools[i].Entry)
	}
	return warnings, nil
}

func printClasses(out *table.Printer, part string, s *program.Structure) {
	for i, share := range s.Shares() {
		class := s.Classes[i]
		object := map[program.Kind]string{
			program.Node:      "node of " + units.Count(class.Holder.Refs, "ref"),
			program.RefArray:  "array of " + units.Count(class.Holder.Refs, "ref"),
			program.ByteArray: "byte array",
		}[class.Holder.Kind]
		if class.Payload != (program.Layout{}) {
			object += " + byte array"
		}
		fields := []string{part, units.PrecisePercent(share), object}
		for _, format := range checkFormats {
			fields = append(fields, strconv.Itoa(format.Size(class.Holder)+format.Size(class.Payload)))
		}
		out.Row(fields...)
	}
}
