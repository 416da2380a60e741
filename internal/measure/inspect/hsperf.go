package inspect

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/logs/counters"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// perfData is the file of counters that HotSpot keeps for jstat.
type perfData struct {
	numbers map[string]float64
	texts   map[string]string
}

// parsePerfData follows PerfDataPrologue and PerfDataEntry in HotSpot's perfMemory.hpp.
func parsePerfData(data []byte) (perfData, error) {
	const prologueBytes, entryBytes, version = 32, 20, 2
	d := perfData{map[string]float64{}, map[string]string{}}
	if len(data) < prologueBytes || !bytes.HasPrefix(data, []byte{0xca, 0xfe, 0xc0, 0xc0}) || data[5] != version {
		return d, errors.New("its hsperfdata is in no form that gcbench knows")
	}
	// It is this machine's own file.
	order := binary.NativeEndian
	text := func(at []byte) string {
		before, _, _ := bytes.Cut(at, []byte{0})
		return string(before)
	}
	rest := data[min(len(data), int(order.Uint32(data[24:]))):]
	for range order.Uint32(data[28:]) {
		if len(rest) < entryBytes {
			break
		}
		length, nameAt, valueAt := int(order.Uint32(rest)), int(order.Uint32(rest[4:])), int(order.Uint32(rest[16:]))
		if length < entryBytes || length > len(rest) || max(nameAt, valueAt) > length {
			break // it is being written
		}
		switch name, value := text(rest[nameAt:length]), rest[valueAt:length]; {
		case rest[12] == 'J' && len(value) >= 8:
			d.numbers[name] = float64(int64(order.Uint64(value)))
		case rest[12] == 'B':
			d.texts[name] = text(value)
		}
		rest = rest[length:]
	}
	return d, nil
}

func (d perfData) sum(format string, indexes ...int) (total float64) {
	for _, i := range indexes {
		total += d.numbers["sun.gc."+fmt.Sprintf(format, i)]
	}
	return total
}

// A heapWatch turns readings of hsperfdata into counters. The JVM keeps no total of what it has
// allocated, only what its threads took between the last two collections.
type heapWatch struct {
	last                          perfData
	allocatedBytes, promotedBytes float64
	liveBytes                     float64
}

func (w *heapWatch) read(d perfData, r *counters.Reading) {
	names := lists.Map([]int{0, 1, 2}, func(i int) string { return d.texts[fmt.Sprintf("sun.gc.collector.%d.name", i)] })
	r.Collector = counters.CollectorNamed("|" + strings.Join(names, "|") + "|")
	v, ticks := &r.Values, d.numbers["sun.os.hrt.frequency"]
	const invocations, oldUsed, wordBytes = "collector.%d.invocations", "generation.%d.space.0.used", 8
	// A cycle of ZGC has three pauses, and those are what it counts.
	cycles := func(d perfData) float64 {
		switch r.Collector {
		case gclog.ZGC:
			return math.Floor(d.sum(invocations, 0, 1, 2) / 3)
		case gclog.Shenandoah:
			return math.NaN()
		}
		return d.sum(invocations, 0, 1)
	}
	used := d.sum(oldUsed, 1)
	if r.Collector == gclog.ZGC || r.Collector == gclog.Shenandoah {
		used = math.NaN() // it moves all the time
	} else {
		v[counters.PauseSeconds], v[counters.OldPauseSeconds] = d.sum("collector.%d.time", 0, 1, 2)/ticks, d.sum("collector.%d.time", 1, 2)/ticks
	}
	if w.last.numbers != nil {
		w.allocatedBytes += (cycles(d) - cycles(w.last)) * d.numbers["sun.gc.tlab.alloc"] * wordBytes
		if grown := used - w.last.sum(oldUsed, 1); grown >= 0 {
			w.promotedBytes += grown
		} else if grown < 0 {
			w.liveBytes = used
		}
	}
	w.last = d
	v[counters.Cycles], v[counters.AllocatedBytes], v[counters.PromotedBytes] = cycles(d), w.allocatedBytes+0*cycles(d), w.promotedBytes+0*used
	v[counters.UsedBytes], v[counters.HeapBytes] = used+d.sum("generation.0.space.%d.used", 1, 2), d.sum("generation.%d.capacity", 0, 1)
	if w.liveBytes > 0 {
		v[counters.LiveBytes] = w.liveBytes
	}
}
