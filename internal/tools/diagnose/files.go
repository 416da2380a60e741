package diagnose

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/logs/profiles"
)

// Files diagnoses a program from its profiles, its class histogram and its GC log, in any order.
func Files(ctx context.Context, paths []string) (*Diagnosis, error) {
	files, logs, err := sortFiles(paths)
	if err != nil {
		return nil, err
	}
	e := newEvidence(strings.Join(paths, ", "))
	if len(logs) > 0 {
		if err := e.addLog(ctx, logs); err != nil {
			return nil, err
		}
	}
	if err := e.addProfiles(files); err != nil {
		return nil, err
	}
	return e.conclude(), nil
}

// sortFiles reads the profiles, at most one of a kind, and takes any other text for a log.
func sortFiles(paths []string) (files []*profiles.File, logs []string, err error) {
	for _, path := range paths {
		file, err := profiles.Open(path, profiles.CPU, profiles.Heap, profiles.Histogram)
		if errors.Is(err, profiles.ErrOtherText) {
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
				return nil, nil, fault.Inputf("%s: a log is read more than once, so it cannot be a pipe; save it to a file", path)
			}
			logs = append(logs, path)
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		if i := slices.IndexFunc(files, func(f *profiles.File) bool { return f.Kind == file.Kind }); i >= 0 {
			return nil, nil, fault.Inputf("%s and %s are each a %s; give one of them", files[i].Name, path, file.Kind)
		}
		files = append(files, file)
	}
	return files, logs, nil
}

func (e *evidence) addProfiles(files []*profiles.File) error {
	for _, file := range files {
		runtime, owner, other := goRuntime, "Go", "a JVM"
		if file.Kind == profiles.Histogram {
			runtime, owner, other = jvmRuntime, other, owner
		}
		if e.Runtime != "" && e.Runtime != runtime {
			return fault.Inputf("%s: is a %s, of %s, but the rest is of %s; give the files of one program", file.Name, file.Kind, owner, other)
		}
		e.Runtime = runtime
		switch file.Kind {
		case profiles.CPU:
			e.addCPUProfile(file)
		case profiles.Heap:
			e.addHeapProfile(file.Memory)
		default:
			e.addHistogram(file.Memory)
		}
	}
	return nil
}
