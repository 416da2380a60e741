package g1

import (
	"time"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/hotspot"
)

// HotSpot's defaults, under the names of their flags.
const (
	cardsInBuffer  = 256 // G1UpdateBufferSize
	cardsGoalShare = 0.1 // G1RSetUpdatingPauseTimePercent
)

// startUpCards is how many the JVM's own start leaves dirty, by the log of JDK 25's first pause.
const startUpCards = 436

// refinement is the state of the threads that keep the dirty cards few enough for a pause.
type refinement struct {
	cards *hotspot.DirtyCards
	// cardsTarget is how many may be left to a pause. It is 0, and the threads
	// sleep, until a pause has met enough cards to time them.
	cardsTarget   int
	refinementDue collectors.Signal
	// planDue says that a pause has ended, and the first thread must plan anew.
	planDue bool
	// ranAtLastPlan is the application's CPU time then.
	ranAtLastPlan time.Duration
	// jvmCards are the JVM's, until the first collection.
	jvmCards int
}

func (c *collector) excessCards() int {
	if c.cardsTarget == 0 {
		return 0
	}
	return c.cards.Len() - c.cardsTarget
}

// scanDirtyCards searches the cards that were left to this pause, and learns from them how many the next can take.
func (c *collector) scanDirtyCards(t *collectors.Thread) {
	count, start := c.cards.Len()+c.jvmCards, t.Now()
	t.Charge(collectors.ScanCard, int64(c.jvmCards))
	c.jvmCards = 0
	c.cards.ScanQueued(t)
	least := cardsInBuffer * c.gang.Workers
	took := (t.Now() - start) / time.Duration(min(c.gang.Workers, c.machine.Cores()))
	if count < least || took == 0 || refineAfter.Int(c.machine) > 0 {
		return
	}
	target := int(float64(count) * cardsGoalShare * pauseGoal.Float(c.machine) / took.Seconds())
	if c.cardsTarget > 0 {
		target = (target + c.cardsTarget) / 2
	}
	c.cardsTarget = max(target, least)
}

// redirty leaves the cards that still point at young objects to the next pause, as dirty ones.
func (c *collector) redirty(t *collectors.Thread) {
	c.toYoung.Keep(func(slot collectors.Slot, target collectors.Ref) bool {
		if target != collectors.Nil && !c.isOld(target) {
			c.cards.Dirty(slot)
		}
		return true
	})
	c.planDue = c.cardsTarget > 0
	if c.planDue {
		t.Wake(&c.refinementDue)
	}
}

func (c *collector) refine(t *collectors.Thread) {
	for {
		if !c.planDue && c.excessCards() <= 0 {
			t.Wait(&c.refinementDue, 0)
		}
		if c.planDue {
			c.awaitHeapLock(t)
		}
		if left := c.excessCards(); left > 0 {
			t.Parallel(min(c.gang.Workers, 1+left/c.cardsTarget), func(t *collectors.Thread) {
				for ; left > 0 && c.excessCards() > 0; t.Poll() {
					left--
					c.cards.Refine(t)
				}
			})
		}
	}
}

// awaitHeapLock is the price of planning. The thread is woken as a pause ends,
// and tries for the heap's lock in a loop, while the thread that asked for the
// pause still holds it.
func (c *collector) awaitHeapLock(t *collectors.Thread) {
	const pieces = 100
	c.planDue = false
	if c.machine.Cores() == 1 {
		// The holder cannot run until this turn is over, and a fair scheduler gives no more than the application had.
		ran, _ := c.machine.CPU()
		for i, end := 0, t.Now()+ran-c.ranAtLastPlan; i < pieces && t.Now() < end; i++ {
			t.Charge(collectors.SpinOutTurn, 1)
		}
		c.ranAtLastPlan = ran
		t.Poll()
		return
	}
	for i := 0; i < pieces && !c.planDue; i++ {
		t.Spend(collectors.SpinOnLock, 1)
	}
}
