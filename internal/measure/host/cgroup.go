package host

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// cgroup reads the limits of this process's control groups, of version 1 or 2.
type cgroup struct {
	root fs.FS
	// dirs maps a controller, or "" for version 2, to its folders from the innermost out.
	dirs map[string][]string
}

func readCgroup(root fs.FS) cgroup {
	group := cgroup{root, map[string][]string{}}
	for line := range strings.Lines(readText(root, "proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) != 3 {
			continue
		}
		for controller := range strings.SplitSeq(fields[1], ",") {
			// A container sees its own group at the top, so every level is tried.
			for dir := path.Clean("/" + fields[2]); ; dir = path.Dir(dir) {
				group.dirs[controller] = append(group.dirs[controller], path.Join("sys/fs/cgroup", fields[1], dir))
				if dir == "/" {
					break
				}
			}
		}
	}
	return group
}

// numbers returns those at the start of a file. "max" and −1 mean no limit, and give none.
func (g cgroup) numbers(dir, file string) []float64 {
	var numbers []float64
	for field := range strings.FieldsSeq(readText(g.root, path.Join(dir, file))) {
		n, err := strconv.ParseFloat(field, 64)
		if err != nil || n <= 0 {
			break
		}
		numbers = append(numbers, n)
	}
	return numbers
}

// tightest returns the least limit, or 0 if there is none.
func tightest(limits []float64) float64 {
	if len(limits) == 0 {
		return 0
	}
	return slices.Min(limits)
}

func (g cgroup) quotaCPUs() float64 {
	var quotas []float64
	for _, dir := range slices.Concat(g.dirs[""], g.dirs["cpu"]) {
		n := slices.Concat(g.numbers(dir, "cpu.max"), g.numbers(dir, "cpu.cfs_quota_us"), g.numbers(dir, "cpu.cfs_period_us"))
		if len(n) == 2 {
			quotas = append(quotas, n[0]/n[1])
		}
	}
	return tightest(quotas)
}

// memory returns the tightest limit, and the least room that is left under any. The limit is 0 if there is none.
func (g cgroup) memory() (limitBytes, availableBytes int64) {
	// Version 1 writes "no limit" as nearly 2⁶³.
	const unlimited = 1 << 60
	var limits, rooms []float64
	for _, dir := range slices.Concat(g.dirs[""], g.dirs["memory"]) {
		// Above memory.high nothing is killed, but the kernel stalls the group and takes its pages.
		limit := tightest(slices.Concat(g.numbers(dir, "memory.max"), g.numbers(dir, "memory.high"), g.numbers(dir, "memory.limit_in_bytes")))
		if limit > 0 && limit < unlimited {
			limits = append(limits, limit)
			rooms = append(rooms, max(0, limit-g.usedBytes(dir)))
		}
	}
	return int64(tightest(limits)), int64(tightest(rooms))
}

// usedBytes is a group's memory without its cached files, which the kernel drops to make room.
func (g cgroup) usedBytes(dir string) float64 {
	stat := g.statistics(dir, "memory.stat")
	if used := g.numbers(dir, "memory.usage_in_bytes"); len(used) > 0 {
		return max(0, used[0]-stat["total_active_file"]-stat["total_inactive_file"])
	}
	return max(0, tightest(g.numbers(dir, "memory.current"))-stat["active_file"]-stat["inactive_file"])
}

// statistics reads a file with a name and a number on each line.
func (g cgroup) statistics(dir, file string) map[string]float64 {
	values := map[string]float64{}
	for line := range strings.Lines(readText(g.root, path.Join(dir, file))) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if n, err := strconv.ParseFloat(value, 64); err == nil {
			values[key] = n
		}
	}
	return values
}

// throttledSeconds returns how long a quota has held the groups back, and whether that is known.
func (g cgroup) throttledSeconds() (total float64, known bool) {
	secondsPer := map[string]float64{"throttled_usec": 1e-6, "throttled_time": 1e-9}
	for _, dir := range slices.Concat(g.dirs[""], g.dirs["cpu"]) {
		for key, n := range g.statistics(dir, "cpu.stat") {
			if secondsPer[key] > 0 {
				total, known = total+n*secondsPer[key], true
			}
		}
	}
	return total, known
}
