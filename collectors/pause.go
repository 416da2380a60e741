package collectors

import (
	"math"
	"time"

	"github.com/gcbench/gcbench/internal/model/simulation"
)

// pause is a stop of the world in progress.
type pause struct {
	name    string
	sharing bool
	// sharedBytes is the memory traffic of its gangs, which have waited for it themselves.
	sharedBytes int64
}

// Pause stops every other thread, runs work on this one, and lets them go on.
// It first waits for the slowest to reach a poll, and has a fixed cost of its
// own. Nothing else runs between the call and work. A pause within a pause is
// part of the outer one.
func (t *Thread) Pause(name string, work func()) { t.stopWorld(name, simulation.Pause, work) }

func (t *Thread) stopWorld(name string, account simulation.Account, work func()) {
	if t.pause != nil {
		work()
		return
	}
	m := t.machine
	m.notePeak()
	t.settle()
	requestedPs := t.clockPs
	for i := range m.cores {
		t.clockPs = max(t.clockPs, m.cores[i].accountedPs)
	}
	// Threads come to a stop one by one, and go on so: on average, each is out for half of either.
	staggerPs := m.hardware.wakingPs(min(m.unfinished, len(m.cores))) / 2
	t.clockPs += staggerPs
	stoppedPs := t.clockPs
	for i := range m.cores {
		if c := &m.cores[i]; c.thread != nil {
			m.leaveUnused(c, stoppedPs, simulation.Safepoint)
		}
	}

	before, survivedBytes := t.account, m.report.SurvivedBytes
	t.setAccount(account)
	t.pause, t.pollAtPs = &pause{name: name}, math.MaxInt64
	t.Charge(stopWorld, 1)
	t.Charge(stopCores, int64(min(1, len(m.cores)-1)))
	t.Charge(stopThread, int64(m.Threads()))
	// Go counts the stopping in a pause. HotSpot times only the operation, and the rest is the safepoint's.
	begunPs := stoppedPs
	if !m.heap.headerless {
		begunPs = t.clockPs
	}
	t.Charge(beginPause, 1)
	startBytes := movedBytes(t.counts)
	work()
	if aloneBytes := movedBytes(t.counts) - startBytes - t.pause.sharedBytes; aloneBytes > 0 && m.hardware.memoryPsPerByte > 0 {
		t.Charge(nanosecond, max(0, m.hardware.served(begunPs, aloneBytes)-t.clockPs)/psPerNs)
	}
	m.use(t.core, t.clockPs, account, name)
	for i := range m.cores {
		m.leaveUnused(&m.cores[i], t.clockPs, simulation.Idle)
	}
	endPs := t.clockPs
	t.clockPs += staggerPs
	for i := range m.cores {
		m.leaveUnused(&m.cores[i], t.clockPs, simulation.Safepoint)
	}
	// The thread's next poll ends its slice, so that the others start again with it.
	t.pause, t.pollAtPs, m.nowPs = nil, t.clockPs, t.clockPs
	t.setAccount(before)
	m.stoppedPs += t.clockPs - stoppedPs

	m.report.Stops = append(m.report.Stops, simulation.Stop{
		RequestedNs: requestedPs / psPerNs, StoppedNs: begunPs / psPerNs, EndNs: endPs / psPerNs,
		GC: account == simulation.Pause, Name: name, AfterBytes: m.collector.UsedBytes(), SurvivedBytes: m.report.SurvivedBytes - survivedBytes,
	})
}

// Gang is the threads that share a pause's work.
type Gang struct {
	Workers int
	// SerialShare is the part of the work that one thread does alone: Amdahl's law.
	SerialShare float64
	// Spin is how long a worker that has run out of work burns CPU before it sleeps.
	Spin time.Duration
	// Awake says that the workers go on from earlier work in the pause, so that nothing starts them.
	Awake bool
}

// Share runs work in a pause as if the gang did it. The CPU time stays what
// work charges, plus the cost of the workers; the pause is shorter. Until it
// returns, Now runs ahead as if one thread did it all.
func (t *Thread) Share(g Gang, work func()) {
	if t.pause == nil {
		panic(modelFault("the collector called Share outside a pause"))
	}
	m := t.machine
	lanes := int64(min(g.Workers, len(m.cores)))
	if lanes <= 1 || t.pause.sharing {
		work()
		return
	}
	startPs, startBytes := t.clockPs, movedBytes(t.counts)
	t.pause.sharing = true
	work()
	// Each worker claims objects against, steals from and shares cache lines with each of the others.
	t.Charge(contend, (lanes-1)*(t.clockPs-startPs)/psPerNs)
	t.pause.sharing = false
	t.pause.sharedBytes += movedBytes(t.counts) - startBytes

	sharedPs := int64(float64(t.clockPs-startPs)*(1-g.SerialShare)) / lanes
	var wakingNs int64
	if !g.Awake {
		t.Charge(startWorker, calibratedThreads)
		wakingNs = m.hardware.wakingPs(g.Workers) / psPerNs
	}
	alonePs := t.clockPs - startPs - sharedPs*lanes
	slowedPs := max(int64(float64(sharedPs)*m.hardware.stretch(int(lanes))), m.hardware.served(startPs, movedBytes(t.counts)-startBytes)-startPs)
	slowerNs := (slowedPs - sharedPs) / psPerNs
	t.counts[nanosecond] += slowerNs*lanes + wakingNs
	sharedPs += slowerNs * psPerNs
	alonePs += wakingNs * psPerNs
	spinNs := min(g.Spin.Nanoseconds(), alonePs/psPerNs)
	t.counts[nanosecond] += spinNs * (lanes - 1)
	t.clockPs = startPs + sharedPs + alonePs
	for i := 0; lanes > 1; i++ {
		if c := &m.cores[i]; c != t.core {
			m.leaveUnused(c, startPs, simulation.Idle)
			m.use(c, startPs+sharedPs+spinNs*psPerNs, t.account, t.pause.name)
			lanes--
		}
	}
}
