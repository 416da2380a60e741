// Package golang models Go's collector: concurrent mark and lazy sweep over a
// heap that never moves, paced by a goal, with assists and idle workers.
package golang

import (
	"time"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/option"
)

var (
	gogc = collectors.Option{
		Name: "gogc", Unit: collectors.Count, Min: 1, Max: 100_000,
		Help: "GOGC, beside the heap's limit; by default off under a limit, and 100 with none",
	}
	idleWorkers = option.Switch("idle_workers", "mark on cores that have nothing else to do")
	greenTea    = option.Switch("green_tea", "scan small objects a span at a time, as Go does from 1.26")
)

// Definition is model/go.
var Definition = collectors.Definition{
	Name:       "go",
	Summary:    "Concurrent, non-moving mark and sweep with Go's pacer, assists and idle workers",
	Properties: collectors.Properties{Layout: collectors.SizeClasses, Concurrent: true, SoftLimit: true},
	Options:    []collectors.Option{gogc, idleWorkers, greenTea, collectors.BarrierOption},
	New:        newCollector,
}

const (
	defaultGOGC = 100
	// A worker sees whether it should stop after this much work (drainCheckThreshold).
	checkEveryWork = 100_000
	// A fractional worker stops at this multiple of its share, and next gets
	// its turn when the scheduler preempts the goroutine that followed it.
	fractionalSlack = 1.2
	preemptAfter    = 10 * time.Millisecond
	// The limiter is asked this often at most (gcCPULimiterUpdatePeriod).
	limiterPeriod = 10 * time.Millisecond
)

type collector struct {
	machine *collectors.Machine
	heap    *collectors.Heap
	tracer  *collectors.Tracer
	slabs   collectors.Slabs
	objects []collectors.Ref
	barrier bool
	pacer

	marking        bool
	cycles         int
	started, ended collectors.Signal
	startedAt      time.Duration
	// deadBytes died at once during this cycle. They were allocated black, so they outlive it.
	deadBytes int64
	// credit is background work that no assist has claimed, and owedBytes each thread's unpaid allocation.
	credit               int64
	owedBytes            []int64
	assistTime, idleTime time.Duration

	limiter      limiter
	limited      bool
	limiterAsked time.Duration

	unsweptBytes int64
	sweepPerByte float64
}

func newCollector(m *collectors.Machine) collectors.Collector {
	c := &collector{
		machine: m, heap: m.Heap(), tracer: m.Heap().NewTracer(), barrier: collectors.BarrierOption.Bool(m),
		pacer:     pacer{limitBytes: m.LimitBytes(), gogc: m.GOGC()},
		owedBytes: make([]int64, m.Threads()), limiter: limiter{capacity: time.Duration(m.Cores()) * time.Second},
	}
	if c.gogc == 0 {
		c.gogc = gogc.Int(m)
	}
	if c.gogc == 0 && c.limitBytes == 0 {
		c.gogc = defaultGOGC
	}
	if c.limitBytes > 0 {
		c.limitBytes -= m.RuntimeBytes()
	}
	c.plan()
	c.tracer.BySpan = greenTea.Bool(m)

	dedicated, fraction := workers(m.Cores())
	for range dedicated {
		m.Spawn(collectors.Urgent, func(t *collectors.Thread) { c.runWorker(t, 1, new(time.Duration)) })
	}
	if fraction > 0 {
		m.Spawn(collectors.Urgent, func(t *collectors.Thread) { c.runWorker(t, fraction, new(time.Duration)) })
	}
	for i := dedicated; i < m.Cores() && idleWorkers.Bool(m); i++ {
		m.Spawn(collectors.WhenIdle, func(t *collectors.Thread) { c.runWorker(t, 1, &c.idleTime) })
	}
	return c
}

func (c *collector) UsedBytes() int64 { return c.usedBytes }

func (c *collector) Allocate(t *collectors.Thread, a collectors.Allocation) bool {
	if !c.marking && c.usedBytes+a.Bytes >= c.triggerBytes {
		c.start(t)
	}
	if c.marking {
		c.owedBytes[t.ID()] += a.Bytes
		if c.owedBytes[t.ID()] > 0 {
			c.assist(t)
		}
	}
	if c.unsweptBytes > 0 {
		c.sweep(t, int64(float64(a.Bytes)*c.sweepPerByte)+1)
	}
	t.Charge(collectors.FreeListAllocate, int64(a.Count))
	c.usedBytes += a.Bytes
	if a.Object == collectors.Nil {
		c.deadBytes += a.Bytes
		return true
	}
	c.heap.Header(a.Object).Addr = c.slabs.Take(a.Bytes)
	c.objects = append(c.objects, a.Object)
	if c.marking {
		c.tracer.Blacken(a.Object)
	}
	return true
}

// Reclaim is never called: the limit is soft, so Allocate never fails.
func (*collector) Reclaim(*collectors.Thread, collectors.Allocation, int) bool { return false }

// Store is the hybrid barrier, which shades both the pointer that goes and the one that comes.
func (c *collector) Store(t *collectors.Thread, _ collectors.Ref, _ int, old, stored collectors.Ref) {
	if !c.barrier {
		return
	}
	t.Charge(collectors.MarkBarrierFast, 1)
	if c.marking {
		t.Charge(collectors.MarkBarrierSlow, 1)
		c.tracer.Shade(t, old)
		c.tracer.Shade(t, stored)
	}
}

func (c *collector) Collect(t *collectors.Thread) {
	c.awaitEnd(t)
	c.start(t)
	c.awaitEnd(t)
	c.sweep(t, c.unsweptBytes)
}

func (c *collector) awaitEnd(t *collectors.Thread) {
	for c.marking {
		t.Wait(&c.ended, 0)
	}
}

func (c *collector) sweep(t *collectors.Thread, bytes int64) {
	bytes = min(bytes, c.unsweptBytes)
	c.unsweptBytes -= bytes
	t.Charge(collectors.SweepByte, bytes)
}

func (c *collector) start(t *collectors.Thread) {
	c.sweep(t, c.unsweptBytes)
	t.Pause("sweep termination", func() {
		c.tracer.Begin()
		c.tracer.ShadeRoots(t)
	})
	c.marking, c.startedAt, c.triggeredAtBytes = true, t.Now(), c.usedBytes
	c.work, c.credit, c.deadBytes, c.assistTime, c.idleTime = 0, 0, 0, 0, 0
	clear(c.owedBytes)
	t.Wake(&c.started)
}

// mark does about that much work in the current cycle, and ends the cycle if
// none is left. It returns the work done and the CPU time that it took.
func (c *collector) mark(t *collectors.Thread, wanted int64) (done int64, spent time.Duration) {
	for cycle := c.cycles; c.cycles == cycle && done < wanted; t.Poll() {
		workBefore, timeBefore := c.work, t.Now()
		// A step scans a header and a few fields.
		const usualStepWork = 32
		more := c.tracer.Run(t, int(1+(wanted-done)/usualStepWork))
		steps, fields := c.tracer.Progress()
		c.work = 8 * (steps + fields)
		if !more {
			c.finish(t)
			break
		}
		done, spent = done+c.work-workBefore, spent+t.Now()-timeBefore
	}
	return done, spent
}

// runWorker marks in the background for that share of each cycle, and adds its time to total.
func (c *collector) runWorker(t *collectors.Thread, share float64, total *time.Duration) {
	for {
		for !c.marking {
			t.Wait(&c.started, 0)
		}
		var busy time.Duration
		for cycle := c.cycles; c.cycles == cycle; {
			done, spent := c.mark(t, checkEveryWork)
			if c.cycles != cycle {
				break
			}
			c.credit, *total, busy = c.credit+done, *total+spent, busy+spent
			if float64(busy) > fractionalSlack*share*float64(t.Now()-c.startedAt) {
				t.Wait(&c.ended, preemptAfter)
			}
		}
	}
}

func (c *collector) assist(t *collectors.Thread) {
	if t.Now()-c.limiterAsked >= limiterPeriod {
		c.limited, c.limiterAsked = c.limiter.limiting(c.machine.CPU()), t.Now()
	}
	if c.limited {
		c.machine.NoteLimited()
		return
	}
	cycle, ratio := c.cycles, c.workPerByte()
	wanted := max(int64(min(ratio*float64(c.owedBytes[t.ID()]), 1<<60)), overAssistWork)
	paid := min(wanted, c.credit)
	c.credit -= paid
	if paid < wanted {
		t.Assist(func() {
			done, spent := c.mark(t, wanted-paid)
			if c.cycles == cycle {
				paid += done
				c.assistTime += spent
			}
		})
	}
	if c.cycles == cycle {
		c.owedBytes[t.ID()] -= 1 + int64(min(float64(paid)/ratio, 1<<60))
	}
}

func (c *collector) finish(t *collectors.Thread) {
	capacity := float64(max(t.Now()-c.startedAt, 1)) * float64(c.machine.Cores())
	// Globals are scanned, and each P is asked for what it has left, before the world stops.
	t.Charge(collectors.MarkCycle, 1)
	t.Charge(collectors.Handshake, int64(min(1, c.machine.Cores()-1)))
	t.Pause("mark termination", func() {
		markedBytes := c.tracer.MarkedBytes() + c.deadBytes
		c.machine.EndMarking(c.tracer, c.deadBytes)
		// The objects go now; the application pays for the sweep as it allocates.
		kept := c.objects[:0]
		for _, r := range c.objects {
			if c.tracer.IsMarked(r) {
				kept = append(kept, r)
			} else {
				c.slabs.Give(c.heap.Header(r).Addr, c.heap.Bytes(r))
				c.heap.Free(r)
			}
		}
		c.objects = kept
		c.unsweptBytes = c.usedBytes
		c.endCycle(markedBytes, float64(c.assistTime)/capacity, float64(c.idleTime)/capacity)
		c.sweepPerByte = float64(c.unsweptBytes) / float64(max(c.triggerBytes-c.markedBytes, 1))
		c.marking = false
		c.cycles++
		c.machine.EndCycle(collectors.Cycle{Full: true})
	})
	t.Wake(&c.ended)
}
