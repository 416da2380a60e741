package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/plan/own"
	"github.com/gcbench/gcbench/workloads"
)

// varyKey is a setting of one workload or collector that a sweep can vary.
type varyKey struct {
	// path is its dotted name, such as pools.sessions.size.
	path  string
	steps []step
}

// A step is a map's key, or the index of a list's item.
type step struct {
	key   string
	index int
}

// workloadKeys lists what can be varied in a workload file of any kind.
func workloadKeys(root *yamldoc.Node) (keys []varyKey) {
	if !own.LooksLike(root) {
		return varyKey{}.within(root, schema.Of[workloads.Workload]().Keys)
	}
	if env := root.Get("env"); env != nil {
		for _, name := range env.Keys {
			keys = append(keys, varyKey{"env." + name.Text, []step{{key: "env"}, {key: name.Text}}})
		}
	}
	return keys
}

func (k varyKey) then(label string, steps ...step) varyKey {
	return varyKey{strings.TrimPrefix(k.path+"."+label, "."), append(slices.Clip(k.steps), steps...)}
}

// within lists the single values of the map n, which is at k, and may be nil.
func (k varyKey) within(n *yamldoc.Node, declared []schema.Key) (keys []varyKey) {
	for _, key := range declared {
		below, value := k.then(key.Name, step{key: key.Name}), n.Get(key.Name)
		switch {
		case key.Name == "name" || key.Name == "description":
		case key.Keys == nil:
			keys = append(keys, below)
		case value == nil && (key.IsList || key.Name == "loop"):
		case !key.IsList:
			keys = append(keys, below.within(value, key.Keys)...)
		case value.Kind != yamldoc.List:
			keys = append(keys, below.item(0, value, key.Keys)...)
		default:
			for i, item := range value.Items {
				keys = append(keys, below.item(i, item, key.Keys, step{index: i})...)
			}
		}
	}
	return keys
}

// item lists the keys of a list's item, which goes by its name if it has one, and by its index from 0.
func (k varyKey) item(i int, n *yamldoc.Node, declared []schema.Key, steps ...step) (keys []varyKey) {
	if name := n.Get("name"); name != nil {
		keys = k.then(name.Text, steps...).within(n, declared)
	}
	return append(keys, k.then(strconv.Itoa(i), steps...).within(n, declared)...)
}

// set returns a copy of n in which the steps lead to that value.
func set(n *yamldoc.Node, steps []step, value *yamldoc.Node) *yamldoc.Node {
	if len(steps) == 0 {
		return value
	}
	if n == nil {
		n = &yamldoc.Node{Pos: value.Pos, Name: value.Name}
	}
	next := steps[0]
	if next.key == "" {
		return n.WithItem(next.index, set(n.Items[next.index], steps[1:], value))
	}
	return n.With(next.key, set(n.Get(next.key), steps[1:], value))
}

func paths(keys []varyKey) (all []string) {
	for _, key := range keys {
		all = append(all, key.path)
	}
	return all
}
