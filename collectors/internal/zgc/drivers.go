package zgc

import (
	"time"

	"github.com/gcbench/gcbench/collectors"
)

// cause is why a major collection runs.
type cause uint8

const (
	heuristic cause = iota
	warmup
	// wholeHeap is for a stall or an explicit request. It first promotes everything, so that one old marking sees the whole heap.
	wholeHeap
)

// driver is a thread that runs collections of one kind. It ignores requests while it is busy.
type driver struct {
	busy                     bool
	youngWorkers, oldWorkers int
	cause                    cause
	asked                    collectors.Signal
}

type drivers struct {
	minor, major driver
	// locked is held for each young cycle, and where an old one must not overlap any.
	locked  bool
	waiting []*collectors.Signal
	// waits counts the times that they have given way to the application.
	waits     int
	owedUntil time.Duration

	warmups    int
	majorEnded collectors.Signal
	// youngsAtMajor is how many young markings had started with the last old one.
	youngsAtMajor int
	// takenAfterMajor is the size of the pages in use when the last major collection ended.
	takenAfterMajor int64
}

func (d *drivers) lock(t *collectors.Thread) {
	if d.locked {
		turn := new(collectors.Signal)
		d.waiting = append(d.waiting, turn)
		t.Wait(turn, 0)
	}
	d.locked = true
}

func (d *drivers) unlock(t *collectors.Thread) {
	d.locked = len(d.waiting) > 0
	if d.locked {
		t.Wake(d.waiting[0])
		d.waiting = d.waiting[1:]
	}
}

func (d *driver) ask(t *collectors.Thread, why cause, youngWorkers, oldWorkers int) {
	if !d.busy {
		d.busy, d.cause, d.youngWorkers, d.oldWorkers = true, why, youngWorkers, oldWorkers
		t.Wake(&d.asked)
	}
}

func (d *driver) await(t *collectors.Thread) {
	for !d.busy {
		t.Wait(&d.asked, 0)
	}
}

func (c *collector) askMinor(t *collectors.Thread, workers int) {
	if c.generational {
		c.minor.ask(t, heuristic, workers, 0)
	} else {
		c.major.ask(t, heuristic, workers, 0)
	}
}

func (c *collector) driveMinors(t *collectors.Thread) {
	for {
		c.minor.await(t)
		c.lock(t)
		c.young.workers = c.minor.youngWorkers
		promotedBytes := c.collectYoung(t, youngCycle{typical: true})
		c.machine.EndCycle(collectors.Cycle{SurvivedBytes: c.young.liveBytes, PromotedBytes: promotedBytes})
		c.minor.busy = false
		c.askForStalled(t)
		c.direct(t)
		c.unlock(t)
	}
}

// driveMajors counts a major collection as one cycle, with its young ones, as a GC log does.
func (c *collector) driveMajors(t *collectors.Thread) {
	for {
		c.major.await(t)
		c.lock(t)
		c.young.workers, c.old.workers = c.major.youngWorkers, c.major.oldWorkers
		whole, servedBefore := !c.generational || c.major.cause == wholeHeap || c.stalledForOld(), c.served
		var promotedBytes int64
		if whole && c.generational {
			promotedBytes = c.collectYoung(t, youngCycle{promotesAll: true})
		}
		promotedBytes += c.collectYoung(t, youngCycle{startsOld: c.generational, typical: !whole || !c.generational})
		if c.generational {
			c.askForStalled(t)
			c.unlock(t)
			c.collectOld(t)
			c.lock(t)
		}
		c.machine.EndCycle(collectors.Cycle{Full: true, PromotedBytes: promotedBytes})
		if c.major.cause == warmup {
			c.warmups++
		}
		c.major.busy, c.takenAfterMajor = false, c.takenBytes()
		if whole && c.served == servedBefore && c.reservedPages == 0 {
			c.failStalled(t)
		}
		c.askForStalled(t)
		t.Wake(&c.majorEnded)
		c.unlock(t)
	}
}

func (c *collector) Collect(t *collectors.Thread) {
	for c.major.busy {
		t.Wait(&c.majorEnded, 0)
	}
	c.major.ask(t, wholeHeap, c.maxWorkers, c.maxWorkers)
	t.Wait(&c.majorEnded, 0)
}
