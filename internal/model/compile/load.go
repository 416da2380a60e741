package compile

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/workloads"
)

// BuiltIn finds a workload by its built-in name or its path.
var BuiltIn = yamldoc.BuiltIn{Kind: "workload", Files: workloads.Files}

// Load reads and checks a workload, given a built-in name or a path.
func Load(name string) (*workloads.Workload, error) {
	root, err := BuiltIn.Find(name, ".")
	if err != nil {
		return nil, err
	}
	var d yamldoc.Decoder
	w := Decode(&d, root)
	return w, d.Err()
}

// LooksLike reports whether a file is meant as a workload, not as a sweep.
func LooksLike(root *yamldoc.Node) bool {
	return root.Get("workloads") == nil && cmp.Or(root.Get("requests"), root.Get("objects"), root.Get("pools"), root.Get("kinds")) != nil
}

// Decode checks a workload, and that it can be laid out. It returns nil after noting any problem in d.
func Decode(d *yamldoc.Decoder, root *yamldoc.Node) *workloads.Workload {
	before := d.Failures()
	w := schema.Of[workloads.Workload]().Then(checkPools).Then(checkMix).Decode(d, root)
	if d.Failures() > before {
		return nil
	}
	return &w
}

func checkPools(d *yamldoc.Decoder, root *yamldoc.Node, w *workloads.Workload) {
	for i, source := range w.Pools {
		pool, size := compilePool(source), root.Get("pools").Item(i).Get("size")
		switch {
		case pool.Entries == 0:
			d.Failf(size, "%s holds no entry, as one takes %s; raise the size or shrink the entry",
				units.Bytes(source.SizeBytes), units.Bytes(math.Ceil(pool.EntryAmount(program.Nominal).Bytes)))
		case pool.Entries > program.MaxEntries:
			d.Failf(size, "%s of these entries is over the limit of %d in a pool; lower the size or use larger entries",
				units.Bytes(source.SizeBytes), program.MaxEntries)
		}
	}
}

// maxGroups bounds the structures that a workload's kinds, items and lifetimes come to.
const maxGroups = 1024

func checkMix(d *yamldoc.Decoder, root *yamldoc.Node, w *workloads.Workload) {
	groups := 0
	for _, k := range KindsOf(w) {
		for _, item := range k.Objects {
			groups += len(groupsOf(item))
		}
	}
	if groups > maxGroups {
		d.Failf(root, "the kinds, items and lifetimes come to %d separate structures, over the limit of %d; merge some", groups, maxGroups)
		return
	}
	p, _ := Program(w, 1)
	for i, phase := range p.Phases {
		if phase.Requests() == 0 {
			d.Failf(root.Get("phases").Item(i).Get("share"), "phase %q gets none of the %s; raise its share, or requests", phase.Name, units.Count(w.Requests, "request"))
		}
	}
	if rounds, _, _ := p.MeanRequest(); w.SerialShare > 0 && rounds == 0 {
		d.Failf(root.Get("serial"), "this is a share of compute, and the requests have none; add compute, or remove this key")
	}
	for kind, k := range p.Kinds {
		owner := root
		if len(w.Kinds) > 0 {
			owner = root.Get("kinds").Item(kind)
		}
		groups := p.Groups[k.FirstGroup:k.EndGroup]
		if i := slices.IndexFunc(groups, func(g program.Group) bool { return whyTooLong(&g, p.Threads) != "" }); i >= 0 {
			d.Failf(owner.Get("objects").Item(groups[i].Item).Get("lifetime"), "%s", whyTooLong(&groups[i], p.Threads))
		}
	}
}

// whyTooLong says why no heap could hold a group for its lifetime, or returns "".
func whyTooLong(g *program.Group, threads int) string {
	if g.Queue == nil {
		return ""
	}
	kept, _ := g.Amounts(program.Nominal)
	switch bytes := kept.Bytes * g.Queue.Peak; {
	case bytes > program.MaxHeapBytes:
		return fmt.Sprintf("a lifetime this long keeps %s live, and no heap may be over %s; shorten it, or lower its weight", units.Bytes(bytes), units.Bytes(program.MaxHeapBytes))
	case g.Queue.Slots > program.MaxEntries/threads:
		return fmt.Sprintf("a lifetime this long spans over the limit of %s; shorten it, or make the requests larger", units.Count(program.MaxEntries, "request"))
	}
	return ""
}

// Check holds a workload that a program built to the format, and returns it with its defaults filled in.
func Check(w workloads.Workload) (*workloads.Workload, error) {
	var d yamldoc.Decoder
	checked := Decode(&d, schema.Of[workloads.Workload]().Encode(w))
	return checked, d.Err()
}
