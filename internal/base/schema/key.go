package schema

import (
	"reflect"
	"strings"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
)

// Key is a key of a map, bound to the place where its value is kept.
type Key struct {
	Name, Help string
	// Default is how its default is written, or "".
	Default string
	// Keys and IsList are those of its type.
	Keys   []Key
	IsList bool

	json *JSON
	hint string
	// example is set if the key must be given.
	example string
	read    func(d *yamldoc.Decoder, n *yamldoc.Node)
	// write returns nil to leave the key out.
	write func(source *yamldoc.Node) *yamldoc.Node
}

// Option is a key that is only ever read. set gets its value or its default, and its node or nil.
func Option[T any](name string, t Type[T], help string, set func(value T, n *yamldoc.Node)) Key {
	return Key{
		Name: name, Help: help, Default: t.defaultText, Keys: t.Keys, IsList: t.IsList, json: t.JSON, hint: t.hint,
		read: func(d *yamldoc.Decoder, n *yamldoc.Node) { set(t.Read(d, n), n) },
	}
}

// Field is a key whose value is kept in a field. A field that a program leaves at zero takes the default.
func Field[T any](name string, field *T, t Type[T], help string) Key {
	return Property(name, func() T { return *field }, func(value T) { *field = value }, t, help)
}

// Property is a Field whose value is not kept as it is written.
func Property[T any](name string, get func() T, set func(T), t Type[T], help string) Key {
	key := Option(name, t, help, func(value T, _ *yamldoc.Node) { set(value) })
	key.write = func(source *yamldoc.Node) *yamldoc.Node {
		value := get()
		switch {
		case reflect.DeepEqual(value, t.Read(new(yamldoc.Decoder), source)):
			return source
		case reflect.ValueOf(&value).Elem().IsZero():
			return nil
		}
		return t.Encode(value)
	}
	return key
}

// Need makes the key one that must be given. The example goes into the message that asks for it.
func (k Key) Need(example string) Key {
	k.example = example
	return k
}

// Names returns the keys' names.
func Names(keys []Key) []string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.Name
	}
	return names
}

// ReadKeys decodes those keys of a map, which may be nil, and leaves its others alone.
func ReadKeys(d *yamldoc.Decoder, n *yamldoc.Node, keys []Key) {
	for _, key := range keys {
		if key.example != "" {
			d.Need(n, key.Name, key.example)
		}
		key.read(d, n.Get(key.Name))
	}
}

// WriteKeys returns a map of the keys' values. source is the map that they were read from, or nil.
// A value that has not changed since keeps its node, and so its line.
func WriteKeys(keys []Key, source *yamldoc.Node) *yamldoc.Node {
	n := &yamldoc.Node{Kind: yamldoc.Map}
	if source != nil {
		n.Pos = source.Pos
	}
	for _, key := range keys {
		if value := key.write(source.Get(key.Name)); value != nil {
			n = n.With(key.Name, value.Under(key.Name, n.File))
		}
	}
	return n
}

// Describe returns the JSON Schema of a map with those keys and no others.
func Describe(keys []Key) *JSON {
	json := &JSON{Type: types{"object"}, Properties: Fields{}, AdditionalProperties: false}
	for _, key := range keys {
		described := *key.json
		described.Description = strings.TrimSuffix(key.Help, ".") + "."
		if key.Default != "" {
			described.Description += " Default: " + key.Default + "."
		}
		described.Description = strings.TrimSpace(described.Description + " " + key.hint)
		json.Properties[key.Name] = &described
		if key.example != "" {
			json.Required = append(json.Required, key.Name)
		}
	}
	return json
}

// Object is a map whose keys are bound to the fields of a T.
func Object[T any](bind func(*T) []Key) Type[T] {
	keys := bind(new(T))
	return Type[T]{
		JSON: Describe(keys), Keys: keys,
		Decode: func(d *yamldoc.Decoder, n *yamldoc.Node) (value T) {
			if d.Map(n, Names(keys)...) {
				ReadKeys(d, n, bind(&value))
			}
			return value
		},
		Encode: func(value T) *yamldoc.Node { return WriteKeys(bind(&value), nil) },
	}
}
