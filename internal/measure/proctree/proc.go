// Package proctree watches a process's descendants through Linux's /proc. On
// other systems it finds none. It imports only leaves.
package proctree

import (
	"os"
	"slices"
	"strconv"
	"strings"
)

// read returns a file of a process, or "" if that has ended.
func read(pid int, name string) string {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name)
	return string(data)
}

// numbered lists the entries of a folder that are numbers.
func numbered(path string) (numbers []int) {
	entries, _ := os.ReadDir(path) // a process that ends cuts its list short
	for _, entry := range entries {
		if n, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64) // the kernel wrote it
	return n
}

// readStat reads /proc/PID/stat. reapedNs is the CPU time of the descendants that the process has waited for.
func readStat(pid int) (parent int, reapedNs int64, found bool) {
	// The fields are counted from the end of the name, which may hold anything.
	const parentField, reapedUserField, reapedSystemField = 1, 13, 14
	// USER_HZ is 100 on every processor that Go runs on.
	const tickNs = 10e6
	text := read(pid, "stat")
	fields := strings.Fields(text[strings.LastIndexByte(text, ')')+1:])
	if len(fields) <= reapedSystemField {
		return 0, 0, false
	}
	reapedTicks := number(fields[reapedUserField]) + number(fields[reapedSystemField])
	return int(number(fields[parentField])), reapedTicks * tickNs, true
}

// field returns the first word of a line of /proc/PID/status.
func field(status, name string) string {
	_, rest, _ := strings.Cut(status, "\n"+name+":")
	line, _, _ := strings.Cut(rest, "\n")
	word, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	return word
}

// PeakRSSBytes returns the most memory that a process has had resident, or 0.
func PeakRSSBytes(pid int) int64 { return bytesOf(read(pid, "status"), "VmHWM") }

// Library returns the path of the library of that name that a process has loaded, or "".
func Library(pid int, name string) string {
	for line := range strings.Lines(read(pid, "maps")) {
		if strings.HasSuffix(line, "/"+name+"\n") {
			return strings.TrimSuffix(line[strings.IndexByte(line, '/'):], "\n")
		}
	}
	return ""
}

// Descendants lists the processes that descend from one, each after its parent.
func Descendants(root int) []int {
	return FamilyOf(root).Members()
}

// Family finds descendants again and again, without rereading every process of the host.
type Family struct {
	root int
	// parents holds each process's parent when it was first seen. One that is adopted stays in the family.
	parents map[int]int
	ours    map[int]bool
}

// FamilyOf returns the family of a process.
func FamilyOf(root int) *Family { return &Family{root: root} }

// Members lists the descendants as they are now, each after its parent.
func (f *Family) Members() []int {
	parents, children := map[int]int{}, map[int][]int{}
	for _, pid := range numbered("/proc") {
		parent, known := f.parents[pid]
		if !known {
			parent, _, _ = readStat(pid)
		}
		parents[pid] = parent
	}
	for pid, parent := range parents {
		if _, alive := parents[parent]; !alive && (f.ours[pid] || f.ours[parent]) {
			parent, parents[pid] = f.root, f.root
		}
		children[parent] = append(children[parent], pid)
	}
	members := []int{f.root}
	f.parents, f.ours = parents, map[int]bool{}
	for i := 0; i < len(members); i++ {
		f.ours[members[i]] = true
		members = append(members, slices.Sorted(slices.Values(children[members[i]]))...)
		delete(children, members[i]) // numbers that were used again could otherwise form a ring
	}
	return members[1:]
}
