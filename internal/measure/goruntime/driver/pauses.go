package driver

import (
	"runtime/debug"
	"time"

	"github.com/gcbench/gcbench/internal/model/program"
)

// runtimeHistory is how many cycles' pauses the runtime remembers.
const runtimeHistory = 256

// Static, like the report's buffers. What does not fit goes unlogged.
var (
	cycleBuffer [1 << 16][2]int64
	// requestLog holds when each request was due and when it ended.
	requestLog [1 << 16][2]int64
)

// pauseLog copies the runtime's record of pauses before it is overwritten.
type pauseLog struct {
	stats         debug.GCStats
	cyclesSeen    int64
	totalBeforeNs int64
	logged        [][2]int64
}

func newPauseLog() pauseLog {
	log := pauseLog{logged: cycleBuffer[:0]}
	log.stats.Pause = make([]time.Duration, 2*runtimeHistory+3)
	log.stats.PauseEnd = make([]time.Time, runtimeHistory)
	return log
}

func (l *pauseLog) keepUp(cycles int64) {
	if cycles-l.cyclesSeen >= runtimeHistory/2 {
		l.read()
	}
}

func (l *pauseLog) read() {
	debug.ReadGCStats(&l.stats)
	// The runtime stamps pauses with the calendar clock, which drifts from the monotonic one.
	now := time.Now()
	offsetNs := int64(now.Sub(epoch)) - now.UnixNano()
	fresh := min(int(l.stats.NumGC-l.cyclesSeen), len(l.stats.Pause))
	for i := fresh - 1; i >= 0 && len(l.logged) < cap(l.logged); i-- {
		l.logged = append(l.logged, [2]int64{l.stats.PauseEnd[i].UnixNano() + offsetNs, int64(l.stats.Pause[i])})
	}
	l.cyclesSeen = l.stats.NumGC
}

// drain moves the pauses into the report, timed from startNs. They stay valid until the next iteration.
func (l *pauseLog) drain(r *Report, startNs int64) {
	l.read()
	for i := range l.logged {
		l.logged[i][0] -= startNs
	}
	r.CyclePauses, l.logged = l.logged, l.logged[:0]
	r.PauseTotalNs, l.totalBeforeNs = int64(l.stats.PauseTotal)-l.totalBeforeNs, int64(l.stats.PauseTotal)
}

// countPausesMet counts the cycles that ended while each logged request was due or running.
func countPausesMet(r *Report, p *program.Program, startNs int64) {
	r.RequestsLogged = int64(min(p.Requests, len(requestLog)))
	cycles := r.CyclePauses
	for thread := range p.Threads {
		first := 0
		for request := thread; request < int(r.RequestsLogged); request += p.Threads {
			dueNs, endNs := requestLog[request][0]-startNs, requestLog[request][1]-startNs
			for first < len(cycles) && cycles[first][0] <= dueNs {
				first++
			}
			last := first
			for last < len(cycles) && cycles[last][0] <= endNs {
				last++
			}
			r.CyclesMet += int64(last - first)
			r.MaxCyclesMet = max(r.MaxCyclesMet, int64(last-first))
		}
	}
}
