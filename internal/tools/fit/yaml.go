package fit

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/workloads"
)

// File returns the text of the workload file.
func (r *Result) File() string {
	head := []string{
		"Written by gcbench fit. It holds no names from the program, only numbers.",
		"", r.source(),
		"Each value was read from the evidence, fitted in trial runs, or guessed.", "",
	}
	head = append(append(head, r.match()...), "")
	return r.design.yaml(append(head, r.howToCompare()...), r.origins())
}

// yaml writes the design, under a comment and with its origins, which may be nil.
func (d design) yaml(head []string, origins []origin) string {
	var out strings.Builder
	for _, line := range head {
		fmt.Fprintln(&out, strings.TrimRight("# "+line, " "))
	}
	line := func(topic, format string, args ...any) {
		text := fmt.Sprintf(format, args...)
		for _, o := range origins {
			if o.topic == topic {
				indent := text[:len(text)-len(strings.TrimLeft(text, " "))]
				fmt.Fprintf(&out, "%s# %s (%s, %s): %s\n", indent, o.basis, o.topic, o.value, o.why)
			}
		}
		fmt.Fprintln(&out, text)
	}
	w, bytes := d.workload()
	// YAML's double quotes take every escape that Go's do.
	line("", "name: %s", strconv.Quote(w.Name))
	line("", "description: Fitted to a GC log")
	line(aboutRequests, "requests: %d", w.Requests)
	line(aboutThreads, "threads: %d", w.Threads)
	line(aboutCompute, "compute: %d", w.ComputeRounds)
	if w.RatePerSecond > 0 {
		line(aboutRate, "rate: %s/s", units.Short(w.RatePerSecond))
	}
	line("", "objects:")
	for _, g := range w.Objects {
		line("", "  - name: %s", g.Name)
		line(aboutSizes, "    count: %d", g.Count)
		line("", "    size: %s", sizesText(g.Sizes))
		line(aboutShape, "    shape: %s", g.Shape)
		line("", "    refs: %d", g.Refs)
		line(aboutTurnover, "    temporary: %v", g.Temporary)
	}
	line("", "pools:")
	topics := [][2]string{settledPool: {aboutLive, aboutPromotion}, recentPool: {aboutRecent, aboutTurnover}}
	for i, p := range w.Pools {
		line("", "  - name: %s", p.Name)
		line(topics[i][0], "    size: %s", sizeText(p.SizeBytes))
		line(aboutDensity, "    entry: %s", entryText(p.Entry))
		line(topics[i][1], "    replace: %s", units.Short(p.Replace))
		line("", "    evict: %s", p.Evict)
	}
	if d.growth > 0 {
		p := d.pool("growth", "never", d.minPoolBytes(), d.growth*bytes)
		line(aboutGrowth, "  # To grow as the program did, uncomment the next line. Heaps must then be sizes, and warmup a count.")
		line("", "  # - {name: %s, size: %s, entry: %s, replace: %s, evict: %s}", p.Name, sizeText(p.SizeBytes), entryText(p.Entry), units.Short(p.Replace), p.Evict)
	}
	return out.String()
}

func sizeText(bytes int64) string { return strings.ReplaceAll(units.Bytes(bytes), " ", "") }

func entryText(o workloads.Objects) string {
	return fmt.Sprintf("{count: %d, size: %s, refs: %d, shape: %s}", o.Count, sizesText(o.Sizes), o.Refs, o.Shape)
}

func sizesText(sizes []workloads.Size) string {
	var parts []string
	for _, size := range sizes {
		parts = append(parts, fmt.Sprintf("%d: %s", size.Bytes, units.Short(size.Share)))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
