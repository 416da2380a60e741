package command

import (
	"bufio"
	"bytes"
	"regexp"
	"strings"

	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/jvmfacts"
)

// maxIterations bounds the rows of a fork. A pattern that matches more often is a mistake.
const maxIterations = 100_000

// listener reads the program's lines as they come: for Go's trace, the bounds
// of iterations, a server's readiness and a full heap.
type listener struct {
	spec *Spec
	now  func() moment
	// secrets takes the values of variables out of what is kept.
	secrets concealer

	trace     *bufio.Writer
	traceLine *regexp.Regexp
	// traceArrivalNs says when each line of the trace came, which is when its cycle ended.
	traceArrivalNs []int64
	// tracesPacer says that Spec.Env asks for the pacer's lines, which are then the runtime's and not the program's.
	tracesPacer bool

	windows []window
	// opened is the start of the iteration under way. With no pattern for it, the first begins with the program.
	opened  *moment
	tooMany bool

	ready       chan struct{}
	outOfMemory string
}

func newListener(spec *Spec, trace *bufio.Writer, now func() moment) *listener {
	l := &listener{spec: spec, now: now, secrets: spec.secrets(), trace: trace, ready: make(chan struct{}, 1)}
	l.traceLine = regexp.MustCompile(`gc \d+ @\d+\.\d+s \d+%`)
	l.tracesPacer = strings.Contains(strings.Join(spec.Env, " "), "gcpacertrace=1")
	if spec.IterationStart == nil {
		l.opened = &moment{}
	}
	return l
}

// handleLine takes a line, and reports whether it is the program's own.
func (l *listener) handleLine(line []byte, isStderr bool) bool {
	if isStderr && l.spec.Runtime == Go {
		if at := l.traceLine.FindIndex(line); at != nil {
			l.addToTrace(l.secrets.conceal(line[at[0]:]))
			// The runtime writes a line in pieces, and the program's own output can land among them.
			if at[0] == 0 && (bytes.HasSuffix(line, []byte(" P")) || bytes.HasSuffix(line, []byte(" P (forced)"))) {
				return false
			}
		}
	}
	if isStderr && l.tracesPacer && bytes.HasPrefix(line, []byte("pacer: ")) {
		if bytes.Contains(line, []byte(" B work ")) { // it says how much a cycle scanned
			l.addToTrace(line)
		}
		return false
	}
	if isStderr && bytes.HasPrefix(line, []byte("Picked up _JAVA_OPTIONS: ")) {
		return false
	}
	if l.outOfMemory == "" && l.saysOutOfMemory(line, isStderr) {
		safe := l.secrets.conceal(line)
		l.outOfMemory = strings.ToValidUTF8(string(bytes.TrimSpace(safe[:min(len(safe), 200)])), "")
	}
	if pattern := l.spec.Ready.Line; pattern != nil && len(l.ready) == 0 && pattern.Match(line) {
		l.ready <- struct{}{}
	}
	if l.spec.IterationEnd != nil && !l.tooMany {
		l.markIteration(line)
	}
	return true
}

func (l *listener) addToTrace(line []byte) {
	l.traceArrivalNs = append(l.traceArrivalNs, host.MonotonicNs())
	_, _ = l.trace.Write(line) // Flush reports the error
	_ = l.trace.WriteByte('\n')
}

func (l *listener) saysOutOfMemory(line []byte, isStderr bool) bool {
	if l.spec.Runtime == Go {
		return isStderr && bytes.HasPrefix(line, []byte("fatal error: ")) && bytes.Contains(line, []byte("out of memory"))
	}
	// The JVM's own complaints go to standard output, where a program may also merely name the error.
	if !isStderr && bytes.Contains(line, []byte("OutOfMemoryError")) {
		return bytes.HasPrefix(line, []byte("Terminating due to")) || bytes.HasPrefix(line, []byte("java.lang.OutOfMemoryError"))
	}
	return !bytes.Contains(line, []byte("OnOutOfMemoryError")) && jvmfacts.RanOutOfMemory(string(line))
}

// markIteration ends an iteration at a line, starts one, or both.
func (l *listener) markIteration(line []byte) {
	ends := l.opened != nil && l.spec.IterationEnd.Match(line)
	starts := ends
	if l.spec.IterationStart != nil {
		starts = l.spec.IterationStart.Match(line)
	}
	if !ends && !starts {
		return
	}
	now := l.now()
	if ends {
		l.windows, l.opened = append(l.windows, window{from: *l.opened, to: now}), nil
		l.tooMany = len(l.windows) > maxIterations
	}
	if starts {
		l.opened = &now
	}
}
