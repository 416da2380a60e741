package hotspot

import "github.com/gcbench/gcbench/collectors"

// The passes over the code cache that each job takes, by its time in JDK 21's logs of a small and a large program.
const (
	// PatchPasses give the barriers in compiled code new colours.
	PatchPasses = 1
	// UnloadPasses find the methods whose classes are dead, and clean the inline caches of the rest.
	UnloadPasses = 2
	// FullPasses also mark from the code, and adjust its references.
	FullPasses = 4
)

// WalkCode has concurrent workers share some passes over the program's compiled methods.
func WalkCode(m *collectors.Machine, t *collectors.Thread, workers int, passes int64) {
	if visits := passes * m.CompiledMethods(); visits > 0 {
		t.Parallel(workers, func(t *collectors.Thread) { t.Spend(collectors.VisitMethod, visits/int64(workers)) })
	}
}
