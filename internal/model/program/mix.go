package program

import "math"

// RequestKind is one sort of request.
type RequestKind struct {
	// Name is empty in a workload with no kinds.
	Name string `json:"-"`
	// Its groups are Groups[FirstGroup:EndGroup].
	FirstGroup int `json:"first_group"`
	EndGroup   int `json:"end_group"`
	// SerialRounds follow ComputeRounds, under the program's one lock.
	ComputeRounds int   `json:"compute_rounds"`
	SerialRounds  int   `json:"serial_rounds"`
	WaitNs        int64 `json:"wait_ns"`
	// Bytes is what it allocates, nominally and at the mean. It moves its thread's clock of lifetimes.
	Bytes int64 `json:"bytes"`
}

// Phase is the requests from First up to End, which all threads finish before the next phase begins.
type Phase struct {
	// Name is empty in a workload with no phases.
	Name  string `json:"-"`
	First int    `json:"first"`
	End   int    `json:"end"`
	// Bounds adds the kinds' shares up, in units of 2⁻³².
	Bounds []int64 `json:"bounds"`
	// Restart has every queue emptied, and the heap collected, before the first request.
	Restart bool `json:"restart"`
}

// Requests returns how many the phase has.
func (p *Phase) Requests() int { return p.End - p.First }

// FirstOf returns a thread's first request in the phase. It is End or more if the thread has none.
func (p *Phase) FirstOf(thread, threads int) int {
	return p.First + (thread-p.First%threads+threads)%threads
}

// Share returns the part of the phase's requests that are of a kind.
func (p *Phase) Share(kind int) float64 {
	width := p.Bounds[kind]
	if kind > 0 {
		width -= p.Bounds[kind-1]
	}
	return float64(width) / (1 << 32)
}

// KindShares returns the part of an iteration's requests that each kind has.
func (p *Program) KindShares() []float64 {
	shares := make([]float64, len(p.Kinds))
	for i := range p.Phases {
		for kind := range shares {
			shares[kind] += p.Phases[i].Share(kind) * float64(p.Phases[i].Requests()) / float64(p.Requests)
		}
	}
	return shares
}

// MeanRequest returns the compute rounds of a request at the mean, those of them that are serial, and its wait.
func (p *Program) MeanRequest() (rounds, serialRounds, waitSeconds float64) {
	for i, share := range p.KindShares() {
		k := &p.Kinds[i]
		rounds += share * float64(p.ComputeRounds+k.ComputeRounds+k.SerialRounds)
		serialRounds += share * float64(k.SerialRounds)
		waitSeconds += share * float64(k.WaitNs) / 1e9
	}
	return rounds, serialRounds, waitSeconds
}

// LongestWaitNs returns that of the kinds that a phase has.
func (p *Program) LongestWaitNs(phase *Phase) (ns int64) {
	for kind := range p.Kinds {
		if phase.Share(kind) > 0 {
			ns = max(ns, p.Kinds[kind].WaitNs)
		}
	}
	return ns
}

// Sleeps reports whether a thread ever waits for the clock.
func (p *Program) Sleeps() bool {
	_, _, waitSeconds := p.MeanRequest()
	return p.RatePerSecond > 0 || waitSeconds > 0
}

// Sequence is a thread's place in the mix of requests. Unlike random draws, it gives every stretch
// of a thread's requests each kind, and each fraction of an object, in close to its share.
type Sequence struct {
	// ClockBytes is what the thread has allocated since set-up, by RequestKind.Bytes.
	ClockBytes int64
	// turn goes round 2³² in steps of the golden ratio, which spreads its values most evenly.
	turn    uint32
	credits []uint32
}

// Backlogs is the iteration that keys what set-up draws for sequences and queues, with a thread for its request.
const Backlogs = -2

// NewSequence draws where a thread starts.
func NewSequence(p *Program, r *Rand) Sequence {
	// The spare capacity keeps two threads' credits off one cache line.
	const cacheLineCredits = 32
	s := Sequence{turn: r.Value(), credits: make([]uint32, len(p.Groups), len(p.Groups)+cacheLineCredits)}
	for i := range s.credits {
		s.credits[i] = r.Value()
	}
	return s
}

// NextKind returns the kind of the thread's next request.
func (s *Sequence) NextKind(p *Phase) (kind int) {
	s.turn += goldenGamma >> 32
	for int64(s.turn) >= p.Bounds[kind] {
		kind++
	}
	return kind
}

// Allocates reports whether the current request allocates a group that has that chance.
func (s *Sequence) Allocates(group int, chance uint32) bool {
	s.credits[group] += chance
	return chance == 0 || s.credits[group] < chance
}

// Arrivals times the requests of one phase. Each thread works out the same times, and takes its own.
type Arrivals struct {
	program *Program
	rand    Rand
	// gaps is the time from the phase's start to that request, in mean gaps.
	request int
	gaps    float64
}

// NewArrivals starts a phase's.
func NewArrivals(p *Program, phase *Phase, seed int64, fork, iteration int) Arrivals {
	// Only this key has a negative request.
	return Arrivals{program: p, rand: Keyed(seed, fork, iteration, -1-phase.First), request: phase.First}
}

// DueSeconds returns when a request arrives, from the phase's start. Requests must be asked for in rising order.
func (a *Arrivals) DueSeconds(request int) float64 {
	if !a.program.Poisson {
		a.gaps += float64(request - a.request)
		a.request = request
	}
	for ; a.request < request; a.request++ {
		a.gaps -= math.Log((float64(a.rand.Value()) + 0.5) / (1 << 32))
	}
	return a.gaps / a.program.RatePerSecond
}
