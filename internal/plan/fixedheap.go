package plan

import (
	"fmt"

	"github.com/gcbench/gcbench/internal/measure/target"
)

// ParseFixedHeap reads a heap that means the same for any workload: a size, or a GOGC.
func ParseFixedHeap(text string) (target.Heap, error) {
	h, err := parseHeap(text)
	if err == nil && h.bytes == 0 && h.gogc == 0 {
		err = fmt.Errorf("%s depends on the workload or the runtime; write a size such as 256MiB, or gogc=200", text)
	}
	return target.Heap{LimitBytes: h.bytes, GOGC: h.gogc}, err
}
