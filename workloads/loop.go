package workloads

import (
	"slices"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/model/program"
)

// Loop is one operation that each request repeats, to price its barrier.
type Loop struct {
	Operation string `json:"operation"`
	Count     int    `json:"count"`
	Slots     int    `json:"slots"`
}

var (
	loopKeys       = []string{"operation", "count", "slots"}
	operationWords = []string{
		program.Chase: "chase", program.Sum: "sum", program.Reread: "reread", program.StoreYoung: "store_young",
		program.StoreOld: "store_old", program.StoreNull: "store_null", program.StorePrimitive: "store_primitive",
	}
)

// defaultSlots makes a ring far larger than a core's own caches.
const defaultSlots = 1_000_000

func decodeLoop(d *yamldoc.Decoder, n *yamldoc.Node) *Loop {
	if !d.Map(n, loopKeys...) {
		return nil
	}
	operation := program.Operation(d.Choice(d.Need(n, "operation", "chase"), 0, operationWords...))
	l := &Loop{
		Operation: operationWords[operation],
		Count:     d.Int(d.Need(n, "count", "10000"), 1, 1, maxPerRequest),
		Slots:     d.Int(n.Get("slots"), defaultSlots, 1, maxEntries),
	}
	// Refusing slots here would refuse a sweep that varies the operation, or the slots of several loops.
	if operation == program.Reread {
		l.Slots = 1
	}
	return l
}

func (l *Loop) compile() *program.Loop {
	if l == nil {
		return nil
	}
	return &program.Loop{Operation: program.Operation(slices.Index(operationWords, l.Operation)), Count: l.Count, Slots: l.Slots}
}
