package fit

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/tools/intake"
	"github.com/gcbench/gcbench/internal/tools/logreport"
)

// Write fits a workload to the evidence that read returns, and writes it to a new file.
func Write(ctx context.Context, path string, read func() (*Evidence, error), o Options) (*Result, error) {
	// Trials take a while, so a file that cannot be written is refused first.
	if err := createWorkloadFile(path, ""); err != nil {
		return nil, fault.Input(err)
	}
	if err := os.Remove(path); err != nil {
		return nil, err
	}
	e, err := read()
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

// Read gathers the evidence in a run folder, a log or some scrapes, and in any profiles beside them.
func Read(ctx context.Context, inputs []gclog.Input, o Options) (*Evidence, error) {
	runs := lists.Filter(inputs, isRunFolder)
	sources, err := intake.Files(ctx, slices.DeleteFunc(slices.Clone(inputs), isRunFolder))
	switch {
	case err != nil:
		return nil, err
	case len(runs) == 0:
		return From(ctx, sources, o)
	case len(runs) > 1 || len(sources.Logs) > 0 || sources.Span != nil:
		return nil, fault.Inputf("%s is a run folder, which holds its own logs; give it alone, or with profiles", runs[0].Name)
	case o.Heap != (target.Heap{}) || o.CPUs > 0 || o.CPUTime > 0 || o.hasWindow():
		return nil, fault.Inputf("%s is a run folder, which knows its own heaps, CPUs and times; leave out --heap, --cpus, --cpu-time, --since and --until", runs[0].Name)
	}
	e, err := readRun(ctx, runs[0].Name, o.Workload)
	if err != nil {
		return nil, err
	}
	return e, e.complete(sources)
}

func (o *Options) hasWindow() bool {
	return o.Window.Since != (logreport.Moment{}) || o.Window.Until != (logreport.Moment{})
}

// From gathers the evidence in a log or, failing that, in a runtime's counters.
func From(ctx context.Context, sources *intake.Sources, o Options) (e *Evidence, err error) {
	switch {
	case o.Workload != "":
		err = fault.Inputf("--workload picks one of a run folder's, and %s is none; leave it out", sources.Subject)
	case len(sources.Logs) > 0:
		e, err = readGivenLog(ctx, sources.Logs, o)
	case sources.Span == nil:
		file := cmp.Or(sources.Memory.Latest, sources.CPU.Latest, &profiles.File{Name: sources.Subject, Kind: "file of this kind"})
		err = fault.Inputf("%s: a %s shows no collections; give a GC log too", file.Name, file.Kind)
	case o.CPUTime > 0 || o.hasWindow():
		err = fault.Inputf("--cpu-time, --since and --until are for a log; leave them out")
	default:
		if e, err = Counted(sources); err != nil {
			return nil, fault.Inputf("%s: %s", sources.Subject, strings.Join(append([]string{err.Error()}, sources.Warnings...), "\n"))
		}
		err = e.applyGiven(o, "as they show")
		// Its CPU profile is among the figures already.
		sources = new(*sources)
		sources.CPU = intake.Profiles{}
	}
	if err != nil {
		return nil, err
	}
	return e, e.complete(sources)
}

// risingHeap is a rise from the low point that is worth a warning.
const risingHeap = 1.25

// complete adds the profiles, and warns of what the evidence lacks.
func (e *Evidence) complete(sources *intake.Sources) error {
	e.warnings = append(e.warnings, sources.Warnings...)
	memory := sources.Memory.Latest
	if earlier := sources.Memory.Earlier; earlier != nil && memory.Kind == profiles.Heap {
		// What was allocated in between is the program under its present load.
		if gained, err := memory.Since(earlier); err == nil && gained.Memory.Allocated.Bytes > 0 {
			defer func() {
				e.Allocated = mixOf(gained.Memory.Sizes, func(u profiles.Usage) profiles.Amount { return u.Allocated })
			}()
		}
	}
	for _, file := range []*profiles.File{memory, sources.CPU.Latest} {
		if file == nil {
			continue
		}
		if err := e.addProfile(file); err != nil {
			return err
		}
	}
	if main := e.main(); !main.has(Live) {
		e.warnf("there are too few collections of the whole heap to show the live size, so it is taken to be %s, a low point that holds garbage too; give a longer log, or a class histogram",
			units.Bytes(main.liveBytes()))
		if e.lastLeftBytes > risingHeap*main.liveBytes() {
			e.warnf("what collections leave has risen to %s by the end, which is either garbage or a leak; the workload takes it for garbage", units.Bytes(e.lastLeftBytes))
		}
	}
	if e.growth != nil {
		e.warnf("the live size grows from %s to %s, so an iteration goes through all of that and restarts; if it is only start-up, leave it out with --since",
			units.Bytes(e.growth[0]), units.Bytes(e.growth[growthSteps]))
		if faster := e.allocatedBytes / e.growthIterationBytes(); faster > 1.5 && !e.main().isGo() {
			e.warnf("the log is long, so the workload grows %s times as fast for each byte, and promotes more under a generational collector; fit a shorter time with --since and --until", units.Digits(faster, 2))
		}
	}
	return nil
}

func isRunFolder(input gclog.Input) bool {
	_, err := os.Stat(filepath.Join(input.Name, record.ManifestFile))
	return input.Reader == nil && err == nil
}

func readGivenLog(ctx context.Context, inputs []gclog.Input, o Options) (*Evidence, error) {
	l, err := readLog(ctx, inputs, o.Window)
	if err != nil {
		return nil, err
	}
	e := l.evidence()
	if err := e.applyGiven(o, "as the log shows"); err != nil || o.CPUTime == 0 {
		return e, err
	}
	return e, e.addCPUTime(o.CPUTime.Seconds(), l)
}

// applyGiven puts the user's heap and CPUs in place of those that were found, and says where the heap is from.
func (e *Evidence) applyGiven(o Options, from string) error {
	main := e.main()
	if o.Heap != (target.Heap{}) {
		main.Heap, from = o.Heap, "as given"
	}
	if main.Heap.GOGC > 0 && !main.isGo() {
		return fault.Inputf("--heap: only Go has a GOGC, and the log is of %s; give a size such as 512MiB", main.title())
	}
	main.CPUs = cmp.Or(o.CPUs, main.CPUs)
	e.Source += ", with a heap of " + heapWord(main.Heap) + ", " + from + "."
	if standIn := standIns[main.Collector]; main.Collector == "" {
		e.warnf("the log does not name its collector, so %s is assumed; log with -Xlog:gc* from the start, or -XX:+PrintGCDetails", standIn)
	} else if standIn != "" {
		e.warnf("gcbench cannot run the collector of %s, so HotSpot's %s stands in", main.Collector, standIn)
	}
	return nil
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
