package collectors

import "github.com/gcbench/gcbench/internal/model/simulation"

// maxSegments keeps a timeline to a few megabytes. It ends when it has that many.
const maxSegments = 100_000

// timeline records what each core does.
type timeline struct {
	recording bool
	originPs  int64
	segments  []simulation.Segment
	// latest holds, for each core, one more than the index of its last segment.
	latest []int
	taken  int
}

func (l *timeline) start(cores int, nowPs int64) {
	if l.latest == nil {
		*l = timeline{recording: true, originPs: nowPs, latest: make([]int, cores)}
	}
}

func (l *timeline) add(core int, startPs, endPs int64, account simulation.Account, name string) {
	startNs, endNs := (startPs-l.originPs)/psPerNs, (endPs-l.originPs)/psPerNs
	if endNs == startNs {
		return
	}
	if i := l.latest[core] - 1; i >= 0 && l.segments[i].Account == account && l.segments[i].Name == name {
		l.segments[i].EndNs = endNs
		return
	}
	l.segments = append(l.segments, simulation.Segment{Core: core, StartNs: startNs, EndNs: endNs, Account: account, Name: name})
	l.latest[core] = len(l.segments)
	l.recording = l.taken+len(l.segments) < maxSegments
}

func (l *timeline) take() []simulation.Segment {
	segments := l.segments
	l.segments, l.taken = nil, l.taken+len(segments)
	clear(l.latest)
	return segments
}
