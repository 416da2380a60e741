package collectors

import "github.com/gcbench/gcbench/internal/model/program"

func (u *mutator) servePhase(iteration int, phase *program.Phase, startPs int64) {
	m, job, p := u.machine, u.machine.job, u.machine.job.Program
	arrivals := program.NewArrivals(p, phase, job.Seed, job.Fork, iteration)
	firstStop := 0
	for request := phase.FirstOf(u.id, p.Threads); request < phase.End; request += p.Threads {
		duePs := u.clockPs
		if p.RatePerSecond > 0 {
			duePs = startPs + int64(1e12*arrivals.DueSeconds(request))
			if duePs > u.clockPs {
				u.block(nil, duePs, false)
			}
		}
		kind := u.sequence.NextKind(phase)
		u.serve(iteration, request, &p.Kinds[kind])
		u.latency[kind].Record((u.clockPs - duePs) / psPerNs)

		for firstStop < len(m.report.Stops) && m.report.Stops[firstStop].EndNs <= duePs/psPerNs {
			firstStop++
		}
		var met int64
		for _, stop := range m.report.Stops[firstStop:] {
			if stop.GC {
				met++
			}
		}
		m.report.PausesMet.Add(met)
		m.checker.whenDue(m)
		u.Poll()
	}
}

func (u *mutator) serve(iteration, request int, kind *program.RequestKind) {
	m, job := u.machine, u.machine.job
	u.Charge(serveRequest, 1)
	u.rand = program.Keyed(job.Seed, job.Fork, iteration, request)
	u.hash = u.rand.Next()
	u.dropDue(u.sequence.ClockBytes + kind.Bytes/2)
	for i := kind.FirstGroup; i < kind.EndGroup; i++ {
		g := &u.groups[i]
		if !u.sequence.Allocates(i, g.Chance) {
			continue
		}
		b := u.newBuilder(g)
		b.group = g.Group
		b.build(&u.held[i])
		u.heldBytes[i] = g.kept.bytesFrom(b.start)
		if g.Queue != nil {
			u.enqueue(i, u.sequence.ClockBytes+g.Queue.LifetimeBytes)
		}
		b.discard(g.Temporaries)
	}
	u.sequence.ClockBytes += kind.Bytes
	if (len(u.pools) > 0 || job.Program.Loop != nil) && u.cache.lines > 0 {
		u.cache.update(m)
	}
	for i := range u.pools {
		u.replace(i)
		u.storeInto(i)
		u.loadFrom(i)
	}
	if l := job.Program.Loop; l != nil {
		u.fold(u.runLoop(l))
	}
	u.takeTime(request, kind)
	m.report.LiveBytes.Add(m.liveBytes)
	m.notePeak()
	for i := kind.FirstGroup; i < kind.EndGroup; i++ {
		if u.held[i] != Nil {
			u.readAll(&u.groups[i].kept, u.held[i])
			u.dropped(u.root(&u.held[i], Nil), u.heldBytes[i])
		}
	}
	m.report.Checksum += program.Mix(u.hash)
}

func (u *mutator) newBuilder(g *group) builder {
	b := builder{mutator: u, structure: &g.kept}
	b.start = u.rand.Below(len(g.kept.Tape))
	b.base = u.rand.Value()
	return b
}

// takeTime does the parts of a request that leave no mark on the heap or the checksum.
func (u *mutator) takeTime(request int, kind *program.RequestKind) {
	if kind.WaitNs > 0 {
		u.block(nil, u.clockPs+kind.WaitNs*psPerNs, false)
	}
	u.Spend(computeRound, int64(u.vm.job.Program.ComputeRounds+kind.ComputeRounds))
	if rounds := u.machine.job.Program.Unpolled.RoundsIn(request); rounds > 0 {
		u.Charge(computeRound, int64(rounds))
		u.Poll()
	}
	if kind.SerialRounds > 0 {
		u.serial.acquire(u.Thread)
		u.Spend(computeRound, int64(kind.SerialRounds))
		u.serial.release(u.Thread)
	}
}

// lock is the program's one lock. As in Go and Java, a running thread may take it ahead of one that is waking.
type lock struct {
	held bool
	// freeAtPs is the clock of the last holder as it let go, which may be ahead of the others'.
	freeAtPs int64
	waiters  Signal
}

func (l *lock) acquire(t *Thread) {
	// Ending the slice lets the threads whose clocks are behind ask first.
	t.endSlice()
	for l.held || t.clockPs < l.freeAtPs {
		if l.held {
			t.block(&l.waiters, 0, false)
		} else {
			t.block(nil, l.freeAtPs, false)
		}
	}
	l.held = true
}

func (l *lock) release(t *Thread) {
	t.contend()
	l.held, l.freeAtPs = false, t.clockPs
	t.wakeFirst(&l.waiters)
}
