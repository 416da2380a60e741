package host

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v3/mem"

	"github.com/gcbench/gcbench/internal/base/units"
)

// Finding is the result of one check of the host.
type Finding struct {
	Topic string
	// State is what was found.
	State string
	// Fix is empty if nothing here disturbs a measurement.
	Fix string
	// Changes are the kernel settings that would mend it, where there are any.
	Changes []Change
}

// Change is a value to write to a kernel file. It lasts until the next boot.
type Change struct{ Path, Value string }

// Examine checks what will disturb a measurement. It watches the CPUs for a second.
func (m Machine) Examine(ctx context.Context) ([]Finding, error) {
	if !CanPin {
		return []Finding{{
			Topic: "pinning", State: m.OS + " cannot hold a process to chosen CPUs, and reports no steal or throttling",
			Fix: "measure on Linux; here, cpus sets only GOMAXPROCS",
		}, memoryFinding()}, nil
	}
	meter := StartNoiseMeter(m.Allowed)
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(time.Second):
	}
	findings := append(loadFindings(meter), m.settingFindings(os.DirFS("/"))...)
	return append(findings, memoryFinding(), environmentFinding()), nil
}

func loadFindings(meter *NoiseMeter) []Finding {
	noise := meter.since(0)
	finding := func(topic string, seconds *float64, fix string) Finding {
		if seconds == nil {
			return Finding{Topic: topic, State: "unavailable"}
		}
		if share := meter.share(seconds); share > 0 {
			return Finding{Topic: topic, State: units.Percent(share) + " of the CPUs over one second", Fix: fix}
		}
		return Finding{Topic: topic, State: "under " + units.Percent(noisyShare) + " of the CPUs over one second"}
	}
	return []Finding{
		finding("other processes", noise.OthersCPUSeconds, "stop them, or set pin to CPUs that they do not use"),
		finding("steal", noise.StealSeconds, "use a dedicated host, or rely on the CPU figures and not on wall time"),
	}
}

// settingFindings checks the kernel's settings, as files under root.
func (m Machine) settingFindings(root fs.FS) []Finding {
	const cpuDir = "sys/devices/system/cpu/"
	var governors []string
	for _, cpu := range m.Allowed {
		governors = append(governors, fmt.Sprintf("%scpu%d/cpufreq/scaling_governor", cpuDir, cpu))
	}
	turbo := setting(root, "turbo boost", "1", "turn it off: the clock then no longer depends on how many cores are busy", cpuDir+"intel_pstate/no_turbo")
	if turbo.State == notExposed {
		turbo = setting(root, turbo.Topic, "0", "turn it off: the clock then no longer depends on how many cores are busy", cpuDir+"cpufreq/boost")
	}
	findings := []Finding{
		m.cpuFinding(),
		m.topologyFinding(),
		m.quotaFinding(),
		setting(root, "frequency governor", "performance", "set it to performance: a core that slows down while idle makes the same work cost more", governors...),
		turbo,
		setting(root, "NUMA balancing", "0", "turn it off: it moves the heap's pages in mid-run", "proc/sys/kernel/numa_balancing"),
		hugePagesFinding(root),
	}
	if m.Virtual {
		findings = append(findings, Finding{
			Topic: "virtual machine", State: "other guests may share its cores and caches",
			Fix: "compare cells within one run, lead with CPU time, and add forks",
		})
	}
	return findings
}

const notExposed = "not exposed on this machine"

// setting checks that kernel files hold the wanted value.
func setting(root fs.FS, topic, wanted, fix string, paths ...string) Finding {
	f := Finding{Topic: topic, State: notExposed}
	for _, path := range paths {
		switch value := readText(root, path); {
		case value != "" && value != wanted:
			f.State, f.Fix = fmt.Sprintf("/%s is %s", path, value), fix
			f.Changes = append(f.Changes, Change{"/" + path, wanted})
		case value == wanted && f.Fix == "":
			f.State = fmt.Sprintf("/%s is %s", path, value)
		}
	}
	return f
}

func hugePagesFinding(root fs.FS) Finding {
	const path = "sys/kernel/mm/transparent_hugepage/enabled"
	f := Finding{Topic: "transparent huge pages", State: notExposed}
	if _, rest, found := strings.Cut(readText(root, path), "["); found {
		f.State, _, _ = strings.Cut(rest, "]")
	}
	if f.State == "always" {
		f.Fix = "set it to madvise, unless production runs this way: page merging varies RSS and CPU between forks"
		f.Changes = []Change{{"/" + path, "madvise"}}
	}
	return f
}

func (m Machine) cpuFinding() Finding {
	cores := map[int]bool{}
	for _, cpu := range m.Allowed {
		cores[m.places[cpu].core] = true
	}
	f := Finding{Topic: "CPUs", State: fmt.Sprintf("%s allowed, on %s", m.AllowedCPUs, units.Count(len(cores), "physical core"))}
	if len(cores) < len(m.Allowed) {
		f.Fix = fmt.Sprintf("keep cpus at %d or fewer: two threads on one core slow each other, which shows as CPU time", len(cores))
	}
	return f
}

func (m Machine) topologyFinding() Finding {
	count, difference := m.alikeCores()
	if difference == "" {
		return Finding{Topic: "topology", State: "one socket, NUMA node and kind of core"}
	}
	return Finding{
		Topic: "topology", State: fmt.Sprintf("beyond the first %s, some %s", units.Count(count, "CPU"), difference),
		Fix: fmt.Sprintf("keep cpus at %d or fewer, unless production runs this way: the same work costs more on the others", count),
	}
}

func (m Machine) quotaFinding() Finding {
	if m.QuotaCPUs == 0 {
		return Finding{Topic: "CPU quota", State: "none"}
	}
	f := Finding{Topic: "CPU quota", State: fmt.Sprintf("%.3g CPUs", m.QuotaCPUs)}
	if m.QuotaCPUs < float64(len(m.Allowed)) {
		f.Fix = fmt.Sprintf("keep cpus at %d or fewer, or raise the quota: throttling passes for GC pauses", max(1, int(m.QuotaCPUs)))
	}
	return f
}

func memoryFinding() Finding {
	memory, err := mem.VirtualMemory()
	if err != nil {
		return Finding{Topic: "memory", State: "unavailable"}
	}
	return memoryWithin(readCgroup(os.DirFS("/")), int64(memory.Total), int64(memory.Available))
}

// memoryWithin judges the host's memory, or the container's where that is less.
func memoryWithin(group cgroup, totalBytes, availableBytes int64) Finding {
	whose := ""
	fix := "free some: a heap that is swapped out measures the disk"
	if limitBytes, roomBytes := group.memory(); limitBytes > 0 && limitBytes < totalBytes {
		totalBytes = limitBytes
		whose = ", the limit of this container or control group"
		if roomBytes < availableBytes {
			availableBytes = roomBytes
			fix = "free some, or raise the limit: a fork that reaches it is stalled or killed"
		}
	}
	f := Finding{Topic: "memory", State: fmt.Sprintf("%s available of %s%s", units.Bytes(availableBytes), units.Bytes(totalBytes), whose)}
	if availableBytes < totalBytes/4 {
		f.Fix = fix
	}
	return f
}

func environmentFinding() Finding {
	set := slices.DeleteFunc([]string{"GOGC", "GOMEMLIMIT", "GOMAXPROCS", "GODEBUG", "JAVA_TOOL_OPTIONS"}, func(name string) bool { return os.Getenv(name) == "" })
	if len(set) == 0 {
		return Finding{Topic: "environment", State: "no runtime settings"}
	}
	return Finding{Topic: "environment", State: strings.Join(set, ", ") + " set in this shell, which no fork will see"}
}
