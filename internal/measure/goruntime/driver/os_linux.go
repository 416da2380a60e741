package driver

import (
	"bytes"
	"os"
	"syscall"
	"unsafe"
)

// statusField returns the value of a key in the text of /proc/self/status.
func statusField(status []byte, key string) []byte {
	_, rest, _ := bytes.Cut(status, []byte(key))
	value, _, _ := bytes.Cut(rest, []byte("\n"))
	return bytes.TrimSpace(value)
}

func allowedCPUs() string {
	status, _ := os.ReadFile("/proc/self/status") // unknown stays empty
	return string(statusField(status, "Cpus_allowed_list:"))
}

// rssMeter reads the kernel's high-water mark. getrusage will not do: its peak
// cannot be reset, and starts at the parent's.
type rssMeter struct {
	status, clear *os.File
	buffer        []byte
}

func openRSSMeter() rssMeter {
	// A nil file returns errors, which leave the peak unknown or that of the whole fork.
	status, _ := os.Open("/proc/self/status")
	clearRefs, _ := os.OpenFile("/proc/self/clear_refs", os.O_WRONLY, 0)
	return rssMeter{status, clearRefs, make([]byte, 4096)}
}

func (m *rssMeter) reset() { _, _ = m.clear.WriteString("5") }

func (m *rssMeter) peakBytes() int64 {
	n, _ := m.status.ReadAt(m.buffer, 0)
	kibibytes, found := bytes.CutSuffix(statusField(m.buffer[:n], "VmHWM:"), []byte(" kB"))
	if !found {
		return -1
	}
	var total int64
	for _, digit := range kibibytes {
		total = total*10 + int64(digit-'0')
	}
	return total << 10
}

// alarm wakes a thread through the network poller, as a real request would.
// time.Sleep rounds an idle wait up to a millisecond, which would pass for latency.
type alarm struct {
	fd      uintptr
	timer   *os.File
	expired [8]byte
}

func newAlarm() (alarm, error) {
	fd, _, errno := syscall.RawSyscall(syscall.SYS_TIMERFD_CREATE, clockMonotonic, syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if errno != 0 {
		return alarm{}, os.NewSyscallError("timerfd_create", errno)
	}
	return alarm{fd: fd, timer: os.NewFile(fd, "timer")}, nil
}

func (a *alarm) sleep(ns int64) {
	setting := [2]syscall.Timespec{1: syscall.NsecToTimespec(ns)}
	if _, _, errno := syscall.RawSyscall6(syscall.SYS_TIMERFD_SETTIME, a.fd, 0, uintptr(unsafe.Pointer(&setting)), 0, 0, 0); errno != 0 {
		panic(errno)
	}
	if _, err := a.timer.Read(a.expired[:]); err != nil {
		panic(err)
	}
}

const hasThreadClock = true

const clockMonotonic, clockThreadCPUTime = 1, 3

func threadCPUNs() int64 { return clockNs(clockThreadCPUTime) }

func monotonicNs() int64 { return clockNs(clockMonotonic) }

func clockNs(clock uintptr) int64 {
	var t syscall.Timespec
	_, _, _ = syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, clock, uintptr(unsafe.Pointer(&t)), 0) // every Linux has both clocks
	return t.Nano()
}

func systemCPUNs() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return usage.Stime.Nano()
}
