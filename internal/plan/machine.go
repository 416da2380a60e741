package plan

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/record"
)

// Machine is what a sweep's models run on. Each field is a key of docs/model.md, and one that is left at zero takes its default.
type Machine struct {
	Cores, ThreadsPerCore   int
	SharedThroughput, Speed float64
	// MemoryBytesPerSecond is 0 for no limit.
	MemoryBytesPerSecond, CacheBytes int64
	Wake                             time.Duration
	JDK                              int
}

func (m *Machine) keys() []schema.Key {
	// Published gains of a second hardware thread on server workloads lie between a tenth and a half.
	const usualSharedThroughput = 1.3
	const oldestJDK, mostThreadsPerCore = 17, 8
	return []schema.Key{
		schema.Field("cores", &m.Cores, schema.Int(1, program.MaxThreads), "Physical cores.").Need("16"),
		schema.Field("threads_per_core", &m.ThreadsPerCore, schema.Int(1, mostThreadsPerCore).Default(1), "Hardware threads that share each."),
		schema.Field("shared_throughput", &m.SharedThroughput, schema.Float(1, mostThreadsPerCore).Default(usualSharedThroughput), "What a core gets done with all its threads busy, over what it does with one."),
		schema.Field("speed", &m.Speed, schema.Float(0.01, 100).Default(1), "The speed of a thread, over that of one on the calibration's machine."),
		schema.Field("bandwidth", &m.MemoryBytesPerSecond, schema.BytesPerSecond(100*units.MiB, 100*units.TiB), "The bytes that all cores together can move to and from memory in a second. Default: no limit."),
		schema.Field("cache", &m.CacheBytes, schema.Bytes(units.KiB, units.TiB).Default(simulation.DefaultCacheBytes), "The last level of cache, in all."),
		schema.Field("wake", &m.Wake, schema.Duration(time.Nanosecond, time.Millisecond).Default(simulation.DefaultWake), "What each further thread adds when many are stopped or started together."),
		schema.Field("jdk", &m.JDK, schema.Int(oldestJDK, 99).Default(simulation.DefaultJDK), "The release that models of HotSpot follow, where releases differ."),
	}
}

func machineType() schema.Type[*Machine] {
	return schema.Pointer(schema.Object((*Machine).keys).Then(func(d *yamldoc.Decoder, n *yamldoc.Node, m *Machine) {
		if m.Cores*m.ThreadsPerCore > program.MaxThreads {
			d.Failf(n, "this comes to over the limit of %s; lower cores or threads_per_core", units.Count(program.MaxThreads, "CPU"))
		}
		if given := n.Get("shared_throughput"); given != nil && m.ThreadsPerCore > 1 && m.SharedThroughput > float64(m.ThreadsPerCore) {
			d.Failf(given, "%d threads cannot do more together than apart; give at most %[1]d", m.ThreadsPerCore)
		}
	}))
}

// Simulated returns the machine in the model's terms. That of a nil one is the zero machine.
func (m *Machine) Simulated() simulation.Machine {
	if m == nil {
		return simulation.Machine{}
	}
	return simulation.Machine{
		Cores: m.Cores, ThreadsPerCore: m.ThreadsPerCore, SharedThroughput: m.SharedThroughput, Speed: m.Speed,
		MemoryBytesPerSecond: m.MemoryBytesPerSecond, CacheBytes: m.CacheBytes, WakeNs: m.Wake.Nanoseconds(), JDK: m.JDK,
	}
}

// words describes the machine for a report. That of a nil one is "".
func (m *Machine) words() string {
	if m == nil {
		return ""
	}
	parts := []string{units.Count(m.Cores, "core")}
	if m.ThreadsPerCore > 1 {
		parts[0] += fmt.Sprintf(" of %d threads", m.ThreadsPerCore)
	}
	parts = append(parts, fmt.Sprintf("%v times the speed of the calibration's", cmp.Or(m.Speed, 1)), units.Bytes(cmp.Or(m.CacheBytes, simulation.DefaultCacheBytes))+" of cache")
	if m.MemoryBytesPerSecond > 0 {
		parts = append(parts, units.Bytes(m.MemoryBytesPerSecond)+"/s to memory")
	}
	return strings.Join(append(parts, fmt.Sprint("JDK ", m.Simulated().Release())), ", ")
}

// allCPUs is what "all" means for a variant.
func (s *Draft) allCPUs(v Variant) int {
	if s.kindOf(v).Basis != record.Modelled {
		return len(s.Pool)
	}
	return cmp.Or(s.sweep.Machine.Simulated().CPUs(), len(s.Pool))
}
