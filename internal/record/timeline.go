package record

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gcbench/gcbench/internal/base/textfile"
)

// Timeline is what each core of a modelled fork did. It is stored in the Trace
// Event format, which Perfetto opens.
type Timeline struct {
	Cores int
	Spans []Span
}

// Span is a stretch of one core's time.
type Span struct {
	Core           int
	StartNs, EndNs int64
	// Activity is an account of the model, such as "mutator" or "pause".
	Activity string
	// Name says which pause it is, or is empty.
	Name string
}

const timelineDir, timelineSuffix = "timelines/", ".trace.json"

// TimelineName returns the path, within a run folder, of a fork's timeline.
func TimelineName(stem string) string { return timelineDir + stem + timelineSuffix }

// TimelineStem returns the stem of a file that is a timeline.
func TimelineStem(name string) (stem string, ok bool) {
	stem, ok = strings.CutSuffix(strings.TrimPrefix(name, timelineDir), timelineSuffix)
	return stem, ok && filepath.IsLocal(name) && !strings.ContainsAny(stem, `/\`)
}

type traceFile struct {
	// Events come first: a reader may stop at a key that it does not know.
	Events   []traceEvent `json:"traceEvents"`
	Metadata struct {
		FormatVersion int `json:"format_version"`
		Cores         int `json:"cores"`
	} `json:"otherData"`
}

type traceEvent struct {
	Name       string            `json:"name"`
	Category   string            `json:"cat,omitempty"`
	Phase      string            `json:"ph"`
	StartUs    int64             `json:"ts"`
	DurationUs int64             `json:"dur,omitempty"`
	Process    int               `json:"pid"`
	Thread     int               `json:"tid"`
	Args       map[string]string `json:"args,omitempty"`
}

// Write stores the timeline under a name in a run folder.
func (t *Timeline) Write(dir, name string) error {
	var file traceFile
	file.Metadata.FormatVersion, file.Metadata.Cores = FormatVersion, t.Cores
	file.Events = append(file.Events, traceEvent{Name: "process_name", Phase: "M", Process: 1, Args: map[string]string{"name": "modelled cores"}})
	// Viewers keep thread 0 for the kernel's idle task, so cores count from 1.
	for core := range t.Cores {
		file.Events = append(file.Events, traceEvent{
			Name: "thread_name", Phase: "M", Process: 1, Thread: core + 1, Args: map[string]string{"name": fmt.Sprint("core ", core)},
		})
	}
	for _, s := range t.Spans {
		// Viewers truncate fractions of a microsecond, after which neighbours could overlap.
		if startUs, endUs := (s.StartNs+500)/1000, (s.EndNs+500)/1000; endUs > startUs {
			file.Events = append(file.Events, traceEvent{
				Name: strings.TrimSuffix(s.Activity+": "+s.Name, ": "), Category: s.Activity, Phase: "X",
				StartUs: startUs, DurationUs: endUs - startUs, Process: 1, Thread: s.Core + 1,
			})
		}
	}
	return WriteFile(filepath.Join(dir, name), func(w io.Writer) error { return json.NewEncoder(w).Encode(file) })
}

// ReadTimeline reads a timeline that Write stored.
func ReadTimeline(dir, name string) (*Timeline, error) {
	path := filepath.Join(dir, name)
	var file traceFile
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err != nil {
		return nil, textfile.Explain(path, err)
	}
	if err := checkVersion(path, file.Metadata.FormatVersion); err != nil {
		return nil, err
	}
	t := &Timeline{Cores: file.Metadata.Cores}
	for _, e := range file.Events {
		if e.Phase != "X" {
			continue
		}
		if e.Thread < 1 || e.Thread > t.Cores {
			return nil, fmt.Errorf("%s: an event is on core %d of %d", path, e.Thread-1, t.Cores)
		}
		_, name, _ := strings.Cut(e.Name, ": ")
		t.Spans = append(t.Spans, Span{e.Thread - 1, 1000 * e.StartUs, 1000 * (e.StartUs + e.DurationUs), e.Category, name})
	}
	return t, nil
}
