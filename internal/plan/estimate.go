package plan

import (
	"cmp"
	"time"

	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/record"
)

// Round figures for a current server, good to a factor of two or so. They
// serve the expected time and the progress bar, and reach no result.
const (
	startSeconds   = 0.03
	requestSeconds = 200e-9
	objectSeconds  = 30e-9
	byteSeconds    = 0.1e-9
	roundSeconds   = 1.6e-9
	accessSeconds  = 20e-9
	markSeconds    = 15e-9
)

// iterationsInFork returns how many iterations a fork is expected to run, warm-up included.
func (p *Plan) iterationsInFork() int {
	if p.ForkSchedule.Warmup == target.AutoWarmup {
		return child.TypicalAutoWarmup + p.Iterations
	}
	return p.ForkSchedule.Warmup + p.Iterations
}

// ExpectedSeconds estimates how long one of the cell's forks takes.
func (p *Plan) ExpectedSeconds(c *Cell) float64 {
	if c.Own != nil {
		// Nothing tells how long a command takes before it has run.
		const guessSeconds = 1.0
		return cmp.Or(c.Own.Workload.Duration.Seconds()*float64(1+p.Iterations), guessSeconds)
	}
	prog := c.Program
	fp := prog.Footprint(program.Nominal)
	roomBytes := float64(LiveBasisBytes(prog))
	if c.HeapBytes > 0 {
		roomBytes = max(float64(c.HeapBytes)-fp.Live.Bytes, roomBytes/4)
	}
	request := requestSeconds + fp.Allocated.Bytes/roomBytes*fp.Live.Objects*markSeconds
	for _, pool := range prog.Pools {
		s := pool.Stores
		request += accessSeconds * float64(pool.Loads+s.Young+s.Old+s.Clear+s.Primitive+s.Swap)
	}
	if prog.Loop != nil {
		request += accessSeconds * float64(prog.Loop.Count)
	}
	setUp, iterations := startSeconds+2*fp.Live.Objects*objectSeconds, float64(p.iterationsInFork())
	if c.Basis == record.Modelled {
		// A model takes the temporaries and the compute in bulk, on one core.
		return setUp + iterations*float64(prog.Requests)*(request+2*fp.Kept.Objects*objectSeconds)
	}
	rounds, serialRounds, waitSeconds := prog.MeanRequest()
	request += fp.Allocated.Objects*objectSeconds + fp.Allocated.Bytes*byteSeconds + rounds*roundSeconds
	request = max(request/float64(c.CPUs), (request+waitSeconds)/float64(prog.Threads), serialRounds*roundSeconds)
	if prog.RatePerSecond > 0 {
		request = max(request, 1/prog.RatePerSecond)
	}
	return setUp + iterations*float64(prog.Requests)*request
}

// Lanes returns how many of the cell's kind of fork run at once.
func (p *Plan) Lanes(c *Cell) int {
	if c.Basis == record.Measured {
		return 1
	}
	if quota := p.Machine.QuotaCPUs; quota > 0 {
		return max(1, min(len(p.Pool), int(quota)))
	}
	return len(p.Pool)
}

// ExpectedTime estimates how long all the forks take.
func (p *Plan) ExpectedTime() time.Duration {
	seconds := 0.0
	for _, c := range p.Cells {
		seconds += min(p.ExpectedSeconds(c), p.Timeout.Seconds()) * float64(c.Forks) / float64(p.Lanes(c))
	}
	return time.Duration(min(seconds, 1e9) * float64(time.Second))
}
