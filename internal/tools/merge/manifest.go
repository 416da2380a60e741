package merge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// partsOf describes the runs that a run came from, or else the run itself.
func partsOf(m *record.Manifest) []record.Part {
	if len(m.Parts) > 0 {
		return m.Parts
	}
	measured := lists.Filter(m.Cells, func(c record.PlannedCell) bool { return c.Basis == record.Measured && c.Forks > 0 })
	workloads := lists.Distinct(measured, func(c record.PlannedCell) string { return c.Workload })
	return []record.Part{{Shard: m.Shard, Created: m.Created, Host: m.Host, Measured: workloads, Pilot: m.Pilot}}
}

func joinManifests(runs []*record.Run) (*record.Manifest, error) {
	first := runs[0].Manifest
	m := &record.Manifest{
		FormatVersion: record.FormatVersion, Created: first.Created, Gcbench: first.Gcbench, GcbenchBuild: first.GcbenchBuild,
		Host: first.Host, Sweep: first.Sweep, Against: first.Against,
	}
	places := map[string]int{}
	for i, run := range runs {
		for _, earlier := range runs[:i] {
			if reason := unlike(earlier, run); reason != "" {
				return nil, fault.Inputf("cannot merge %s and %s: %s", earlier.Source, run.Source, reason)
			}
		}
		// Shards often build one source apart, which gives other bytes.
		if run.Manifest.OtherBuild(first) {
			m.Warnings = append(m.Warnings, fmt.Sprintf("%s and %s come from two builds of gcbench %s, so make sure that both were of the same source", runs[0].Source, run.Source, first.Gcbench))
		}
		m.ExactText = run.Manifest.ExactText && (i == 0 || m.ExactText)
		if err := addCells(m, places, run); err != nil {
			return nil, err
		}
		if run.Manifest.Created.Before(m.Created) {
			m.Created = run.Manifest.Created
		}
		m.Parts = append(m.Parts, partsOf(run.Manifest)...)
		m.Warnings = union(m.Warnings, run.Manifest.Warnings, func(a, b string) bool { return a == b })
		m.Sweep.Forks = max(m.Sweep.Forks, run.Manifest.Sweep.Forks)
	}
	if i := slices.IndexFunc(m.Parts, func(p record.Part) bool { return len(p.Measured) > 0 }); i >= 0 {
		m.Host = m.Parts[i].Host
	}
	return m, nil
}

func addCells(m *record.Manifest, places map[string]int, run *record.Run) error {
	from := run.Manifest
	sameWorkload := func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }
	m.Workloads, m.Collectors = union(m.Workloads, from.Workloads, sameWorkload), union(m.Collectors, from.Collectors, sameCollector)
	for _, c := range from.Cells {
		if c.CollectorIndex < 0 || c.CollectorIndex >= len(from.Collectors) || c.WorkloadIndex < 0 || c.WorkloadIndex >= len(from.Workloads) {
			return fault.Inputf("%s: its %s has no collector or workload for %s; restore it", run.Source, record.ManifestFile, c.Cell)
		}
		c.WorkloadIndex = slices.IndexFunc(m.Workloads, func(w json.RawMessage) bool { return sameWorkload(w, from.Workloads[c.WorkloadIndex]) })
		c.CollectorIndex = slices.IndexFunc(m.Collectors, func(o record.Collector) bool { return sameCollector(o, from.Collectors[c.CollectorIndex]) })
		switch place, found := places[c.Key()]; {
		case !found:
			places[c.Key()], m.Cells = len(m.Cells), append(m.Cells, c)
		case m.Cells[place].Forks == 0:
			m.Cells[place] = c
		case c.Forks > 0 && (c.Build != m.Cells[place].Build || c.Operations != m.Cells[place].Operations):
			return fault.Inputf("%s holds %s with another build or b.N than an earlier run does, and such forks are never pooled; use compare, or run one build with a stated benchtime such as 1000x", run.Source, c.Cell)
		case c.Forks > 0 && m.ExactText && c.ProgramHash == m.Cells[place].ProgramHash && !sameText(m.Workloads[c.WorkloadIndex], m.Workloads[m.Cells[place].WorkloadIndex]):
			return fault.Inputf("%s holds %s with other spaces in its arguments, patterns or env than an earlier run does, and such forks are never pooled; use compare", run.Source, c.Cell)
		case c.Basis == record.Measured:
			m.Cells[place].Forks += c.Forks
		}
	}
	return nil
}

// sameText holds two programs to the text whose outer spaces their hash leaves out.
func sameText(a, b json.RawMessage) bool {
	var keys [2]map[string]json.RawMessage
	_ = json.Unmarshal(a, &keys[0]) // what is no object has no text
	_ = json.Unmarshal(b, &keys[1])
	compact := func(value json.RawMessage) string {
		text, _ := json.Marshal(value) // it was just parsed
		return string(text)
	}
	return !slices.ContainsFunc([]string{"command", "build", "prepare", "cleanup", "load", "env", "env_digests", "iteration_start", "iteration_end", "ready", "latency"},
		func(key string) bool { return compact(keys[0][key]) != compact(keys[1][key]) })
}

func sameCollector(a, b record.Collector) bool {
	return a.Name == b.Name && a.Setup() == b.Setup() && a.Runtime == b.Runtime
}

// refitted reports whether two models differ at most by a fit to the host.
func refitted(a, b record.Collector) bool {
	return a.Setup() == b.Setup() && (a.Origin() == record.HostCosts || b.Origin() == record.HostCosts)
}

// holdsAll reports whether the earlier run has each of a collector's cells that the later one has.
func holdsAll(earlier, later *record.Run, collector string) bool {
	held := map[string]bool{}
	for _, fork := range earlier.Forks {
		held[fork.Key()] = true
	}
	return !slices.ContainsFunc(later.Forks, func(f *record.Fork) bool { return strings.EqualFold(f.Collector, collector) && !held[f.Key()] })
}

// unlike says why two runs may not be merged, or returns "".
func unlike(earlier, later *record.Run) string {
	a, b := earlier.Manifest, later.Manifest
	for _, setting := range [][3]string{
		{"gcbench", a.Gcbench, b.Gcbench},
		{"iterations", strconv.Itoa(a.Sweep.Iterations), strconv.Itoa(b.Sweep.Iterations)},
		{"warmup", a.Sweep.Warmup, b.Sweep.Warmup},
		{"seed", fmt.Sprint(a.Sweep.Seed), fmt.Sprint(b.Sweep.Seed)},
		{"heap_basis", a.Sweep.HeapBasis, b.Sweep.HeapBasis},
		{"profile", fmt.Sprint(a.Sweep.Profile), fmt.Sprint(b.Sweep.Profile)},
	} {
		if setting[1] != setting[2] {
			return fmt.Sprintf("%s is %s in one and %s in the other; run them alike", setting[0], setting[1], setting[2])
		}
	}
	if (a.Against == nil) != (b.Against == nil) || a.Against != nil && (a.Against.Commit != b.Against.Commit || a.Against.Head != b.Against.Head) {
		return "they do not compare the same two commits; run each from one commit, with the same --against"
	}
	for _, c := range a.Collectors {
		i := slices.IndexFunc(b.Collectors, func(o record.Collector) bool { return strings.EqualFold(o.Name, c.Name) })
		if i >= 0 && refitted(c, b.Collectors[i]) && holdsAll(earlier, later, c.Name) {
			continue // a model's cell is taken from the first run that has it, so no two fits meet
		}
		if i >= 0 && !slices.ContainsFunc(b.Collectors, func(o record.Collector) bool { return sameCollector(o, c) }) {
			return fmt.Sprintf("%s is %s (%s) in one and %s (%s) in the other; run them alike, or name them apart",
				c.Name, c.Setup(), c.Runtime, b.Collectors[i].Setup(), b.Collectors[i].Runtime)
		}
	}
	for _, p := range partsOf(a) {
		for _, q := range partsOf(b) {
			if reason := unlikeParts(p, q); reason != "" {
				return reason
			}
		}
	}
	sameCell := func(c, d record.PlannedCell) bool { return c.Key() == d.Key() && c.ProgramHash == d.ProgramHash }
	if partsOf(a)[0].Shard.Count > 0 && partsOf(b)[0].Shard.Count > 0 && !slices.EqualFunc(a.Cells, b.Cells, sameCell) {
		return "they split different lists of cells; run every shard from the same files, and state cpus in the sweep"
	}
	return ""
}

func unlikeParts(p, q record.Part) string {
	switch {
	case p.Shard.Count == 0 || q.Shard.Count == 0:
	case p.Shard.Count != q.Shard.Count:
		return fmt.Sprintf("they are shards %s and %s, of different splits; merge those of one", p.Shard, q.Shard)
	case p.Shard == q.Shard:
		return fmt.Sprintf("both hold shard %s; give each shard once", p.Shard)
	}
	for _, workload := range p.Measured {
		if slices.Contains(q.Measured, workload) && !p.Host.Like(q.Host) {
			return fmt.Sprintf("they measured %s on unlike hosts (%s; %s), and such forks are never pooled or set side by side; report each by itself",
				workload, p.Host, q.Host)
		}
	}
	return ""
}
