package sampler

import (
	"encoding/binary"
	"errors"
	"os"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

var errLockLimit = errors.New("its buffers pass the limit on locked memory; raise ulimit -l or kernel.perf_event_mlock_kb")

// ring is the buffer that the kernel writes one event's records to, on one CPU.
type ring struct {
	fd     int
	mapped []byte
	page   *unix.PerfEventMmapPage
	data   []byte
}

// openRing adds a ring. It takes a power of two for the size.
func (s *Sampler) openRing(attr *unix.PerfEventAttr, tid, cpu, sizeBytes int) error {
	fd, err := unix.PerfEventOpen(attr, tid, cpu, -1, unix.PERF_FLAG_FD_CLOEXEC)
	if err != nil {
		return err
	}
	pageBytes := os.Getpagesize()
	mapped, err := unix.Mmap(fd, 0, pageBytes+max(sizeBytes, pageBytes), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		_ = unix.Close(fd)
		if errors.Is(err, unix.EPERM) {
			err = errLockLimit
		}
		return err
	}
	s.rings = append(s.rings, &ring{fd, mapped, (*unix.PerfEventMmapPage)(unsafe.Pointer(&mapped[0])), mapped[pageBytes:]})
	return nil
}

// drain hands over a copy of each record that is waiting.
func (r *ring) drain(take func(record)) {
	head, tail := atomic.LoadUint64(&r.page.Data_head), r.page.Data_tail
	if head == tail {
		return
	}
	waiting := make([]byte, head-tail)
	beforeWrap := copy(waiting, r.data[tail%uint64(len(r.data)):])
	copy(waiting[beforeWrap:], r.data)
	atomic.StoreUint64(&r.page.Data_tail, head)
	for len(waiting) >= headerBytes {
		size := int(binary.NativeEndian.Uint16(waiting[6:]))
		if size < headerBytes || size > len(waiting) {
			return
		}
		take(waiting[:size])
		waiting = waiting[size:]
	}
}

func (s *Sampler) closeRings() {
	for _, r := range s.rings {
		// Nothing was written through either.
		_ = unix.Munmap(r.mapped)
		_ = unix.Close(r.fd)
	}
	for _, fd := range s.sharing {
		_ = unix.Close(fd)
	}
	s.rings, s.sharing = nil, nil
}

// record is laid out as perf_event_open(2) says: a header of type, flags and
// size, then fields. All but samples end with the process, the thread and the time.
type record []byte

const headerBytes, trailerBytes = 8, 16

func (r record) kind() uint32  { return binary.NativeEndian.Uint32(r) }
func (r record) flags() uint16 { return binary.NativeEndian.Uint16(r[4:]) }

// u32 and u64 read the field at an offset from the end of the header.
func (r record) u32(offset int) uint32 { return binary.NativeEndian.Uint32(r[headerBytes+offset:]) }
func (r record) u64(offset int) uint64 { return binary.NativeEndian.Uint64(r[headerBytes+offset:]) }

func (r record) timeNs() int64 {
	if r.kind() == unix.PERF_RECORD_SAMPLE {
		return int64(r.u64(8))
	}
	return int64(binary.NativeEndian.Uint64(r[len(r)-8:]))
}
