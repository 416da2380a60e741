package sampler

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/gcbench/gcbench/internal/measure/gostack"
)

func build(t *testing.T, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "subject")
	args := append(append([]string{"build", "-o", path}, flags...), "./testdata/subject")
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return path
}

func sample(t *testing.T, args ...string) (counts gostack.Counts, foreign int64) {
	t.Helper()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	s, err := Follow(unix.Gettid())
	if err != nil {
		t.Skip(err)
	}
	out, err := exec.Command(args[0], args[1:]...).CombinedOutput()
	p := s.Stop()
	if err != nil || p != s.Stop() || p.Lost > 0 || len(p.Unreadable) > 0 || p.CheckStacks() != nil {
		t.Fatalf("%v, %d lost, %q, %v\n%s", err, p.Lost, p.Unreadable, p.CheckStacks(), out)
	}
	if n := len(s.tracker.processes); n > 0 {
		t.Errorf("%d processes are remembered after their end", n)
	}
	return p.Between(0, math.MaxInt64)
}

func wantMostlyGC(t *testing.T, args ...string) {
	t.Helper()
	if counts, foreign := sample(t, args...); counts.Explicit() < 30 || 2*counts.Explicit() < counts.Total()-foreign {
		t.Errorf("%q gave %v, with %d foreign", args, counts, foreign)
	}
}

func TestAStrippedProgram(t *testing.T) {
	path := build(t, "-ldflags=-s -w")
	wantMostlyGC(t, path, "collect")
	if counts, foreign := sample(t, path, "compute"); counts.Explicit() > 0 || counts.Total()-foreign < 30 {
		t.Errorf("a program that never collects gave %v, with %d foreign", counts, foreign)
	}
	if counts, foreign := sample(t, "sh", "-c", `i=0; while [ $i -lt 30000 ]; do i=$((i+1)); done`); foreign == 0 || foreign != counts[gostack.Application] {
		t.Errorf("a shell gave %v, with %d foreign", counts, foreign)
	}

	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for name, damaged := range map[string][]byte{
		"cut short":      data[:len(data)/2],
		"with no marker": bytes.ReplaceAll(data, []byte("runtime."), []byte("rUntime.")),
	} {
		if s, err := readSymbols(bytes.NewReader(damaged)); err == nil {
			t.Errorf("a file %s gave %v", name, s)
		}
	}
	// As under go run: a grandchild whose file does not last.
	wantMostlyGC(t, "sh", "-c", `cp "$0" "$0.new" && "$0.new" vanish; true`, path)
}

// With a C linker, Go's code does not start where the file's does.
func TestAPositionIndependentProgramFromACLinker(t *testing.T) {
	if out, _ := exec.Command("go", "env", "CGO_ENABLED").Output(); strings.TrimSpace(string(out)) != "1" {
		t.Skip("there is no C compiler")
	}
	// Telling only the linker spares compiling the runtime again.
	path := build(t, "-ldflags=-w -linkmode=external -buildmode=pie")
	wantMostlyGC(t, path, "collect")

	// An error of a few bytes would still put most samples in the collector's long functions.
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	s, err := readSymbols(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	f, _ := elf.NewFile(bytes.NewReader(data)) // readSymbols has just done so
	all, _ := f.Symbols()
	i := slices.IndexFunc(all, func(symbol elf.Symbol) bool { return symbol.Name == "runtime.gcDrain" })
	if i < 0 {
		t.Fatal("the linker's symbols lack runtime.gcDrain")
	}
	segment := segmentAt(f, all[i].Value)
	if want := all[i].Value - segment.Vaddr + segment.Off; !slices.ContainsFunc(s.functions, func(fn function) bool { return fn.start == want }) {
		t.Errorf("no function starts at %#x, where the linker put runtime.gcDrain", want)
	}
}

func newRecord(kind uint32, flags uint16, words ...uint64) record {
	r := binary.NativeEndian.AppendUint32(nil, kind)
	r = binary.NativeEndian.AppendUint16(r, flags)
	r = binary.NativeEndian.AppendUint16(r, uint16(headerBytes+8*len(words)))
	for _, word := range words {
		r = binary.NativeEndian.AppendUint64(r, word)
	}
	return r
}

func TestWhatCouldNotBeReadIsReported(t *testing.T) {
	const pid = math.MaxInt32 // above any that the kernel gives out
	name := binary.NativeEndian.Uint64([]byte("/gone\x00\x00\x00"))
	var stream []byte
	for _, r := range []record{
		newRecord(unix.PERF_RECORD_MMAP2, 0, pid, 4096, 4096, 0, 0, 77, 0, 0, name, pid, 20),
		newRecord(unix.PERF_RECORD_COMM, unix.PERF_RECORD_MISC_COMM_EXEC, pid, name, pid, 10),
		newRecord(unix.PERF_RECORD_SAMPLE, 0, pid, 30, 0),
		newRecord(unix.PERF_RECORD_LOST, 0, 1, 42, pid, 40),
	} {
		stream = append(stream, r...)
	}
	// The first record straddles the ring's end.
	r := &ring{page: &unix.PerfEventMmapPage{Data_tail: 1000, Data_head: 1000 + uint64(len(stream))}, data: make([]byte, 256)}
	for i, b := range stream {
		r.data[(1000+i)%256] = b
	}
	tracker := newTracker()
	r.drain(tracker.queue)
	tracker.advance(50)
	p := tracker.profile
	if _, foreign := p.Between(30, 31); foreign != 1 || p.Lost != 42 || len(p.Unreadable) != 1 || !strings.HasPrefix(p.Unreadable[0], "/gone: it was deleted") {
		t.Errorf("%d foreign in %+v", foreign, p)
	}
}

func TestARefusalNamesItsRemedy(t *testing.T) {
	for _, c := range []struct {
		err            error
		paranoid, want string
	}{
		{unix.EACCES, "4", "perf_event_paranoid is 4"},
		{unix.EACCES, "2", "security policy"},
		{unix.EPERM, "-1", "--cap-add PERFMON"},
		{unix.EPERM, "4", "--cap-add PERFMON"},
	} {
		got := explain(c.err, c.paranoid).Error()
		if !strings.Contains(got, c.want) || strings.Contains(got, "paranoid") != strings.Contains(c.want, "paranoid") {
			t.Errorf("%v at level %s: %s", c.err, c.paranoid, got)
		}
	}
	if s, err := Follow(math.MaxInt32); err == nil {
		t.Errorf("a thread that does not exist gave %v", s.Stop())
	}
}

func TestStacksOfOneFrameAreNoticed(t *testing.T) {
	path := build(t, "-ldflags=-s -w")
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	s, err := follow(unix.Gettid(), options{period: period, maxFrames: 1})
	if err != nil {
		t.Skip(err)
	}
	err = exec.Command(path, "collect").Run()
	if p := s.Stop(); err != nil || p.CheckStacks() == nil {
		t.Errorf("%d of %d stacks had no caller, and passed (error: %v)", p.callerless, p.inRuntime, err)
	}
}
