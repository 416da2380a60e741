package collectors

import (
	"cmp"
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/histogram"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/model/simulation"
)

// model is a machine with a program on it.
type model struct {
	vm     *Machine
	heap   *Heap
	format program.Format
	// runBytes bounds a run of dead objects.
	runBytes int64
	// Each is the collector, if it has that method.
	storeBarrier StoreBarrier
	loadBarrier  LoadBarrier
	rootBarrier  RootBarrier
	deathWatcher DeathWatcher

	groups           []group
	pools            []pool
	head, leaf, link layout
	mutators         []*mutator
	cache            cache
	serial           lock
	// latency is by the kind of request.
	latency []histogram.Dense
}

type group struct {
	*program.Group
	kept structure
}

// Simulate is for gcbench's own use, and its types are internal. It makes a
// machine with the collector on it, fills the program's pools and collects once.
func (d Definition) Simulate(job *simulation.Job) (simulation.Model, error) {
	format := d.Properties.Layout.Format(job.LimitBytes)
	m := &Machine{job: job, heap: newHeap(format.RefBytes(), job.Check != simulation.CheckOff), checker: checker{level: job.Check}, usableBytes: job.LimitBytes}
	m.hardware, m.own = newHardware(job), ownParts{d.Works, d.Counters, make([]float64, len(d.Counters))}
	m.prices, m.heap.headerless = newPrices(job, &d, &m.own), format == program.Go
	m.start(job.Cores)
	s := &model{
		vm: m, heap: m.heap, format: format, runBytes: cmp.Or(d.RunBytes, MaxRunBytes), cache: cache{lines: float64(job.CacheBytes / lineBytes)},
		head: layoutOf(format, program.Head), leaf: layoutOf(format, program.Leaf), link: layoutOf(format, program.Link),
	}
	s.load(job.Program)
	err := s.attach(d)
	if err == nil {
		err = s.runThreads(s.mutators, (*mutator).setUp)
	}
	if err == nil {
		_, err = s.Collect()
	}
	if l := job.Program.Loop; err == nil && l != nil && l.Operation == program.Chase {
		if err = s.runThreads(s.mutators, (*mutator).shuffleRing); err == nil {
			_, err = s.Collect()
		}
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	if job.StopEveryNs > 0 {
		m.Spawn(Urgent, runVMOperations)
	}
	if job.Program.CollectEveryNs > 0 {
		m.Spawn(Normal, forceCycles)
	}
	return s, nil
}

func (u *mutator) setUp() {
	u.fillQueues()
	u.fillPools()
}

func (s *model) load(p *program.Program) {
	s.latency = make([]histogram.Dense, len(p.Kinds))
	queueRoots := 0
	for i := range p.Groups {
		if p.Groups[i].Queue != nil {
			queueRoots += rootsPerQueue
		}
		s.groups = append(s.groups, group{&p.Groups[i], newStructure(s.format, &p.Groups[i].Kept)})
	}
	for i := range p.Pools {
		s.pools = append(s.pools, pool{&p.Pools[i], newStructure(s.format, &p.Pools[i].Entry)})
	}
	const scratchRoots = 2
	held, kept := len(p.Groups), 2*len(p.Pools)
	if p.Loop != nil {
		kept += 2
	}
	each := held + kept + scratchRoots + queueRoots
	s.vm.roots = make([]Ref, each*p.Threads)
	for id := range p.Threads {
		roots := s.vm.roots[id*each : (id+1)*each]
		s.mutators = append(s.mutators, &mutator{
			model: s, id: id, held: roots[:held], kept: roots[held : held+kept], scratch: roots[held+kept : each-queueRoots],
			heldBytes: make([]int64, held), turns: make([]int, len(p.Pools)),
		})
		s.mutators[id].addQueues(roots[each-queueRoots:])
		if p.Loop != nil {
			s.mutators[id].loop = loop{table: &roots[held+kept-2], object: &roots[held+kept-1]}
		}
	}
}

func (s *model) attach(d Definition) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = explainPanic(cause)
		}
	}()
	c := d.New(s.vm)
	s.vm.collector = c
	s.storeBarrier, _ = c.(StoreBarrier)
	s.loadBarrier, _ = c.(LoadBarrier)
	s.rootBarrier, _ = c.(RootBarrier)
	s.deathWatcher, _ = c.(DeathWatcher)
	return nil
}

// runVMOperations is the runtime's housekeeping: safepoints that no GC log shows.
func runVMOperations(t *Thread) {
	for job := t.machine.job; ; {
		t.Wait(nil, time.Duration(job.StopEveryNs))
		t.stopWorld("VM operation", simulation.Operation, func() { t.Charge(nanosecond, job.StopForNs) })
	}
}

// runThreads runs body on each of those application threads, to the end.
func (s *model) runThreads(mutators []*mutator, body func(u *mutator)) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = cause
		default:
			err = explainPanic(cause)
		}
	}()
	m := s.vm
	m.unfinished = len(mutators)
	for _, u := range mutators {
		u.Thread = &Thread{id: u.id, application: true, priority: Normal}
		m.spawn(u.Thread, simulation.Mutator, m.nowPs, func(*Thread) { body(u) })
	}
	m.run()
	m.checker.walk(m)
	return nil
}

func (s *model) Collect() (simulation.Usage, error) {
	m := s.vm
	if err := s.runThreads(s.mutators[:1], func(u *mutator) { m.collector.Collect(u.Thread) }); err != nil {
		return simulation.Usage{}, err
	}
	return simulation.Usage{UsedBytes: m.collector.UsedBytes(), UnfreedBytes: m.heap.unfreedBytes, LiveBytes: m.liveBytes}, nil
}

func (s *model) Iterate(iteration int, measured bool) (simulation.Report, error) {
	m, phases := s.vm, s.vm.job.Program.Phases
	m.earlierApplicationPs, m.earlierGCPs = m.cpuPs()
	s.cache.update(m)
	m.ledger, m.unusedPs, m.report = ledger{}, [simulation.Accounts]int64{}, simulation.Report{}
	s.cache.touchedLines = 0
	clear(s.latency)
	clear(m.own.sums)
	startPs := m.nowPs
	if measured && m.job.Timeline {
		m.timeline.start(len(m.cores), startPs)
	}
	for i := range phases {
		if err := s.runPhase(iteration, &phases[i]); err != nil {
			return simulation.Report{}, err
		}
		if len(phases) > 1 {
			m.report.Phases = append(m.report.Phases, m.progressSince(startPs))
		}
	}

	r := m.report
	whole := m.progressSince(startPs)
	r.WallPs, r.AccountPs, r.AllocBytes, r.PauseNs = whole.WallPs, whole.AccountPs, whole.AllocBytes, whole.PauseNs
	r.BarrierPs = m.ledger.barriers(m.prices)
	counts := m.countWork()
	if err := m.own.check(counts); err != nil {
		return simulation.Report{}, err
	}
	if m.job.CountWork {
		r.Counts = counts
	}
	r.AllocObjects = m.ledger.total(buildObject)
	r.MarkedObjects, r.CopiedBytes = m.ledger.total(MarkObject), m.ledger.total(CopyByte)
	r.UsableBytes, r.RuntimeBytes = m.usableBytes, m.RuntimeBytes()
	r.Counters = slices.Clone(m.own.sums)
	r.Timeline = m.timeline.take()
	for kind := range s.latency {
		r.KindLatency = append(r.KindLatency, s.latency[kind].AppendTo(nil))
	}
	r.Latency = histogram.Merge(r.KindLatency...)
	if len(r.KindLatency) == 1 {
		r.KindLatency = nil
	}
	for i := range r.Stops {
		stop, startNs := &r.Stops[i], startPs/psPerNs
		stop.RequestedNs, stop.StoppedNs, stop.EndNs = stop.RequestedNs-startNs, stop.StoppedNs-startNs, stop.EndNs-startNs
	}
	return r, nil
}

func (s *model) runPhase(iteration int, phase *program.Phase) error {
	if phase.Restart {
		if err := s.runThreads(s.mutators, (*mutator).dropAll); err != nil {
			return err
		}
		if _, err := s.Collect(); err != nil {
			return err
		}
	}
	startPs := s.vm.nowPs
	return s.runThreads(s.mutators, func(u *mutator) { u.servePhase(iteration, phase, startPs) })
}

// progressSince returns what the iteration that began at that time has come to.
func (m *Machine) progressSince(startPs int64) simulation.Progress {
	p := simulation.Progress{WallPs: m.nowPs - startPs, AccountPs: m.priceLedger(), Cycles: m.report.Cycles, AllocBytes: m.ledger.total(zeroByte)}
	for account, ps := range m.unusedPs {
		p.AccountPs[account] += ps
	}
	for _, stop := range m.report.Stops {
		if stop.GC {
			p.PauseNs += stop.EndNs - stop.StoppedNs
		}
	}
	return p
}

func (s *model) Close() {
	for _, t := range s.vm.threads {
		t.stop()
	}
	s.heap.close()
}
