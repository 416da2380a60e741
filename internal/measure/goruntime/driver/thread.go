package driver

import (
	"runtime"
	"slices"

	"github.com/gcbench/gcbench/internal/model/program"
)

type group struct {
	*program.Group
	kept structure
}

func prepare(p *program.Program) (groups []group, pools []pool) {
	for i := range p.Groups {
		groups = append(groups, group{&p.Groups[i], newStructure(&p.Groups[i].Kept)})
	}
	for i := range p.Pools {
		pools = append(pools, pool{
			Pool: &p.Pools[i], entry: newStructure(&p.Pools[i].Entry),
			head: allocatorOf(program.Head), link: allocatorOf(program.Link),
		})
	}
	return groups, pools
}

// thread is one goroutine that serves requests.
type thread struct {
	driver *driver
	id     int
	start  chan struct{}
	alarm  alarm
	groups []group
	pools  []pool
	loop   loop
	// held keeps the current request's structures alive.
	held []ref

	rand           program.Rand
	hash, checksum uint64
	// computed takes the result of the compute loop, so that it is not optimised away.
	computed uint64
	// cpuNs is the CPU time of the last iteration, or negative if that is unknown.
	cpuNs int64
}

func newThread(d *driver, id int, groups []group, pools []pool) *thread {
	// The spare capacity keeps two threads' slots off one cache line.
	const cacheLineRefs = 16
	return &thread{
		driver: d, id: id, start: make(chan struct{}, 1), groups: groups, pools: slices.Clone(pools),
		held: make([]ref, len(groups), len(groups)+cacheLineRefs),
	}
}

func (t *thread) work() {
	// A loop is priced by its thread's CPU time, so that the collector's stays out of it.
	timed := t.driver.job.Program.Loop != nil && hasThreadClock
	if timed {
		runtime.LockOSThread()
	}
	for range t.start {
		cpuNs := threadCPUNs()
		if t.driver.iteration == program.SetUp {
			t.fillPools()
		} else {
			t.serveAll()
		}
		t.cpuNs = -1
		if timed {
			t.cpuNs = threadCPUNs() - cpuNs
		}
		t.driver.done <- struct{}{}
	}
}

func (t *thread) fillPools() {
	job := t.driver.job
	t.rand = program.Keyed(job.Seed, job.Fork, program.SetUp, t.id)
	for i := range t.pools {
		t.pools[i].fill(t, t.pools[i].EntriesOf(t.id, job.Program.Threads))
	}
	t.loop.Loop = job.Program.Loop
	if t.loop.Loop != nil {
		t.loop.fill(&t.rand)
	}
}

func (t *thread) adoptSharedPools(filler *thread) {
	for i := range t.pools {
		if t.pools[i].Shared {
			t.pools[i].table = filler.pools[i].table
		}
	}
}

func (t *thread) serveAll() {
	d, p := t.driver, t.driver.job.Program
	t.checksum = 0
	now := nowNs()
	for request := t.id; request < p.Requests; request += p.Threads {
		dueNs := now
		if p.RatePerSecond > 0 {
			// Timing from the arrival counts a pause against the requests queued behind it.
			dueNs = d.startNs + int64(float64(request)*1e9/p.RatePerSecond)
			if dueNs > now {
				t.alarm.sleep(dueNs - now)
			}
		}
		t.serve(request)
		now = nowNs()
		latencies[t.id].Record(now - dueNs)
		if request < len(requestLog) {
			requestLog[request] = [2]int64{dueNs, now}
		}
		if d.meter.offer(now) {
			now = nowNs()
		}
	}
}

func (t *thread) fold(value uint32) { t.hash = program.Fold(t.hash, value) }

func (t *thread) serve(request int) {
	job := t.driver.job
	t.rand = program.Keyed(job.Seed, job.Fork, t.driver.iteration, request)
	t.hash = t.rand.Next()
	for i := range t.groups {
		g := &t.groups[i]
		b := builder{structure: &g.kept, group: g.Group}
		b.start = t.rand.Below(len(g.kept.Tape))
		b.base = t.rand.Value()
		t.held[i] = b.build()
		b.discard(g.Temporaries)
	}
	for i := range t.pools {
		t.pools[i].replace(t)
		t.pools[i].store(t)
		t.pools[i].load(t)
	}
	if t.loop.Loop != nil {
		t.fold(t.loop.run(t.rand.Value()))
	}
	t.computed = program.Compute(t.hash, job.Program.ComputeRounds+job.Program.Unpolled.RoundsIn(request))
	for i := range t.groups {
		t.hash = t.groups[i].kept.readAll(t.hash, t.held[i])
		t.held[i] = nil
	}
	t.checksum += program.Mix(t.hash)
}
