// Package schema declares the keys of a YAML format. From the one declaration of a key come its
// decoding, its default and limits, the same checks on a value that a Go program built, and its
// JSON Schema. It is a leaf, and knows no one format.
package schema

import (
	"reflect"
	"strings"
	"unicode"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
)

// Type is a kind of value.
type Type[T any] struct {
	JSON *JSON
	// Decode notes each problem in d, and goes on. Its node is never nil.
	Decode func(d *yamldoc.Decoder, n *yamldoc.Node) T
	// Encode returns a node that decodes to the value.
	Encode func(T) *yamldoc.Node
	// Keys are those of a map, or of the maps in a list.
	Keys   []Key
	IsList bool

	// show writes a single value for people.
	show func(T) string
	// hint is what no keyword of JSON Schema can say, such as the range of a size.
	hint        string
	fallback    T
	defaultText string
}

// Read decodes a node, or returns the default if it is nil.
func (t Type[T]) Read(d *yamldoc.Decoder, n *yamldoc.Node) T {
	if n == nil {
		return t.fallback
	}
	return t.Decode(d, n)
}

// Default returns the type of a single value that may be left out.
func (t Type[T]) Default(value T) Type[T] {
	t.fallback = value
	t.defaultText = t.show(value)
	return t
}

// Or lets a word stand for a value.
func (t Type[T]) Or(word string, value T) Type[T] {
	either := t
	either.JSON = AnyOf(Enum(word), t.JSON)
	either.Decode = func(d *yamldoc.Decoder, n *yamldoc.Node) T {
		isCount := t.JSON.Maximum != "" && t.JSON.Type[0] == "integer"
		switch {
		case n.Is(word):
		case isCount && n.Kind == yamldoc.Scalar && !strings.ContainsFunc(n.Text, unicode.IsDigit):
			d.Failf(n, "%q is neither a count nor %q", n.Text, word)
		default:
			return t.Decode(d, n)
		}
		return value
	}
	either.Encode = func(given T) *yamldoc.Node {
		if reflect.DeepEqual(given, value) {
			return yamldoc.Word("", word)
		}
		return t.Encode(given)
	}
	either.show = func(given T) string {
		if reflect.DeepEqual(given, value) {
			return word
		}
		return t.show(given)
	}
	return either
}

// Verbatim returns the type of text that goes to a program, and so keeps all that stands within its quotes.
func (t Type[T]) Verbatim() Type[T] {
	decode := t.Decode
	t.Decode = func(d *yamldoc.Decoder, n *yamldoc.Node) T { return decode(d, n.Verbatim()) }
	return t
}

// Then has check look at each value that decoded without a problem. It may complete the value.
func (t Type[T]) Then(check func(d *yamldoc.Decoder, n *yamldoc.Node, value *T)) Type[T] {
	decode := t.Decode
	t.Decode = func(d *yamldoc.Decoder, n *yamldoc.Node) T {
		before := d.Failures()
		value := decode(d, n)
		if d.Failures() == before {
			check(d, n, &value)
		}
		return value
	}
	return t
}

// Convert returns a type that is written as t is, and held as another.
func Convert[T, U any](t Type[T], to func(T) U, from func(U) T) Type[U] {
	return Type[U]{
		JSON: t.JSON, Keys: t.Keys, hint: t.hint,
		Decode: func(d *yamldoc.Decoder, n *yamldoc.Node) U { return to(t.Decode(d, n)) },
		Encode: func(value U) *yamldoc.Node { return t.Encode(from(value)) },
		show:   func(value U) string { return t.show(from(value)) },
	}
}

// Pointer is t for a key whose absence differs from its zero.
func Pointer[T any](t Type[T]) Type[*T] {
	return Convert(t, func(value T) *T { return &value }, func(p *T) T { return *p })
}

// List is a list that is not empty, or one item written bare.
func List[T any](item Type[T], maxItems int) Type[[]T] {
	return Type[[]T]{
		JSON: ListOf(item.JSON, maxItems), Keys: item.Keys, IsList: true,
		Decode: func(d *yamldoc.Decoder, n *yamldoc.Node) (values []T) {
			for _, each := range d.List(n, maxItems) {
				values = append(values, item.Decode(d, each))
			}
			return values
		},
		Encode: func(values []T) *yamldoc.Node {
			n := &yamldoc.Node{Kind: yamldoc.List}
			for _, value := range values {
				n.Items = append(n.Items, item.Encode(value))
			}
			return n
		},
	}
}

// declared holds a func() Type[T] for some types T.
var declared = map[reflect.Type]any{}

// Declare lets a public package hand the format of T to [Of] without exporting it.
func Declare[T any](format func() Type[T]) { declared[reflect.TypeFor[T]()] = format }

// Of returns the format that T's package declared.
func Of[T any]() Type[T] { return declared[reflect.TypeFor[T]()].(func() Type[T])() }
