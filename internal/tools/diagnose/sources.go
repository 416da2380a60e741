package diagnose

import (
	"context"
	"fmt"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/tools/intake"
)

// Of diagnoses a program from what has been gathered of it.
func Of(ctx context.Context, sources *intake.Sources) (*Diagnosis, error) {
	e := newEvidence(sources.Subject)
	e.Environment = append(e.Environment, sources.Settings...)
	e.program = sources.Program
	if len(sources.Logs) > 0 {
		if err := e.addLog(ctx, sources.Logs); err != nil {
			return nil, err
		}
	}
	if err := e.addSources(sources); err != nil {
		return nil, err
	}
	return e.conclude(), nil
}

// addSources takes in all but the logs, which must come first.
func (e *evidence) addSources(s *intake.Sources) error {
	e.Warnings = append(e.Warnings, s.Warnings...)
	for _, file := range []*profiles.File{s.CPU.Latest, s.Memory.Latest} {
		if file == nil {
			continue
		}
		if err := e.setRuntime(file.Kind != profiles.Histogram, fmt.Sprintf("%s: is a %s,", file.Name, file.Kind)); err != nil {
			return err
		}
	}
	if s.CPU.Latest != nil {
		e.addCPUProfiles(s.CPU)
	}
	if s.Samples != nil {
		e.addSamples(s.Samples.Counts, s.Samples.Allocators, "sampler")
	}
	if s.Memory.Latest != nil {
		e.addMemory(s.Memory)
	}
	if s.Span == nil {
		return nil
	}
	if err := e.setRuntime(s.Span.IsGo(), s.Subject+": a scrape is"); err != nil {
		return err
	}
	e.addCounters(s)
	return nil
}

func (e *evidence) setRuntime(isGo bool, input string) error {
	runtime, owner, other := goRuntime, "Go", "a JVM"
	if !isGo {
		runtime, owner, other = jvmRuntime, other, owner
	}
	if e.Runtime != "" && e.Runtime != runtime {
		return fault.Inputf("%s of %s, but the rest is of %s; give the files of one program", input, owner, other)
	}
	e.Runtime = runtime
	return nil
}
