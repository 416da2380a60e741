// Package marks is the file through which a program tells gcbench of its
// iterations. It is linked into users' programs, so it imports only the standard library.
package marks

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Variable holds the path of the file. Where it is not set, nobody is listening.
const Variable = "GCBENCH_MARKS"

// formatVersion is on every line, since several programs may append to one file.
const formatVersion = 1

// Unknown stands for a figure that the program could not tell.
const Unknown = -1

// Mark is one iteration.
type Mark struct {
	PID int `json:"pid"`
	// StartNs and EndNs are on the clock that gcbench places cycles by: CLOCK_MONOTONIC on Linux, and elsewhere the time of day.
	StartNs      int64 `json:"start_ns"`
	EndNs        int64 `json:"end_ns"`
	ProcessCPUNs int64 `json:"process_cpu_ns"`
	// GCCPUNs is the estimate, or Unknown if the runtime's counters do not give one for this iteration alone.
	GCCPUNs int64 `json:"gc_cpu_ns"`
	// RuntimeGCCPUNs and RuntimeCPUNs are the runtime's uncorrected time in GC, and in all but idling.
	RuntimeGCCPUNs int64 `json:"runtime_gc_cpu_ns"`
	RuntimeCPUNs   int64 `json:"runtime_cpu_ns"`
	Cycles         int64 `json:"cycles"`
	PauseNs        int64 `json:"pause_ns"`
	AllocBytes     int64 `json:"alloc_bytes"`
	AllocObjects   int64 `json:"alloc_objects"`
	// LiveBytes is what the latest cycle found live, or Unknown before the first.
	LiveBytes int64 `json:"live_bytes"`
}

type line struct {
	FormatVersion int `json:"format_version"`
	Mark
}

// Append adds a mark to the file in one write, so that those of several processes do not mix.
func Append(path string, m Mark) error {
	text, err := json.Marshal(line{formatVersion, m})
	if err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = f.Write(append(text, '\n'))
	return errors.Join(err, f.Close())
}

// Read returns the marks in the order in which they were written. A program
// that marks nothing leaves no file, and one that is killed may leave half a
// line: neither is an error. With an error come the marks before it.
func Read(path string) ([]Mark, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	var all []Mark
	for lines := bufio.NewReader(f); ; {
		text, err := lines.ReadSlice('\n')
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		var l line
		if err == nil {
			err = json.Unmarshal(text, &l)
		}
		switch {
		case l.FormatVersion > formatVersion:
			err = fmt.Errorf("the program's harness library writes format %d, and this gcbench reads %d; upgrade gcbench", l.FormatVersion, formatVersion)
		case err != nil || l.FormatVersion < 1 || l.EndNs < l.StartNs:
			err = fmt.Errorf("this is not the mark of an iteration; leave the file in %s to the harness library", Variable)
		}
		if err != nil {
			return all, fmt.Errorf("%s:%d: %w", path, len(all)+1, err)
		}
		all = append(all, l.Mark)
	}
}
