package regions

import "github.com/gcbench/gcbench/collectors"

// LeaveRoomForJVM leaves a new heap the regions that the application has on a real JVM:
// that heap is a multiple of 2 MiB, and the JVM's archived objects fill 1 MiB of it.
func (h *Heap) LeaveRoomForJVM(m *collectors.Machine) {
	const alignmentBytes, archivedBytes = 2 << 20, 1 << 20
	h.Count -= int(int64(h.Count) * h.RegionBytes % alignmentBytes / h.RegionBytes)
	h.Free = max(0, h.Count-int(archivedBytes/h.RegionBytes))
	m.SetUsableBytes(int64(h.Count) * h.RegionBytes)
}
