package fit

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/tools/logreport"
)

// Write fits a workload to some inputs, and writes it to a new file.
func Write(ctx context.Context, path string, inputs []gclog.Input, o Options) (*Result, error) {
	// Trials take a while, so a file that cannot be written is refused first.
	if err := createWorkloadFile(path, ""); err != nil {
		return nil, fault.Input(err)
	}
	if err := os.Remove(path); err != nil {
		return nil, err
	}
	e, err := Read(ctx, inputs, o)
	if err != nil {
		return nil, err
	}
	result, err := Fit(ctx, e, o)
	if err != nil {
		return nil, err
	}
	return result, createWorkloadFile(path, result.File())
}

func createWorkloadFile(path, text string) error {
	err := textfile.Create(path, text)
	if errors.Is(err, fs.ErrExist) {
		return fault.Inputf("%s exists, and is never overwritten; remove it, or give another --out", path)
	}
	return err
}

// Read gathers the evidence in a run folder or the files of a log, and in any profiles beside them.
func Read(ctx context.Context, inputs []gclog.Input, o Options) (e *Evidence, err error) {
	logs, files, err := sortInputs(inputs)
	if err != nil {
		return nil, err
	}
	switch i := slices.IndexFunc(logs, isRunFolder); {
	case i < 0:
		e, err = readGivenLog(ctx, logs, o)
	case len(logs) > 1:
		err = fault.Inputf("%s is a run folder, which holds its own logs; give it alone, or with profiles", logs[i].Name)
	case o.Heap != (target.Heap{}) || o.CPUs > 0 || o.CPUTime > 0 || o.Window.Since != (logreport.Moment{}) || o.Window.Until != (logreport.Moment{}):
		err = fault.Inputf("%s is a run folder, which knows its own heaps, CPUs and times; leave out --heap, --cpus, --cpu-time, --since and --until", logs[i].Name)
	default:
		e, err = readRun(ctx, logs[i].Name, o.Workload)
	}
	for _, file := range files {
		if err == nil {
			err = e.addProfile(file)
		}
	}
	if err != nil {
		return nil, err
	}
	if main := e.main(); !main.has(Live) {
		e.warnf("the log has too few collections of the whole heap to show the live size, so %s is an upper bound; give a longer log, or a class histogram",
			units.Bytes(main.liveBytes()))
	}
	if e.growth != nil {
		e.warnf("the live size grows from %s to %s, so an iteration is one run of the program; if that is only start-up, leave it out with --since",
			units.Bytes(e.growth[0]), units.Bytes(e.growth[growthSteps]))
	}
	return e, nil
}

func isRunFolder(input gclog.Input) bool {
	_, err := os.Stat(filepath.Join(input.Name, record.ManifestFile))
	return input.Reader == nil && err == nil
}

func readGivenLog(ctx context.Context, inputs []gclog.Input, o Options) (*Evidence, error) {
	if o.Workload != "" {
		return nil, fault.Inputf("--workload picks one of a run folder's, and %s is none; leave it out", inputs[0].Name)
	}
	l, err := readLog(ctx, inputs, o.Window)
	if err != nil {
		return nil, err
	}
	e := l.evidence()
	main, from := e.main(), "as the log shows"
	if o.Heap != (target.Heap{}) {
		main.Heap, from = o.Heap, "as given"
	}
	if main.Heap.GOGC > 0 && !main.isGo() {
		return nil, fault.Inputf("--heap: only Go has a GOGC, and the log is of %s; give a size such as 512MiB", main.title())
	}
	main.CPUs = cmp.Or(o.CPUs, main.CPUs)
	e.Source += ", with a heap of " + heapWord(main.Heap) + ", " + from + "."
	if main.Collector == "" {
		e.warnf("the log does not name its collector, so G1 is assumed; log with -Xlog:gc* from the start, or -XX:+PrintGCDetails")
	}
	if o.CPUTime > 0 {
		return e, e.addCPUTime(o.CPUTime.Seconds(), l)
	}
	return e, nil
}

// addCPUTime takes the process's, over as long as the log covers.
func (e *Evidence) addCPUTime(seconds float64, l *log) error {
	main, spanSeconds := e.main(), l.span.Seconds()
	if l.report.Span != nil {
		spanSeconds = max(spanSeconds, float64(*l.report.Span)/1e9)
	}
	// A log ends at its last collection, and its process later.
	const slack = 1.5
	if gcSeconds := l.cpu.Seconds(); seconds < max(gcSeconds, l.youngPauses.Seconds()) || main.CPUs > 0 && seconds > slack*spanSeconds*float64(main.CPUs) {
		return fault.Inputf("--cpu-time: a process cannot have used %s in the log's %s; give the user and system time of that part of its run",
			units.Seconds(seconds), units.Seconds(spanSeconds))
	}
	cores := seconds / spanSeconds
	if main.CPUs > 0 {
		cores = min(cores, float64(main.CPUs))
	}
	main.setPerGB(ProcessCPU, cores, main.Figures[Rate])
	e.cpuFrom, e.cpuEstimated = "--cpu-time", false
	return nil
}

// sortInputs sorts them into logs or run folders, and at most one profile of memory and one of CPU time.
func sortInputs(inputs []gclog.Input) (logs []gclog.Input, files []*profiles.File, err error) {
	for _, input := range inputs {
		// A pipe can be read only once, and the log's reader explains what cannot be read at all.
		if info, err := os.Stat(input.Name); input.Reader != nil || err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
			logs = append(logs, input)
			continue
		}
		file, err := profiles.Open(input.Name, profiles.Heap, profiles.Histogram, profiles.CPU)
		if errors.Is(err, profiles.ErrOtherText) {
			logs = append(logs, input)
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		if i := slices.IndexFunc(files, func(f *profiles.File) bool { return (f.Kind == profiles.CPU) == (file.Kind == profiles.CPU) }); i >= 0 {
			return nil, nil, fault.Inputf("%s is a %s too, like %s; give one, with a GC log", file.Name, file.Kind, files[i].Name)
		}
		files = append(files, file)
	}
	if len(logs) == 0 {
		return nil, nil, fault.Inputf("%s: a %s shows no collections; give a GC log too", files[0].Name, files[0].Kind)
	}
	return logs, files, nil
}
