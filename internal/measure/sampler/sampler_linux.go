package sampler

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gcbench/gcbench/internal/measure/host"
)

const (
	// period gives a second of CPU a standard error under 1.6 points. It is a prime
	// number of microseconds, so that it keeps step with no tick and no timer.
	period = 1009 * time.Microsecond
	// lightPeriod, also a prime, has a third of the cost, and a standard error under 2.9 points.
	lightPeriod = 3301 * time.Microsecond
	// maxFrames reaches from any of the collector's leaves to a function that gives it away.
	maxFrames = 48
	// The rings of one CPU hold over half a second of the deepest stacks, within the
	// 516 KiB for each CPU that the kernel lets any user lock.
	sampleRingBytes, processRingBytes = 256 << 10, 64 << 10
)

// Sampler reads samples as they come, until it is stopped.
type Sampler struct {
	rings []*ring
	// sharing has the events that write into another's ring.
	sharing []int
	tracker tracker
	// stopFD wakes the reader, which then closes stopped.
	stopFD  int
	stopped chan struct{}
	once    sync.Once
}

// Follow samples every program that thread tid starts from now on, and all
// their descendants. The thread may be of this process, if a goroutine is locked
// to it, or of another of the same user. The error says why sampling is not possible here.
func Follow(tid int) (*Sampler, error) {
	return follow(tid, options{period: period, kernel: true, maxFrames: maxFrames})
}

// FollowLightly is Follow with fewer samples, for a program that seldom needs them. Each costs it an interrupt.
func FollowLightly(tid int) (*Sampler, error) {
	return follow(tid, options{period: lightPeriod, kernel: true, maxFrames: maxFrames})
}

// FollowStacks is Follow, and keeps whole stacks too.
func FollowStacks(tid int) (*Sampler, error) {
	return follow(tid, options{period: period, kernel: true, maxFrames: maxFrames, keepStacks: true})
}

func follow(tid int, o options) (*Sampler, error) {
	return start(o, newTracker(), func(s *Sampler, cpus []int, o options) error { return s.open(tid, cpus, o) })
}

// start opens the events, and gives up one option after another until the host agrees.
func start(o options, t tracker, open func(s *Sampler, cpus []int, o options) error) (*Sampler, error) {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		return nil, fmt.Errorf("sampling from outside needs frame pointers, which Go does not keep on %s", runtime.GOARCH)
	}
	// All of them, since a program can leave the CPUs that it was given.
	online, readErr := os.ReadFile("/sys/devices/system/cpu/online")
	cpus, err := host.ParseCPUs(string(online))
	if err := cmp.Or(readErr, err); err != nil {
		return nil, fmt.Errorf("listing the CPUs to sample: %w", err)
	}
	s := &Sampler{stopped: make(chan struct{}), tracker: t}
	if o.keepStacks {
		s.tracker.profile.stacks = &stackLog{every: 1}
	}
	for {
		if err = open(s, cpus, o); err == nil {
			s.stopFD, err = unix.Eventfd(0, unix.EFD_CLOEXEC)
		}
		if err == nil {
			s.tracker.profile.Period, s.tracker.profile.Kernel = o.period, o.kernel
			go s.read()
			return s, nil
		}
		s.closeRings()
		switch {
		case errors.Is(err, errLockLimit) && o.shrink < maxShrink:
			o.shrink++
		case errors.Is(err, os.ErrPermission) && o.wholeCPUs:
			o.wholeCPUs = false
		case errors.Is(err, os.ErrPermission) && o.kernel:
			o.kernel = false
		case errors.Is(err, unix.EOVERFLOW) && o.maxFrames > 0:
			o.maxFrames = 0
		default:
			level, _ := os.ReadFile("/proc/sys/kernel/perf_event_paranoid") // it only adds to the message
			return nil, explain(err, strings.TrimSpace(string(level)))
		}
	}
}

// options are how to sample. All but the period are given up, one by one, until the host agrees.
type options struct {
	period time.Duration
	kernel bool
	// maxFrames of 0 is the host's own limit.
	maxFrames uint16
	// wholeCPUs samples whatever runs, which takes privilege.
	wholeCPUs bool
	// shrink is how many times the rings are halved.
	shrink int
	// keepStacks is never given up.
	keepStacks bool
}

const maxShrink = 3

// event describes the sampling.
func (o options) event() unix.PerfEventAttr {
	samples := unix.PerfEventAttr{
		Type: unix.PERF_TYPE_SOFTWARE, Config: unix.PERF_COUNT_SW_CPU_CLOCK, Size: uint32(unsafe.Sizeof(unix.PerfEventAttr{})),
		Sample_type: unix.PERF_SAMPLE_TID | unix.PERF_SAMPLE_TIME | unix.PERF_SAMPLE_CALLCHAIN, Clockid: unix.CLOCK_MONOTONIC,
		Bits:   unix.PerfBitInherit | unix.PerfBitExcludeHv | unix.PerfBitUseClockID | unix.PerfBitSampleIDAll | unix.PerfBitWatermark | unix.PerfBitExcludeCallchainKernel,
		Sample: uint64(o.period), Sample_max_stack: o.maxFrames, Wakeup: sampleRingBytes >> o.shrink / 4,
	}
	if !o.kernel {
		samples.Bits |= unix.PerfBitExcludeKernel
	}
	return samples
}

func (s *Sampler) open(tid int, cpus []int, o options) error {
	samples := o.event()
	samples.Bits |= unix.PerfBitDisabled | unix.PerfBitEnableOnExec
	// News of processes has a ring of its own, which wakes the reader at once: a program's file may soon be gone.
	processes := samples
	processes.Config, processes.Wakeup, processes.Sample, processes.Sample_max_stack = unix.PERF_COUNT_SW_DUMMY, 1, 0, 0
	processes.Sample_type &^= unix.PERF_SAMPLE_CALLCHAIN
	processes.Bits |= unix.PerfBitExcludeKernel | unix.PerfBitTask | unix.PerfBitMmap | unix.PerfBitMmap2 | unix.PerfBitComm | unix.PerfBitCommExec
	for _, cpu := range cpus {
		if err := s.openRing(&samples, tid, cpu, sampleRingBytes>>o.shrink); err != nil {
			return err
		}
		if err := s.openRing(&processes, tid, cpu, processRingBytes>>o.shrink); err != nil {
			return err
		}
	}
	return nil
}

// maxParanoid is the highest kernel.perf_event_paranoid at which users may sample their own programs.
const maxParanoid = 2

func explain(err error, paranoid string) error {
	level, levelErr := strconv.Atoi(paranoid)
	switch {
	// The setting refuses with EACCES. EPERM is a filter's, which no setting lifts.
	case errors.Is(err, unix.EACCES) && levelErr == nil && level > maxParanoid:
		return fmt.Errorf("this host forbids sampling, as kernel.perf_event_paranoid is %d; set that to %d or less", level, maxParanoid)
	case errors.Is(err, os.ErrPermission):
		return fmt.Errorf("a container or a security policy forbids sampling (perf_event_open: %w); allow that call, in Docker with --cap-add PERFMON", err)
	case errors.Is(err, unix.ENOSYS), errors.Is(err, unix.ENOENT), errors.Is(err, unix.ENODEV):
		return fmt.Errorf("this kernel or sandbox has no perf events to sample with (perf_event_open: %w)", err)
	}
	return fmt.Errorf("sampling could not start: %w", err)
}

func (s *Sampler) read() {
	defer close(s.stopped)
	fds := []unix.PollFd{{Fd: int32(s.stopFD), Events: unix.POLLIN}}
	for _, r := range s.rings {
		fds = append(fds, unix.PollFd{Fd: int32(r.fd), Events: unix.POLLIN})
	}
	for fds[0].Revents == 0 {
		// Nothing is lost to a signal or an early return: the rings are read either way.
		const timeoutMs = 1000
		_, _ = unix.Poll(fds, timeoutMs)
		for i := range fds {
			// An event whose threads have all ended is ready for ever.
			if fds[i].Revents&(unix.POLLHUP|unix.POLLERR) != 0 {
				fds[i].Fd = -1
			}
		}
		// Whatever led to a record stamped before now is already in some ring.
		nowNs := host.MonotonicNs()
		for _, r := range s.rings {
			r.drain(s.tracker.queue)
		}
		s.tracker.advance(nowNs)
	}
}

// Stop ends the sampling, and returns all that was sampled. It may be called again.
func (s *Sampler) Stop() *Profile {
	s.once.Do(func() {
		_, _ = unix.Write(s.stopFD, []byte{0: 1, 7: 0}) // an eventfd takes any count but the largest
		<-s.stopped
		_ = unix.Close(s.stopFD)
		s.closeRings()
	})
	return s.tracker.profile
}
