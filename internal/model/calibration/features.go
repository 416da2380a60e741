package calibration

import (
	"fmt"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/model/program"
)

// Features describe a workload by what a collector's cost turns on. The keys are those of a calibration file.
type Features map[string]float64

// Span is the least and the greatest of a feature.
type Span struct {
	Least float64 `json:"least"`
	Most  float64 `json:"most"`
}

// largeBytes is where Go's size classes end. Every collector treats objects well above it apart.
const largeBytes = 32 * units.KiB

func bytesText(n float64) string { return units.Bytes(n) }
func shareText(n float64) string { return units.PrecisePercent(n) }
func countText(n float64) string { return units.Digits(n, 3) }

var features = []struct {
	key, words string
	text       func(float64) string
	// twoSided marks one of which less is a new case too, and not just less of a kind of work.
	twoSided bool
}{
	{"largest_object_bytes", "its largest object", bytesText, false},
	{"large_object_share", "the share of its allocation in objects over 32 KiB", shareText, false},
	{"mean_object_bytes", "the mean size of the objects that it allocates", bytesText, true},
	{"mean_live_object_bytes", "the mean size of its live objects", bytesText, true},
	{"refs_per_live_object", "the number of references in a live object", countText, false},
	{"surviving_share", "the share of its allocation that outlives a request", shareText, false},
	{"held_share", "the share of its live size that requests hold", shareText, false},
	{"stores_per_mib", "the number of reference stores for each MiB allocated", countText, false},
	{"loads_per_mib", "the number of loads for each MiB allocated", countText, false},
}

// FeaturesOf describes a program, in nominal sizes.
func FeaturesOf(p *program.Program) Features {
	var largest int
	var large, surviving, stores, loads float64
	// visit takes a structure of which a request builds some, and allocates more objects beside them.
	visit := func(s *program.Structure, built, temporaries float64) {
		note := func(l program.Layout, count float64) {
			largest = max(largest, l.Bytes)
			if l.Bytes > largeBytes {
				large += count * float64(l.Bytes)
			}
		}
		for i, share := range s.Shares() {
			count := share * (built*float64(s.Count) + temporaries)
			note(s.Classes[i].Holder, count)
			note(s.Classes[i].Payload, count)
		}
		if s.HasSpine() {
			note(program.Refs(s.Count), built)
		}
	}
	for kind, share := range p.KindShares() {
		for _, g := range p.Groups[p.Kinds[kind].FirstGroup:p.Kinds[kind].EndGroup] {
			built := share * g.Frequency()
			visit(&g.Kept, built, built*float64(g.Temporaries))
			if kept, _ := g.Amounts(program.Nominal); g.Queue != nil {
				surviving += built * kept.Bytes
			}
		}
	}
	for i := range p.Pools {
		pool := &p.Pools[i]
		visit(&pool.Entry, pool.Replace.Mean(), 0)
		surviving += pool.Replace.Mean() * pool.EntryAmount(program.Nominal).Bytes
		stores += float64(pool.Stores.Young + pool.Stores.Old + pool.Stores.Clear + pool.Stores.Swap)
		loads += float64(pool.Loads)
	}
	fp := p.Footprint(program.Nominal)
	f := Features{"largest_object_bytes": float64(largest)}
	ratio := func(key string, over, under float64) {
		if under > 0 {
			f[key] = over / under
		}
	}
	ratio("large_object_share", large, fp.Allocated.Bytes)
	ratio("mean_object_bytes", fp.Allocated.Bytes, fp.Allocated.Objects)
	ratio("mean_live_object_bytes", fp.Live.Bytes, fp.Live.Objects)
	ratio("refs_per_live_object", fp.Live.Refs, fp.Live.Objects)
	ratio("surviving_share", surviving, fp.Allocated.Bytes)
	ratio("held_share", max(0, fp.Live.Bytes-fp.Pools.Bytes-fp.Queued.Bytes), fp.Live.Bytes)
	ratio("stores_per_mib", stores*units.MiB, fp.Allocated.Bytes)
	ratio("loads_per_mib", loads*units.MiB, fp.Allocated.Bytes)
	return f
}

// Include widens the range to take in a workload.
func (r *Range) Include(f Features) {
	if r.Features == nil {
		r.Features = map[string]Span{}
	}
	for key, value := range f {
		span, seen := r.Features[key]
		if !seen {
			span = Span{value, value}
		}
		r.Features[key] = Span{min(span.Least, value), max(span.Most, value)}
	}
}

// beyond words each feature that lies outside its span.
func (f Features) beyond(spans map[string]Span) (reasons []string) {
	for _, feature := range features {
		value, known := f[feature.key]
		span, validated := spans[feature.key]
		switch {
		case !known || !validated:
		case value > workloadSlack*span.Most:
			reasons = append(reasons, fmt.Sprintf("%s is %s, and in the validation at most %s", feature.words, feature.text(value), feature.text(span.Most)))
		case feature.twoSided && value < span.Least/workloadSlack:
			reasons = append(reasons, fmt.Sprintf("%s is %s, and in the validation at least %s", feature.words, feature.text(value), feature.text(span.Least)))
		}
	}
	return reasons
}
