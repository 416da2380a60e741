package host

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v3/cpu"

	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/record"
)

const (
	// noisyShare is the part of a fork's CPU capacity that, lost to others, shows in its wall time.
	noisyShare = 0.10
	// The kernel counts in ticks of 10 ms, so less than this cannot be told from nothing.
	minNoiseSeconds = 0.1
)

// NoiseMeter watches what takes a fork's CPUs away from it.
type NoiseMeter struct {
	cpus    []int
	group   cgroup
	started time.Time
	before  reading
}

type reading struct {
	busySeconds, stealSeconds, throttledSeconds float64
	timesKnown, throttlingKnown                 bool
}

// StartNoiseMeter starts to watch those CPUs.
func StartNoiseMeter(cpus []int) *NoiseMeter {
	m := &NoiseMeter{cpus: cpus, group: readCgroup(os.DirFS("/")), started: time.Now()}
	m.before = m.read()
	return m
}

func (m *NoiseMeter) read() reading {
	var r reading
	r.throttledSeconds, r.throttlingKnown = m.group.throttledSeconds()
	times, _ := cpu.Times(true) // none leaves the reading unknown
	for _, t := range times {
		var number int
		if _, err := fmt.Sscanf(t.CPU, "cpu%d", &number); err == nil && CanPin && slices.Contains(m.cpus, number) {
			r.busySeconds += t.User + t.Nice + t.System + t.Irq + t.Softirq
			r.stealSeconds += t.Steal
			r.timesKnown = true
		}
	}
	return r
}

// since returns the noise so far, given the CPU time that was not noise.
func (m *NoiseMeter) since(ownSeconds float64) record.Noise {
	var noise record.Noise
	now := m.read()
	if now.timesKnown && m.before.timesKnown {
		noise.StealSeconds = new(now.stealSeconds - m.before.stealSeconds)
		noise.OthersCPUSeconds = new(max(0, now.busySeconds-m.before.busySeconds-ownSeconds))
	}
	if now.throttlingKnown {
		noise.ThrottledSeconds = new(now.throttledSeconds - m.before.throttledSeconds)
	}
	return noise
}

// share returns a noise figure as a part of the CPUs' capacity so far, or 0 if it is too small to matter.
func (m *NoiseMeter) share(seconds *float64) float64 {
	capacity := time.Since(m.started).Seconds() * float64(len(m.cpus))
	if seconds == nil || *seconds < max(minNoiseSeconds, noisyShare*capacity) {
		return 0
	}
	return min(1, *seconds/capacity)
}

// Stop records the noise around a process that has ended, and warns if there was much.
func (m *NoiseMeter) Stop(process *os.ProcessState, o *record.Outcome) {
	if process == nil {
		return
	}
	o.Noise = m.since((process.UserTime() + process.SystemTime()).Seconds())
	o.Noise.InvoluntarySwitches = involuntarySwitches(process)
	if share := m.share(o.Noise.StealSeconds); share > 0 {
		o.Warn(warn.Steal(share))
	}
	if share := m.share(o.Noise.OthersCPUSeconds); share > 0 {
		o.Warn(warn.BusyHost(share))
	}
	if m.share(o.Noise.ThrottledSeconds) > 0 {
		o.Warn(warn.Throttled(*o.Noise.ThrottledSeconds))
	}
}
