// Package host finds out what this machine is and what else it is doing, and
// hands out its CPUs. It knows nothing of sweeps or of any collector.
package host

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v3/cpu"
	gohost "github.com/shirou/gopsutil/v3/host"
	"github.com/shirou/gopsutil/v3/mem"

	"github.com/gcbench/gcbench/internal/record"
)

// Machine is the host as gcbench found it at start-up.
type Machine struct {
	record.Host
	// Allowed lists the CPUs that gcbench may use.
	Allowed []int
	places  map[int]place
}

// Probe looks at this machine. What it cannot find out stays empty.
func Probe() Machine {
	root := os.DirFS("/")
	m := Machine{Allowed: allowedCPUs()}
	m.OS, m.Arch, m.AllowedCPUs = runtime.GOOS, runtime.GOARCH, FormatCPUs(m.Allowed)
	m.places = readTopology(root, m.Allowed)
	m.Name, _ = os.Hostname()
	m.Kernel, _ = gohost.KernelVersion()
	m.CPUs, _ = cpu.Counts(true)
	if infos, err := cpu.Info(); err == nil && len(infos) > 0 {
		m.CPUModel = strings.TrimSpace(infos[0].ModelName)
		m.Virtual = slices.Contains(infos[0].Flags, "hypervisor")
	}
	if memory, err := mem.VirtualMemory(); err == nil {
		m.MemoryBytes = int64(memory.Total)
	}
	group := readCgroup(root)
	m.QuotaCPUs = group.quotaCPUs()
	if limit, _ := group.memory(); limit > 0 && (m.MemoryBytes == 0 || limit < m.MemoryBytes) {
		m.MemoryBytes = limit
	}
	return m
}

func firstCPUs() []int {
	cpus := make([]int, runtime.NumCPU())
	for i := range cpus {
		cpus[i] = i
	}
	return cpus
}
