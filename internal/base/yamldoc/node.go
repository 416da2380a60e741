// Package yamldoc reads YAML into a tree that remembers each value's file and
// line, and decodes it while collecting every problem. It knows no one format.
package yamldoc

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/gcbench/gcbench/internal/base/lists"
)

// Kind is what a node holds.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Pos is a place in a file. The zero Pos is no place.
type Pos struct {
	File string
	Line int
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Node is a YAML value with its aliases expanded. A nil Node is a value that
// was not given. Nodes are never changed, so trees may share them.
type Node struct {
	Pos
	Kind Kind
	// Name is the key that the value stands under, for messages.
	Name string
	// Text has no space around it, and none of a word processor's invisible characters. See [Node.Verbatim].
	Text string
	// Keys holds a map's keys, and Items its values, or a list's items.
	Keys, Items []*Node

	// quoted is what stood in quotes or in a block, where that is not Text.
	quoted string
}

// Verbatim returns a scalar whose Text is just what the user quoted, for text that goes to a program.
func (n *Node) Verbatim() *Node {
	if n == nil || n.quoted == "" {
		return n
	}
	exact := *n
	exact.Text = n.quoted
	return &exact
}

// Trimmed returns a copy of the tree in which [Node.Verbatim] changes nothing.
func (n *Node) Trimmed() *Node {
	trimmed := *n
	trimmed.quoted = ""
	trimmed.Items = lists.Map(n.Items, (*Node).Trimmed)
	return &trimmed
}

// Word makes a scalar that comes from no file, such as a command's argument.
func Word(name, text string) *Node { return &Node{Kind: Scalar, Name: name, Text: text} }

// Fold is the form in which keys and names are compared.
func Fold(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == ' ' {
			return '_'
		}
		return unicode.ToLower(r)
	}, strings.TrimSpace(key))
}

func (n *Node) index(key string) int {
	if n == nil {
		return -1
	}
	// Two variables may differ only in their letter case.
	if i := slices.IndexFunc(n.Keys, func(k *Node) bool { return k.Text == key }); i >= 0 {
		return i
	}
	key = Fold(key)
	return slices.IndexFunc(n.Keys, func(k *Node) bool { return Fold(k.Text) == key })
}

// Get returns the value under a key, or nil.
func (n *Node) Get(key string) *Node {
	if i := n.index(key); i >= 0 {
		return n.Items[i]
	}
	return nil
}

// Is reports whether n is that word, in any letter case.
func (n *Node) Is(word string) bool {
	return n != nil && n.Kind == Scalar && strings.EqualFold(n.Text, word)
}

// With returns a copy of the map n in which key holds value.
func (n *Node) With(key string, value *Node) *Node {
	if i := n.index(key); i >= 0 {
		return n.WithItem(i, value)
	}
	changed := *n
	changed.Kind = Map
	changed.Keys = append(slices.Clip(n.Keys), &Node{Pos: value.Pos, Kind: Scalar, Text: key})
	changed.Items = append(slices.Clip(n.Items), value)
	return &changed
}

// WithItem returns a copy of n in which item i is value.
func (n *Node) WithItem(i int, value *Node) *Node {
	changed := *n
	changed.Items = slices.Clone(n.Items)
	changed.Items[i] = value
	return &changed
}

// Path reads a scalar as a path, relative to the file that it stands in.
func (n *Node) Path() string {
	if filepath.IsAbs(n.Text) {
		return n.Text
	}
	return filepath.Join(filepath.Dir(n.File), n.Text)
}

// Item returns item i of a list, or the value itself if it is written bare.
func (n *Node) Item(i int) *Node {
	if n.Kind != List {
		return n
	}
	return n.Items[i]
}

// Under places a value that a program built under a key of a file, which messages
// then name and from which its paths start. What was read from a file stays as it is.
func (n *Node) Under(key, file string) *Node {
	if n.Line > 0 {
		return n
	}
	placed := &Node{Pos: Pos{File: file}, Kind: n.Kind, Name: cmp.Or(n.Name, key), Text: n.Text, Keys: n.Keys}
	for _, item := range n.Items {
		placed.Items = append(placed.Items, item.Under(key, file))
	}
	return placed
}
