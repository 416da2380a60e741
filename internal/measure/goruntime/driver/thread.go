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
	start  chan func(*thread)
	alarm  alarm
	groups []group
	pools  []pool
	loop   loop
	// held keeps the current request's structures alive.
	held []ref
	// queues are those of the groups that have one, and queueOf has an item or nil for every group.
	queues, queueOf []*queue
	sequence        program.Sequence

	rand           program.Rand
	hash, checksum uint64
	// computed takes the result of the compute loop, so that it is not optimised away.
	computed uint64
	// cpuNs is the CPU time of the last task, or negative if that is unknown.
	cpuNs int64
}

func newThread(d *driver, id int, groups []group, pools []pool) *thread {
	// The spare capacity keeps two threads' slots off one cache line.
	const cacheLineRefs = 16
	return &thread{
		driver: d, id: id, start: make(chan func(*thread), 1), groups: groups, pools: slices.Clone(pools),
		held: make([]ref, len(groups), len(groups)+cacheLineRefs),
	}
}

func (t *thread) work() {
	// A loop is priced by its thread's CPU time, so that the collector's stays out of it.
	timed := t.driver.job.Program.Loop != nil && hasThreadClock
	if timed {
		runtime.LockOSThread()
	}
	for task := range t.start {
		cpuNs := threadCPUNs()
		task(t)
		t.cpuNs = -1
		if timed {
			t.cpuNs = threadCPUNs() - cpuNs
		}
		t.driver.done <- struct{}{}
	}
}

func (t *thread) setUp() {
	t.fillQueues()
	t.fillPools()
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

func (t *thread) servePhase() {
	d, p := t.driver, t.driver.job.Program
	arrivals := program.NewArrivals(p, d.phase, d.job.Seed, d.job.Fork, d.iteration)
	now := nowNs()
	for request := d.phase.FirstOf(t.id, p.Threads); request < d.phase.End; request += p.Threads {
		dueNs := now
		if p.RatePerSecond > 0 {
			// Timing from the arrival counts a pause against the requests queued behind it.
			dueNs = d.wokenNs + int64(1e9*arrivals.DueSeconds(request))
			if dueNs > now {
				t.alarm.sleep(dueNs - now)
			}
		}
		kind := t.sequence.NextKind(d.phase)
		t.serve(request, &p.Kinds[kind])
		now = nowNs()
		latencies[t.id].Record(now - dueNs)
		if len(p.Kinds) > 1 {
			kindLatencies[kind].RecordShared(now - dueNs)
		}
		if request < len(requestLog) {
			requestLog[request] = [2]int64{dueNs, now}
		}
		if d.meter.offer(now) {
			now = nowNs()
		}
	}
}

func (t *thread) fold(value uint32) { t.hash = program.Fold(t.hash, value) }

func (t *thread) serve(request int, kind *program.RequestKind) {
	job := t.driver.job
	t.rand = program.Keyed(job.Seed, job.Fork, t.driver.iteration, request)
	t.hash = t.rand.Next()
	t.dropDue(t.sequence.ClockBytes + kind.Bytes/2)
	for i := kind.FirstGroup; i < kind.EndGroup; i++ {
		g := &t.groups[i]
		if !t.sequence.Allocates(i, g.Chance) {
			continue
		}
		b := t.newBuilder(g)
		b.group = g.Group
		if q := t.queueOf[i]; q != nil {
			q.push(t, b.build(), t.sequence.ClockBytes+g.Queue.LifetimeBytes)
		} else {
			t.held[i] = b.build()
		}
		b.discard(g.Temporaries)
	}
	t.sequence.ClockBytes += kind.Bytes
	for i := range t.pools {
		t.pools[i].replace(t)
		t.pools[i].store(t)
		t.pools[i].load(t)
	}
	if t.loop.Loop != nil {
		t.fold(t.loop.run(t.rand.Value()))
	}
	if !t.driver.hurried {
		t.takeTime(request, kind)
	}
	for i := kind.FirstGroup; i < kind.EndGroup; i++ {
		t.hash = t.groups[i].kept.readAll(t.hash, t.held[i])
		t.held[i] = nil
	}
	t.checksum += program.Mix(t.hash)
}

func (t *thread) newBuilder(g *group) builder {
	b := builder{structure: &g.kept}
	b.start = t.rand.Below(len(g.kept.Tape))
	b.base = t.rand.Value()
	return b
}

// takeTime does the parts of a request that leave no mark on the heap or the checksum.
func (t *thread) takeTime(request int, kind *program.RequestKind) {
	if kind.WaitNs > 0 {
		t.alarm.sleep(kind.WaitNs)
	}
	t.computed = program.Compute(t.hash, t.driver.job.Program.ComputeRounds+kind.ComputeRounds+t.driver.job.Program.Unpolled.RoundsIn(request))
	if kind.SerialRounds > 0 {
		t.driver.serial.Lock()
		t.computed = program.Compute(t.computed, kind.SerialRounds)
		t.driver.serial.Unlock()
	}
}
