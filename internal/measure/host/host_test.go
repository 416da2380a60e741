package host

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"
)

func files(pairs ...string) fstest.MapFS {
	root := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		root[pair[0]] = &fstest.MapFile{Data: []byte(pair[1] + "\n")}
	}
	return root
}

func TestCPUListsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cpus := slices.Compact(slices.Sorted(slices.Values(rapid.SliceOfN(rapid.IntRange(0, 20), 1, 20).Draw(t, "cpus"))))
		if got, err := ParseCPUs(FormatCPUs(cpus)); err != nil || !slices.Equal(got, cpus) {
			t.Fatalf("%v was written %q and read as %v (error: %v)", cpus, FormatCPUs(cpus), got, err)
		}
	})
	for _, text := range []string{"", "3-1", "-1", "0-99999999", "a"} {
		if _, err := ParseCPUs(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestWholeCoresComeFirstAndTheRunnerKeepsOffThem(t *testing.T) {
	m := Machine{Allowed: []int{0, 1, 2, 3, 4, 5}, places: map[int]place{1: {core: 1}, 2: {core: 2}, 4: {core: 1}, 5: {core: 2}}}
	for count, want := range map[int][2]string{2: {"1-2", "0,3"}, 4: {"0-2,5", "3-4"}, 6: {"0-5", "0-5"}} {
		chosen := m.Choose(count, m.Allowed)
		if got := [2]string{FormatCPUs(chosen), FormatCPUs(m.Spare(chosen))}; got != want {
			t.Errorf("%d CPUs: fork and runner on %v, want %v", count, got, want)
		}
	}
}

func TestCgroupLimits(t *testing.T) {
	for name, root := range map[string]fstest.MapFS{
		"version 2": files("proc/self/cgroup", "0::/a/b",
			"sys/fs/cgroup/a/b/cpu.max", "max 100000", "sys/fs/cgroup/a/cpu.max", "150000 100000",
			"sys/fs/cgroup/a/b/memory.max", "1000", "sys/fs/cgroup/a/memory.max", "max",
			"sys/fs/cgroup/a/cpu.stat", "nr_throttled 9\nthrottled_usec 2000000"),
		"version 1, in a container": files("proc/self/cgroup", "4:memory:/docker/x\n2:cpu,cpuacct:/docker/x",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "150000", "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000",
			"sys/fs/cgroup/memory/memory.limit_in_bytes", "1000", "sys/fs/cgroup/cpu,cpuacct/cpu.stat", "throttled_time 2000000000"),
	} {
		g := readCgroup(root)
		limit, _ := g.memory()
		if throttled, _ := g.throttledSeconds(); g.quotaCPUs() != 1.5 || limit != 1000 || throttled != 2 {
			t.Errorf("%s: %v CPUs, %d bytes, throttled for %v s", name, g.quotaCPUs(), limit, throttled)
		}
	}
	none := readCgroup(files("proc/self/cgroup", "1:cpu:/", "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1", "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"))
	if _, known := none.throttledSeconds(); none.quotaCPUs() != 0 || known {
		t.Errorf("no limit was read as %v CPUs", none.quotaCPUs())
	}
}

func TestDoctorAdvisesOnlyWhatIsWrong(t *testing.T) {
	const cpu = "sys/devices/system/cpu/"
	m := Machine{Allowed: []int{0, 1}, places: map[int]place{1: {core: 1}}}
	var got []Change
	for _, f := range m.settingFindings(files(
		cpu+"cpu0/cpufreq/scaling_governor", "powersave", cpu+"cpu1/cpufreq/scaling_governor", "performance",
		cpu+"cpufreq/boost", "1", "proc/sys/kernel/numa_balancing", "0", "sys/kernel/mm/transparent_hugepage/enabled", "[always] madvise never",
	)) {
		got = append(got, f.Changes...)
	}
	want := []Change{
		{"/" + cpu + "cpu0/cpufreq/scaling_governor", "performance"}, {"/" + cpu + "cpufreq/boost", "0"},
		{"/sys/kernel/mm/transparent_hugepage/enabled", "madvise"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestModelsShareCPUsAndMeasuredForksDoNot(t *testing.T) {
	t.Setenv(LockDirVariable, t.TempDir())
	for _, c := range []struct {
		first, second bool
		cpu           int
		waits         bool
	}{{false, false, 1, false}, {false, true, 1, true}, {true, false, 1, true}, {true, true, 1, true}, {true, true, 2, false}} {
		release, err := Locks{Owner: "the first"}.Hold(t.Context(), []int{0, 1}, c.first)
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		holder := ""
		second, err := Locks{Waiting: func(_ int, who string) { holder = who; cancel() }}.Hold(ctx, []int{c.cpu}, c.second)
		if errors.Is(err, context.Canceled) != c.waits || strings.Contains(holder, "the first") != c.waits {
			t.Errorf("%+v: got %v, waiting for %q", c, err, holder)
		}
		cancel()
		if second != nil {
			second()
		}
		release()
	}
}

func TestDoctorSeesTheContainersMemory(t *testing.T) {
	const gib = 1 << 30
	for name, c := range map[string]struct {
		root    fstest.MapFS
		state   string
		advises bool
	}{
		"memory.high under memory.max": {files("proc/self/cgroup", "0::/a", "sys/fs/cgroup/a/memory.max", "8589934592", "sys/fs/cgroup/a/memory.high", "4294967296",
			"sys/fs/cgroup/a/memory.current", "4294967296", "sys/fs/cgroup/a/memory.stat", "anon 1\ninactive_file 2147483648"), "2 GiB available of 4 GiB, the limit", false},
		"a full parent": {files("proc/self/cgroup", "0::/a/b", "sys/fs/cgroup/a/b/memory.max", "4294967296",
			"sys/fs/cgroup/a/memory.max", "8589934592", "sys/fs/cgroup/a/memory.current", "8053063680"), "512 MiB available of 4 GiB, the limit", true},
		"version 1": {files("proc/self/cgroup", "4:memory:/", "sys/fs/cgroup/memory/memory.limit_in_bytes", "4294967296",
			"sys/fs/cgroup/memory/memory.usage_in_bytes", "2147483648", "sys/fs/cgroup/memory/memory.stat", "total_active_file 1073741824"), "3 GiB available of 4 GiB, the limit", false},
		"no limit": {files("proc/self/cgroup", "0::/", "sys/fs/cgroup/memory.high", "max"), "60 GiB available of 64 GiB", false},
	} {
		if f := memoryWithin(readCgroup(c.root), 64*gib, 60*gib); !strings.HasPrefix(f.State, c.state) || (f.Fix != "") != c.advises {
			t.Errorf("%s: got %+v", name, f)
		}
	}
}
