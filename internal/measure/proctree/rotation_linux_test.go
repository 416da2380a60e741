package proctree

import (
	"os"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func TestTheBusiestThreadVisitsEachCPUAndKeepsThemAll(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	affinity := func() (set unix.CPUSet) {
		if err := unix.SchedGetaffinity(0, &set); err != nil {
			t.Fatal(err)
		}
		return set
	}
	ranNs := func() int64 {
		var now unix.Timespec
		if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now); err != nil {
			t.Fatal(err)
		}
		return now.Nano()
	}
	all := affinity()
	if all.Count() < 2 || read(os.Getpid(), "schedstat") == "" {
		t.Skip("it needs two CPUs, and the scheduler's statistics")
	}
	var rotation Rotation
	rotation.Resume([]int{os.Getpid()}, func() {})
	visited := map[unix.CPUSet]bool{}
	for range all.Count() {
		for until := ranNs() + 20e6; ranNs() < until; {
			runtime.KeepAlive(until)
		}
		rotation.Resume([]int{os.Getpid()}, func() { visited[affinity()] = true })
		if affinity() != all {
			t.Fatal("the thread did not get its CPUs back")
		}
	}
	if len(visited) != all.Count() || visited[all] {
		t.Errorf("it woke under %d masks, for %d CPUs", len(visited), all.Count())
	}
}
