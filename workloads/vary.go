package workloads

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
)

// Key is a setting of one workload that a sweep can vary.
type Key struct {
	// Path is its dotted name, such as pools.sessions.size.
	Path string
	// A step is a map's key, or the index of a list's item.
	steps []step
}

type step struct {
	key   string
	index int
}

// Keys lists what can be varied in a workload file. An item of objects or
// pools goes by its index from 0, and by its name if it has one.
func Keys(root *yamldoc.Node) []Key {
	top := Key{}
	keys := top.leaves(workloadKeys, "name", "description", "unpolled", "objects", "pools", "loop")
	keys = append(keys, top.under("unpolled").leaves(unpolledKeys)...)
	if root.Get("loop") != nil {
		keys = append(keys, top.under("loop").leaves(loopKeys)...)
	}
	for _, item := range top.under("objects").items(root.Get("objects")) {
		keys = append(keys, item.leaves(groupKeys, "name")...)
	}
	for _, item := range top.under("pools").items(root.Get("pools")) {
		keys = append(keys, item.leaves(poolKeys, "name", "entry", "stores")...)
		keys = append(keys, item.under("entry").leaves(entryKeys)...)
		keys = append(keys, item.under("stores").leaves(storeKeys)...)
	}
	return keys
}

func (k Key) then(label string, steps ...step) Key {
	return Key{strings.TrimPrefix(k.Path+"."+label, "."), append(slices.Clip(k.steps), steps...)}
}

func (k Key) under(key string) Key { return k.then(key, step{key: key}) }

func (k Key) leaves(all []string, except ...string) []Key {
	var keys []Key
	for _, key := range all {
		if !slices.Contains(except, key) {
			keys = append(keys, k.under(key))
		}
	}
	return keys
}

func (k Key) items(list *yamldoc.Node) []Key {
	if list == nil {
		return nil
	}
	var keys []Key
	add := func(i int, item *yamldoc.Node, steps ...step) {
		if name := item.Get("name"); name != nil {
			keys = append(keys, k.then(name.Text, steps...))
		}
		keys = append(keys, k.then(fmt.Sprint(i), steps...))
	}
	if list.Kind != yamldoc.List {
		add(0, list)
		return keys
	}
	for i, item := range list.Items {
		add(i, item, step{index: i})
	}
	return keys
}

// Same reports whether two keys are names for one setting.
func (k Key) Same(other Key) bool { return slices.Equal(k.steps, other.steps) }

// Set returns a copy of the workload file in which the key has that value.
func (k Key) Set(root, value *yamldoc.Node) *yamldoc.Node { return set(root, k.steps, value) }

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
