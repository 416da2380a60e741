package program

// Limits that the workload format and the planner share.
const (
	// MaxHeapBytes bounds every heap and pool.
	MaxHeapBytes = 1 << 40
	// MaxEntries bounds a pool's table and a loop's ring.
	MaxEntries = 200_000_000
	// TapeLength resolves a size's weight to 0.006%, and costs the measured heap 16 KiB.
	TapeLength = 1 << 14
	// MaxKinds and MaxPhases size the drivers' buffers.
	MaxKinds  = 32
	MaxPhases = 32
)

// What a workload file calls each constant.
var (
	ShapeWords     = []string{Flat: "flat", List: "list", Tree: "tree", Cycle: "cycle"}
	EvictWords     = []string{FIFO: "fifo", Random: "random", Zipf: "zipf", Never: "never"}
	OperationWords = []string{
		Chase: "chase", Sum: "sum", Reread: "reread", StoreYoung: "store_young",
		StoreOld: "store_old", StoreNull: "store_null", StorePrimitive: "store_primitive",
	}
)
