package diagnose

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/profiles"
)

// ParseInterval reads how long to watch a URL. net/http/pprof takes whole seconds.
func ParseInterval(text string) (time.Duration, error) {
	interval, err := units.ParseDuration(text)
	if err == nil && (interval < time.Second || interval > time.Hour || interval%time.Second != 0) {
		err = fmt.Errorf("%s is not a whole number of seconds from 1s to 1h", text)
	}
	return interval, err
}

// URL diagnoses a running Go program from what it serves through net/http/pprof, over some whole seconds.
func URL(ctx context.Context, address string, interval time.Duration) (*Diagnosis, error) {
	p, err := parseEndpoint(address)
	if err != nil {
		return nil, err
	}
	before, err := p.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	cpu, err := p.profile(ctx, profiles.CPU, "profile", fmt.Sprintf("seconds=%.0f", interval.Seconds()), interval)
	if err != nil {
		return nil, err
	}
	after, err := p.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	if after.heap.Allocated.Bytes < before.heap.Allocated.Bytes || after.counters != nil && before.counters != nil && after.counters.bytes < before.counters.bytes {
		return nil, fmt.Errorf("%s: its counters went back, so it restarted, or several processes answer there; give the URL of one", p.name(""))
	}
	e := newEvidence(fmt.Sprintf("%s, over %s", p.name(""), interval))
	e.Runtime = goRuntime
	e.addCPUProfile(cpu)
	delta := between(before.heap, after.heap)
	if delta.Allocated.Bytes > 0 {
		e.addAllocated(delta)
	} else {
		e.warnf("no allocation was sampled: a heap profile moves only when a cycle ends; raise --interval, or put the program under load")
	}
	if after.heap.Allocated.Bytes > 0 {
		e.addLiveProfile(after.heap)
		e.Live.Lasting = &Figure{float64(delta.Live.Bytes), Estimated, "heap profiles at both ends"}
	}
	if before.counters != nil && after.counters != nil {
		e.addCounters(before.counters, after.counters, after.at.Sub(before.at))
	}
	return e.conclude(), nil
}

type snapshot struct {
	at   time.Time
	heap *profiles.Memory
	// counters is nil if the server does not give them.
	counters *counters
}

// counters are the fields of runtime.MemStats that end a heap profile's text form.
type counters struct{ bytes, objects, goalBytes, cycles, forced float64 }

func (p endpoint) snapshot(ctx context.Context) (snapshot, error) {
	file, err := p.profile(ctx, profiles.Heap, "heap", "", 0)
	if err != nil {
		return snapshot{}, err
	}
	// The counters are read before the page is written, which can take long.
	s := snapshot{at: time.Now(), heap: file.Memory}
	if text, err := p.get(ctx, "heap", "debug=1", 0); err == nil {
		s.counters = readCounters(string(text))
	}
	return s, ctx.Err()
}

func readCounters(text string) *counters {
	var c counters
	for name, field := range map[string]*float64{"TotalAlloc": &c.bytes, "Mallocs": &c.objects, "NextGC": &c.goalBytes, "NumGC": &c.cycles, "NumForcedGC": &c.forced} {
		_, rest, _ := strings.Cut(text, "\n# "+name+" = ")
		digits, _, _ := strings.Cut(rest, "\n")
		n, err := strconv.ParseUint(strings.TrimSpace(digits), 10, 64)
		if err != nil {
			return nil
		}
		*field = float64(n)
	}
	return &c
}

// between returns what was allocated from one profile to the next. Its live bytes are what each site held at both ends.
func between(before, after *profiles.Memory) *profiles.Memory {
	earlier := map[profiles.Place]profiles.Usage{}
	for _, s := range before.Sites {
		earlier[s.Place] = s.Usage
	}
	delta := &profiles.Memory{SampleBytes: after.SampleBytes}
	for _, s := range after.Sites {
		s.Allocated.Bytes -= earlier[s.Place].Allocated.Bytes
		s.Allocated.Objects -= earlier[s.Place].Allocated.Objects
		delta.Sites = append(delta.Sites, s)
		delta.Allocated.Bytes += s.Allocated.Bytes
		delta.Allocated.Objects += s.Allocated.Objects
		delta.Live.Bytes += min(s.Live.Bytes, earlier[s.Place].Live.Bytes)
	}
	return delta
}

func (e *evidence) addCounters(before, after *counters, elapsed time.Duration) {
	const source = "the runtime's counters"
	bytes, cycles, forced := after.bytes-before.bytes, after.cycles-before.cycles, after.forced-before.forced
	a := &e.Allocation
	a.Bytes, a.Objects = &Figure{bytes, Measured, source}, &Figure{after.objects - before.objects, Measured, source}
	a.BytesPerSecond = &Figure{bytes / elapsed.Seconds(), Measured, source}
	e.CPU.Cycles = &Figure{cycles, Measured, source}
	if cycles <= 0 {
		e.warnf("no cycle ended in the interval; an idle program collects every two minutes, which --interval 130s would catch")
		return
	}
	// The goal is exact, but the live size is sampled. What was allocated for each cycle
	// bounds the headroom, since the pacer starts none before 70% of that is used.
	goal := after.goalBytes
	headroom := max(goal-e.Live.Bytes.or(goal), bytes/(cycles+1))
	if forced == 0 && cycles > float64(elapsed/forcedPeriod+1) {
		headroom = min(headroom, bytes/(0.7*(cycles-1)))
	}
	unprompted := forced
	// No more cycles than the timer alone would start, and too little allocation to start them.
	if rest := cycles - forced; rest <= float64(elapsed/forcedPeriod+1) && bytes/elapsed.Seconds()*forcedPeriod.Seconds() < headroom/2 {
		unprompted = cycles
	}
	e.CPU.Unprompted = &Figure{unprompted / cycles, Estimated, source}
	// With GOGC=off and no limit, the goal is near the greatest integer.
	if headroom > 0 && goal < units.TiB*1024 && e.Live.Bytes != nil {
		e.Live.Headroom = &Figure{headroom, Estimated, source}
		e.cycleRatio = defaultHeadroom(max(0, goal-headroom), 0) / headroom
	}
}
