package runner

import (
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

// Option changes how [Run] runs a sweep.
type Option func(*settings) error

type settings struct {
	resume   bool
	shard    record.Shard
	against  *record.Against
	budget   time.Duration
	note     func(message string)
	progress func(Progress)
}

// Resume completes the run that the folder holds, or with no folder the sweep's latest under runs.
func Resume() Option {
	return func(s *settings) error {
		s.resume = true
		return nil
	}
}

// Shard runs only a part of the sweep, for "gcbench merge" to join. It is written as "2/4", counted from 1.
func Shard(part string) Option {
	return func(s *settings) (err error) {
		if s.shard, err = plan.ParseShard(part); err != nil {
			return fault.Inputf("--shard: %w", err)
		}
		return nil
	}
}

// Against builds and runs the sweep's programs at a git commit too, so that reports.Compare can
// judge the run alone. The run stores the least change that matters, such as 0.05, and the columns
// to judge, which by default are process_cpu_s, gc_cpu_s and alloc_bytes.
func Against(ref string, threshold float64, columns ...string) Option {
	return func(s *settings) error {
		s.against = &record.Against{Ref: strings.TrimSpace(ref), Threshold: threshold, Metrics: columns}
		if s.against.Ref == "" {
			return fault.Inputf("--against is empty; give a branch, a tag or a hash, such as origin/main")
		}
		if !(threshold >= 0) {
			return fault.Inputf("the threshold %v is not a change; give one such as 0.05", threshold)
		}
		for _, column := range columns {
			if _, found := record.MetricNamed(column); !found {
				return fault.Inputf("%q is not a column of iterations.csv; give one such as %s", column, record.ProcessCPU)
			}
		}
		return nil
	}
}

// Budget has a run with [Against] take as many pairs of forks as fit in that time, building included,
// unless the sweep states its forks. By default, Go benchmarks get 55 seconds each.
func Budget(budget time.Duration) Option {
	return func(s *settings) error {
		const most = 7 * 24 * time.Hour
		if budget < time.Second || budget > most {
			return fault.Inputf("--budget: %v is out of range; give a time from 1s to %v", budget, most)
		}
		s.budget = budget
		return nil
	}
}

// OnNote has note told what the user should know, such as a warning or a wait for CPUs.
func OnNote(note func(message string)) Option {
	return func(s *settings) error {
		s.note = note
		return nil
	}
}

// Progress is how far a run has got.
type Progress struct {
	// Done and Total count forks. Left is a rough estimate.
	Done, Total int
	Left        time.Duration
	// Fork names the one that just ended, with its Status and the time that it Took. It is empty before the first.
	Fork, Status string
	Took         time.Duration
}

// OnProgress has report called before the first fork and after each. No two of a run's callbacks run at once.
func OnProgress(report func(Progress)) Option {
	return func(s *settings) error {
		s.progress = report
		return nil
	}
}
