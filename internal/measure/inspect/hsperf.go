package inspect

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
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
