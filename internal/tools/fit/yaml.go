package fit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/workloads"
)

// File returns the text of the workload file.
func (r *Result) File() string {
	head := r.options.Credit
	if head == nil {
		head = []string{"Written by gcbench fit. It holds no names from the program, only numbers."}
	}
	head = append(head, "", r.evidence.Source, "Each value was read from the evidence, fitted in trial runs, or guessed.", "")
	head = append(append(head, r.match()...), "")
	w := r.design.workload()
	w.Description = cmp.Or(r.options.Description, "Fitted to a GC log")
	return writeYAML(w, append(head, r.howToCompare()...), r.origins())
}

// A file is a workload being written, with a comment above each value that has an origin.
type file struct {
	strings.Builder
	origins []origin
}

func (f *file) line(text string, topics ...string) {
	indent := text[:len(text)-len(strings.TrimLeft(text, " "))]
	for _, topic := range topics {
		for _, o := range lists.Filter(f.origins, func(o origin) bool { return o.topic == topic }) {
			fmt.Fprintf(f, "%s# %s (%s, %s): %s\n", indent, o.basis, o.topic, o.value, o.why)
		}
	}
	fmt.Fprintln(f, text)
}

func writeYAML(w *workloads.Workload, head []string, origins []origin) string {
	f := &file{origins: origins}
	for _, line := range head {
		f.line(strings.TrimRight("# "+line, " "))
	}
	// YAML's double quotes take every escape that Go's do.
	f.line("name: " + strconv.Quote(w.Name))
	f.line("description: " + strconv.Quote(w.Description))
	f.line(fmt.Sprint("requests: ", w.Requests), aboutRequests)
	threads := "cpus"
	if w.Threads > 0 {
		threads = strconv.Itoa(w.Threads)
	}
	f.line("threads: "+threads, aboutThreads)
	if w.SerialShare > 0 {
		f.line("serial: "+number(w.SerialShare), aboutSerial)
	}
	if w.RatePerSecond > 0 {
		f.line("rate: "+number(w.RatePerSecond)+"/s", aboutRate)
	}
	if w.MinheapBytes > 0 {
		f.line("minheap: " + sizeText(w.MinheapBytes))
	}
	if w.CompiledMethods > 0 {
		f.line(fmt.Sprint("compiled_methods: ", w.CompiledMethods), aboutCode)
	}
	if w.Kinds == nil {
		f.request("", w.ComputeRounds, w.Objects)
	} else {
		f.kinds(w)
	}
	f.line("pools:")
	for _, p := range w.Pools {
		f.pool(p)
	}
	return f.String()
}

func (f *file) request(indent string, rounds int, items []workloads.Group) {
	f.line(fmt.Sprint(indent, "compute: ", rounds), aboutCompute)
	f.line(indent+"objects:", aboutSizes, aboutShape)
	for _, g := range items {
		f.line(indent+"  - name: "+g.Name, lists.Filter([]string{aboutOwn}, func(string) bool { return g.Name == ownItem })...)
		key := func(text string, topics ...string) {
			f.line(indent+"    "+text, lists.Filter(topics, func(string) bool { return g.Name == lastingItem })...)
		}
		key("count: "+number(float64(g.Count)+g.Fraction), aboutLasting)
		key("size: "+sizesText(g.Sizes), aboutLastingDensity)
		if g.Refs > 0 {
			key("shape: " + g.Shape)
		}
		if g.Temporary > 0 {
			key("temporary: " + number(g.Temporary))
		}
		if g.Lifetimes != nil {
			key("lifetime: "+lifetimesText(g.Lifetimes), aboutLifetime)
		}
	}
}

func (f *file) kinds(w *workloads.Workload) {
	f.line("kinds:")
	for _, k := range w.Kinds {
		f.line("  - name: " + k.Name)
		if k.Weight != nil {
			f.line("    weight: "+number(*k.Weight), aboutBursts)
		}
		f.request("    ", k.ComputeRounds, k.Objects)
		// What was said of the first kind holds for the next.
		f.origins = lists.Filter(f.origins, func(o origin) bool { return o.topic != aboutCompute && o.topic != aboutSizes && o.topic != aboutShape })
	}
	if w.Phases != nil {
		f.line("phases:", aboutGrowth)
	}
	for _, p := range w.Phases {
		restart := ""
		if p.Restart {
			restart = ", restart: true"
		}
		f.line(fmt.Sprintf("  - {name: %s, share: 1, weights: {%s: %s}%s}", p.Name, growingKind, number(p.Weights[growingKind]), restart))
	}
}

func (f *file) pool(p workloads.Pool) {
	entry := fmt.Sprintf("    entry: {count: %d, size: %s, shape: %s}", p.Entry.Count, sizesText(p.Entry.Sizes), p.Entry.Shape)
	f.line("  - name: " + p.Name)
	if p.Name == hotPool {
		f.line("    size: " + sizeText(p.SizeBytes))
		f.line(entry)
		f.line(fmt.Sprintf("    stores: {old: %d}", p.Stores.Old), aboutStores)
		return
	}
	f.line("    size: "+sizeText(p.SizeBytes), aboutLive)
	f.line(entry, aboutSettledDensity)
	f.line("    replace: "+number(p.Replace), aboutTurnover)
	f.line("    evict: " + p.Evict)
	f.line(fmt.Sprint("    loads: ", p.Loads))
	f.line(fmt.Sprintf("    stores: {young: %d}", p.Stores.Young), aboutStores)
}

// number leaves out what rounding has added to the sum of two short numbers.
func number(n float64) string {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'g', 10, 64), 64)
	return strconv.FormatFloat(short, 'f', -1, 64)
}

func sizeText(bytes int64) string {
	if bytes%units.MiB == 0 {
		return fmt.Sprint(bytes/units.MiB, "MiB")
	}
	return fmt.Sprint(bytes/units.KiB, "KiB")
}

func sizesText(sizes []workloads.Size) string {
	if len(sizes) == 1 {
		return strconv.Itoa(sizes[0].Bytes)
	}
	return "{" + strings.Join(lists.Map(sizes, func(s workloads.Size) string { return fmt.Sprintf("%d: %s", s.Bytes, number(s.Share)) }), ", ") + "}"
}

func lifetimesText(all []workloads.Lifetime) string {
	least := slices.Min(lists.Map(all, func(l workloads.Lifetime) float64 { return l.Share }))
	return "{" + strings.Join(lists.Map(all, func(l workloads.Lifetime) string {
		lifetime := units.Count(l.Requests, "request")
		if l.Bytes > 0 {
			lifetime = sizeText(l.Bytes)
		}
		return strings.ReplaceAll(lifetime, ",", "") + ": " + number(l.Share/least)
	}), ", ") + "}"
}
