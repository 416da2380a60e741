// Package intake gathers what can be known of one program without running it: from its files, from a URL
// that it serves, or from its process. It draws no conclusions, so diagnose and fit read the same sources.
package intake

import (
	"context"
	"fmt"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/counters"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/logs/unwrap"
	"github.com/gcbench/gcbench/internal/measure/gostack"
)

// Sources are what was gathered. Whatever is missing is nil.
type Sources struct {
	// Subject names them for a heading.
	Subject string
	// Program and Settings are a process's name and the settings of its runtime.
	Program  string
	Settings []string

	Logs []unwrap.Input
	// CPU is a CPU profile, and Memory a heap profile or a class histogram.
	CPU, Memory Profiles
	// Span is the runtime's counters over the time that was watched, or since the process began.
	Span *Span
	// Samples are those of the outside sampler.
	Samples *Samples

	Warnings []string
}

// Profiles are the latest of one kind, and one from before it.
type Profiles struct{ Latest, Earlier *profiles.File }

// A Span is how far each counter rose, and where each level stood.
type Span struct {
	counters.Reading
	// Source is in words that follow "measured,".
	Source string
	// SinceStart says that it takes in the process's start-up.
	SinceStart bool
}

// IsGo is false for a JVM.
func (s *Span) IsGo() bool { return s.Collector == gclog.Go }

// Samples say what a Go process was doing.
type Samples struct {
	// Counts cover all of its CPU time.
	Counts     gostack.Counts
	Allocators map[profiles.Place]int64
}

func (s *Sources) warnf(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

func (s *Sources) setSpan(source string, readings ...counters.Reading) {
	span, restarted := counters.Between(readings)
	s.Span = &Span{span, source, len(readings) == 1}
	if restarted {
		s.warnf("its counters went back, so it restarted or several processes answer there, and every rate and share is unavailable; read one process twice")
	}
}

// ParseInterval reads how long to watch for. net/http/pprof takes whole seconds.
func ParseInterval(text string) (time.Duration, error) {
	interval, err := units.ParseDuration(text)
	if err == nil && (interval < time.Second || interval > time.Hour || interval%time.Second != 0) {
		err = fmt.Errorf("%s is not a whole number of seconds from 1s to 1h", text)
	}
	return interval, err
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}
