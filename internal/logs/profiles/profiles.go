// Package profiles reads pprof files and the JVM's class histograms. The
// content of a file decides what it is, never its name.
//
// It imports only leaves and the pprof library, and draws no conclusions.
package profiles

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/unwrap"
)

// Kind is what a file holds, in words that fit "is a ...".
type Kind string

// The kinds.
const (
	CPU       Kind = "CPU profile"
	Heap      Kind = "heap profile"
	Histogram Kind = "class histogram"
	Other     Kind = "profile of another kind"
)

// MaxBytes bounds a profile, unpacked. Those of large services take a few MiB.
const MaxBytes = 64 * units.MiB

// headBytes is as far as a file is read to tell what it is.
const headBytes = 64 * units.KiB

// sniffBytes are enough to tell text from a protocol buffer.
const sniffBytes = 256

// ErrOtherText is the cause of the error for text that is no profile, and so may be a log.
var ErrOtherText = errors.New("is text, but neither a pprof profile nor a class histogram")

// A File is one profile or histogram.
type File struct {
	Name string
	Kind Kind
	// Profile is set for every kind but Histogram.
	Profile *profile.Profile
	// Memory is set for Heap and Histogram.
	Memory *Memory
}

// Open reads a file, which may be compressed, and checks it with [File.Want]. Every error is the user's to mend.
func Open(path string, kinds ...Kind) (*File, error) {
	return From(unwrap.Input{Name: path}, kinds...)
}

// Read is Open for content from elsewhere.
func Read(name string, r io.Reader, kinds ...Kind) (*File, error) {
	return From(unwrap.Input{Name: name, Reader: r}, kinds...)
}

// From is Open for any input. One that is other text can still be read as a log.
func From(input unwrap.Input, kinds ...Kind) (*File, error) {
	// What is read has a limit, so it needs no way to be stopped.
	files, err := unwrap.Expand(context.Background(), []unwrap.Input{input})
	if err != nil {
		return nil, fault.Input(err)
	}
	if len(files) > 1 {
		return nil, fault.Inputf("%s: is an archive of several files; give one profile", input.Name)
	}
	file, err := read(files[0])
	if err != nil {
		return nil, fault.Input(textfile.Explain(input.Name, err))
	}
	file.Name = input.Name
	return file, file.Want(kinds...)
}

// Want returns an error that says what the file is, unless it is of one of those kinds, or none is named.
func (f *File) Want(kinds ...Kind) error {
	if len(kinds) == 0 || slices.Contains(kinds, f.Kind) {
		return nil
	}
	var wanted []string
	for _, kind := range kinds {
		wanted = append(wanted, "a "+string(kind))
	}
	return fault.Inputf("%s: is a %s; give %s", f.Name, f.describe(), strings.Join(wanted, " or "))
}

func (f *File) describe() string {
	if f.Kind != Other {
		return string(f.Kind)
	}
	var types []string
	for _, t := range f.Profile.SampleType {
		types = append(types, t.Type)
	}
	if slices.Contains(types, "contentions") {
		return "block or mutex profile"
	}
	return strings.Join(types, "/") + " profile"
}

func read(input unwrap.Input) (*File, error) {
	content, err := input.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	head, err := io.ReadAll(io.LimitReader(content, headBytes))
	if err != nil && len(head) < sniffBytes {
		return nil, damaged(err)
	}
	text := decoded(head)
	histogram, heapText := slices.ContainsFunc(slices.Collect(lines(text)), isHeader), strings.HasPrefix(text, heapTextPrefix)
	if err := refuse(head, text); err != nil && !histogram && !heapText {
		return nil, err
	}
	var data []byte
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(head), content), MaxBytes+1))
	}
	switch {
	case err != nil:
		return nil, damaged(err)
	case len(data) > MaxBytes:
		return nil, fmt.Errorf("holds more than %s, the limit for a profile", units.Bytes(MaxBytes))
	case heapText:
		return readHeapText(decoded(data))
	case histogram:
		memory, err := readHistogram(decoded(data))
		return &File{Kind: Histogram, Memory: memory}, err
	}
	return readProfile(data)
}

func decoded(data []byte) string {
	text, _ := io.ReadAll(textfile.Decode(bytes.NewReader(data))) // from memory
	return textfile.Valid(string(text))
}

func damaged(err error) error {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("is truncated: its compressed data ends early; let the program finish writing it, or fetch it again")
	case errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader), strings.HasPrefix(err.Error(), "flate:"):
		return fmt.Errorf("is damaged (%w); copy it again, as binary", err)
	}
	return err
}

// refuse names the files that people take for a profile.
func refuse(head []byte, text string) error {
	starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case len(head) == 0:
		return errors.New("is empty; a CPU profile stays so if the program exits without pprof.StopCPUProfile")
	case starts("goroutine profile:"), starts("--- mutex:"), starts("--- contention:"):
		return errors.New("is a profile in its text form; fetch it again without debug=1")
	case starts("go 1.") && bytes.Contains(head[:min(len(head), 16)], []byte(" trace")):
		return errors.New("is a Go execution trace, not a pprof profile; fetch /debug/pprof/profile or /debug/pprof/heap")
	case starts("JAVA PROFILE"):
		return errors.New("is a Java heap dump; give the output of 'jcmd PID GC.class_histogram'")
	case starts("FLR\x00"):
		return errors.New("is a Java flight recording; give a GC log and the output of 'jcmd PID GC.class_histogram'")
	case starts("\x7fELF"):
		return errors.New("is an executable, not a profile")
	case starts("PERFILE2"):
		return errors.New("is a recording of perf, not a pprof profile")
	}
	// A protocol buffer is full of small numbers from its first bytes on.
	if !strings.ContainsFunc(text[:min(len(text), sniffBytes)], func(r rune) bool { return r > 0 && r < '\a' }) {
		return ErrOtherText
	}
	return nil
}

func readProfile(data []byte) (*File, error) {
	p, err := profile.ParseUncompressed(data)
	if err == nil {
		err = p.CheckValid()
	}
	if err == nil && len(p.SampleType) == 0 {
		err = errors.New("it has no sample types")
	}
	if err != nil {
		return nil, fmt.Errorf("is truncated, or is not a pprof profile (%w)", err)
	}
	file := &File{Kind: Other, Profile: p}
	switch {
	case column(p, "alloc_space") >= 0 && column(p, "inuse_space") >= 0:
		file.Kind = Heap
		file.Memory, err = readHeap(p)
	case column(p, "cpu") >= 0:
		file.Kind = CPU
	}
	return file, err
}

// column is the index of that type in each sample's values, or -1.
func column(p *profile.Profile, name string) int {
	return slices.IndexFunc(p.SampleType, func(t *profile.ValueType) bool { return t.Type == name })
}
