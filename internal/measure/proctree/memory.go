package proctree

import (
	"strings"
	"time"
)

// The kernel's resident size counts a page once for each address that it has. ZGC without
// generations gives every page of its heap three, so there the proportional size (PSS) stands in.

// pssDuty is how many times longer the wait for the next reading of PSS is than the last one took.
// It walks the page tables, so it is read only for a process that needs it.
const pssDuty = 20

// memory follows one process's resident memory.
type memory struct {
	// aliased says that it has mapped some shared memory at several addresses.
	aliased bool
	// checkedBytes is its shared memory when its mappings were last looked at.
	checkedBytes int64
	// mappedBytes and distinctBytes are its shared memory at the last reading of PSS: by address, and by page.
	mappedBytes, distinctBytes int64
	nextPSS                    time.Time
}

// resident is a process's memory now, with each page counted once.
type resident struct{ dataBytes, fileBytes int64 }

func bytesOf(text, name string) int64 { return number(field(text, name)) << 10 }

// look takes a process's status. It asks read for its other files.
func (m *memory) look(status string, read func(name string) string, now func() time.Time) resident {
	sharedBytes := bytesOf(status, "RssShmem")
	r := resident{fileBytes: bytesOf(status, "RssFile")}
	privateBytes := bytesOf(status, "VmRSS") - r.fileBytes - sharedBytes
	if !m.aliased && sharedBytes > 2*m.checkedBytes {
		m.checkedBytes = sharedBytes
		m.aliased = hasAliases(read("maps"))
	}
	if m.aliased {
		if started := now(); sharedBytes != m.mappedBytes && !started.Before(m.nextPSS) {
			m.takePSS(read("smaps_rollup"), sharedBytes, privateBytes+r.fileBytes)
			m.nextPSS = started.Add(pssDuty * now().Sub(started))
		}
		sharedBytes = min(sharedBytes, m.distinctBytes)
	}
	r.dataBytes = privateBytes + sharedBytes
	return r
}

func (m *memory) takePSS(rollup string, sharedBytes, otherBytes int64) {
	switch {
	case field(rollup, "Pss_Shmem") != "":
		m.distinctBytes = bytesOf(rollup, "Pss_Shmem")
	case field(rollup, "Pss") != "": // Linux before 5.3 gives only the sum
		m.distinctBytes = max(0, bytesOf(rollup, "Pss")-otherBytes)
	default:
		return
	}
	m.mappedBytes = sharedBytes
}

// hasAliases reports whether /proc/PID/maps shows one part of a file shared, and writable, at two addresses.
func hasAliases(maps string) bool {
	type part struct{ offset, device, inode string }
	seen := map[part]bool{}
	for line := range strings.Lines(maps) {
		fields := strings.Fields(line)
		if len(fields) < 5 || fields[1] != "rw-s" {
			continue
		}
		p := part{fields[2], fields[3], fields[4]}
		if seen[p] {
			return true
		}
		seen[p] = true
	}
	return false
}

// total adds up the memory of processes. Those of one executable share their files' pages.
type total struct {
	bytes     int64
	fileBytes map[string]int64
}

func (t *total) add(executable string, r resident) {
	t.bytes += r.dataBytes + max(0, r.fileBytes-t.fileBytes[executable])
	t.fileBytes[executable] = max(t.fileBytes[executable], r.fileBytes)
}
