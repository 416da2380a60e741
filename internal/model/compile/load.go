package compile

import (
	"cmp"
	"math"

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
	return root.Get("workloads") == nil && cmp.Or(root.Get("requests"), root.Get("objects"), root.Get("pools")) != nil
}

// Decode checks a workload, and that its pools can be laid out. It returns nil after noting any problem in d.
func Decode(d *yamldoc.Decoder, root *yamldoc.Node) *workloads.Workload {
	before := d.Failures()
	w := schema.Of[workloads.Workload]().Then(checkPools).Decode(d, root)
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

// Check holds a workload that a program built to the format, and returns it with its defaults filled in.
func Check(w workloads.Workload) (*workloads.Workload, error) {
	var d yamldoc.Decoder
	checked := Decode(&d, schema.Of[workloads.Workload]().Encode(w))
	return checked, d.Err()
}
