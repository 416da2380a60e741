package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/record"
)

const maxAxes = 8

// Axis is an item of a sweep's vary: a workload's key or a collector's option, and its values as a file would hold them.
type Axis struct {
	Key    string
	Values []string

	// at is the key, and values has a node for each value.
	at     *yamldoc.Node
	values []*yamldoc.Node
}

func varyType() schema.Type[[]Axis] {
	json := schema.Table(nil, &schema.JSON{Not: schema.Null(), MinItems: 1, MaxItems: maxListItems})
	json.MaxProperties = maxAxes
	return schema.Type[[]Axis]{JSON: json, Decode: decodeAxes, Encode: encodeAxes}
}

func decodeAxes(d *yamldoc.Decoder, n *yamldoc.Node) (axes []Axis) {
	if n.Kind != yamldoc.Map || len(n.Keys) > maxAxes {
		d.Failf(n, "expected up to %d lines such as \"pools.sessions.size: [32MiB, 256MiB]\"", maxAxes)
		return nil
	}
	for i, key := range n.Keys {
		a := Axis{Key: key.Text, at: key, values: d.List(n.Items[i], maxListItems)}
		for _, value := range a.values {
			text := valueText(a.Key, value)
			if slices.ContainsFunc(a.Values, func(other string) bool {
				return other == text || !record.IsVariable(a.Key) && strings.EqualFold(other, text)
			}) {
				d.Failf(value, "%s comes twice; remove one", text)
			}
			a.Values = append(a.Values, text)
		}
		axes = append(axes, a)
	}
	return axes
}

func encodeAxes(axes []Axis) *yamldoc.Node {
	n := &yamldoc.Node{Kind: yamldoc.Map}
	for _, a := range axes {
		list := &yamldoc.Node{Kind: yamldoc.List, Name: a.Key}
		for _, text := range a.Values {
			list.Items = append(list.Items, valueNode(a.Key, text, a.values...))
		}
		n.Keys = append(n.Keys, yamldoc.Word("vary", a.written()))
		n.Items = append(n.Items, list)
	}
	return n
}

// written is the key in the letter case that the user gave it.
func (a Axis) written() string {
	if a.at != nil && strings.EqualFold(a.at.Text, a.Key) {
		return a.at.Text
	}
	return a.Key
}

// valueText is a value of that key as text. Only the program knows what a variable's means, so that stays as it is.
func valueText(key string, n *yamldoc.Node) string {
	if record.IsVariable(key) && n.Kind == yamldoc.Scalar {
		return n.Verbatim().Text
	}
	return label(n)
}

// valueNode returns the node that a label was made from, since that may be a list or a map, or else the text as it is.
func valueNode(key, text string, read ...*yamldoc.Node) *yamldoc.Node {
	if i := slices.IndexFunc(read, func(n *yamldoc.Node) bool { return n != nil && valueText(key, n) == text }); i >= 0 {
		return read[i]
	}
	return yamldoc.Word(key, text)
}

// label writes a value on one line, for a column.
func label(n *yamldoc.Node) string {
	var items []string
	for i, item := range n.Items {
		items = append(items, label(item))
		if n.Kind == yamldoc.Map {
			items[i] = label(n.Keys[i]) + ": " + items[i]
		}
	}
	switch n.Kind {
	case yamldoc.Map:
		return "{" + strings.Join(items, ", ") + "}"
	case yamldoc.List:
		return "[" + strings.Join(items, ", ") + "]"
	}
	return units.Tidy(n.Text)
}

// labels returns those of a map's values, or nil if it has none.
func labels(n *yamldoc.Node) map[string]string {
	if len(n.Keys) == 0 {
		return nil
	}
	all := map[string]string{}
	for i, key := range n.Keys {
		all[key.Text] = label(n.Items[i])
	}
	return all
}

// checkAxes refuses a key that nothing has, and spells the others as their columns will.
func (s *Draft) checkAxes() {
	var valid []string
	for _, src := range s.sources {
		valid = append(valid, paths(workloadKeys(src.root))...)
	}
	for _, v := range s.variants() {
		valid = append(valid, paths(s.optionKeys(v))...)
	}
	for i, a := range s.sweep.Vary {
		at := slices.Index(valid, a.written())
		if at < 0 {
			at = slices.IndexFunc(valid, func(path string) bool { return yamldoc.Fold(path) == yamldoc.Fold(a.Key) })
		}
		if at < 0 {
			fix := "remove it, or add it to a workload"
			if nearest, found := suggest.Nearest(a.Key, valid); found {
				fix = fmt.Sprintf("did you mean %q?", nearest)
			}
			s.failf(a.at, "no workload or collector of this sweep has the key %q and leaves it free to vary; %s", a.Key, fix)
			continue
		}
		s.sweep.Vary[i].Key = strings.ToLower(valid[at])
	}
}

// optionKeys leaves out what a variant sets itself, which is part of its name.
func (s *Draft) optionKeys(v Variant) (keys []varyKey) {
	for _, option := range s.kindOf(v).Options() {
		if v.options.Get(option.Name) == nil {
			keys = append(keys, varyKey{option.Name, []step{{key: option.Name}}})
		}
	}
	return keys
}

// choice is a workload or a collector's options, with a value for each axis that applies to it.
type choice struct {
	root     *yamldoc.Node
	settings []record.Setting
}

// keyOf finds the key that an axis varies. Letter case counts only where it tells two variables apart.
func (s *Draft) keyOf(a Axis, keys []varyKey) (key varyKey, found bool) {
	alike := lists.Filter(keys, func(k varyKey) bool { return strings.EqualFold(k.path, a.Key) })
	if i := slices.Index(paths(alike), a.written()); i >= 0 {
		return alike[i], true
	}
	if len(alike) == 0 {
		return varyKey{}, false
	}
	if len(alike) > 1 && record.IsVariable(a.Key) {
		s.failf(a.at, "%s could be %s; write it as one of those", a.written(), strings.Join(paths(alike), " or "))
	}
	return alike[0], true
}

// choices returns every combination of the axes that are among those keys of root.
func (s *Draft) choices(root *yamldoc.Node, keys []varyKey) []choice {
	all := []choice{{root: root}}
	var varied []varyKey
	for _, a := range s.sweep.Vary {
		key, found := s.keyOf(a, keys)
		if !found {
			continue
		}
		if same := slices.IndexFunc(varied, func(k varyKey) bool { return slices.Equal(k.steps, key.steps) }); same >= 0 {
			s.failf(s.root.Get("vary"), "%s and %s are one key; keep one", varied[same].path, key.path)
		}
		varied = append(varied, key)
		if len(all)*len(a.values) > maxCells {
			s.tooManyCells()
			return nil
		}
		var next []choice
		for _, c := range all {
			for j, value := range a.values {
				next = append(next, choice{set(c.root, key.steps, value), append(slices.Clip(c.settings), record.NewSetting(a.Key, a.Values[j]))})
			}
		}
		all = next
	}
	return all
}
