package host

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheChoiceOfCPUsKnowsSocketsNodesAndEfficiencyCores(t *testing.T) {
	// each gives a file of every CPU its value.
	each := func(file, values string) (pairs []string) {
		for cpu, value := range strings.Fields(values) {
			pairs = append(pairs, fmt.Sprintf("sys/devices/system/cpu/cpu%d/%s", cpu, file), value)
		}
		return pairs
	}
	const socket, siblings, node = "topology/physical_package_id", "topology/thread_siblings_list", "sys/devices/system/node/node"
	for name, c := range map[string]struct {
		files         []string
		allowed       string
		count         int
		want, finding string
	}{
		"sockets numbered in turn":   {each(socket, "0 1 0 1 0 1 0 1"), "0-7", 4, "1,3,5,7", "first 4 CPUs, some lie in another socket"},
		"the socket that holds them": {each(socket, "0 0 0 0 1 1 1 1"), "0-5", 3, "1-3", "first 4 CPUs, some lie in another socket"},
		"nodes in one socket":        {[]string{node + "0/cpulist", "0-1,4-5", node + "1/cpulist", "2-3,6-7"}, "0-7", 3, "3,6-7", "first 4 CPUs, some lie in another NUMA node"},
		"Intel's hybrid": {
			append(each(siblings, "0-1 0-1 2-3 2-3 4 5 6 7"), "sys/devices/cpu_atom/cpus", "4-7"), "0-7", 2, "0,2", "first 2 CPUs, some are slower",
		},
		"three kinds of Arm core": {each("cpu_capacity", "1024 1024 700 700 300 300"), "0-5", 3, "0-1,3", "first 2 CPUs, some are slower"},
		"favoured cores":          {each("cpu_capacity", "1024 1024 1000 1000"), "0-3", 2, "2-3", "one socket"},
		"nothing stated":          {nil, "0-3", 2, "2-3", "one socket"},
	} {
		allowed, err := ParseCPUs(c.allowed)
		if err != nil {
			t.Fatal(err)
		}
		m := Machine{Allowed: allowed, places: readTopology(files(c.files...), allowed)}
		if got := FormatCPUs(m.Choose(c.count, allowed)); got != c.want {
			t.Errorf("%s: chose %s, want %s", name, got, c.want)
		}
		if got := m.topologyFinding().State; !strings.Contains(got, c.finding) {
			t.Errorf("%s: doctor says %q", name, got)
		}
	}
}
