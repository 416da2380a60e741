package yamldoc

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
)

// Limits on one file. They are far above any real sweep, and stop an alias
// bomb or a wrong file before it costs time or memory.
const (
	maxFileBytes = 256 * units.KiB
	maxNodes     = 20_000
	maxDepth     = 32
)

// load reads and parses a file.
func load(path string) (*Node, error) {
	text, err := textfile.Read(path, maxFileBytes)
	if err != nil {
		return nil, fault.Input(err)
	}
	return Parse(path, text)
}

// typography undoes what word processors and web pages do to pasted YAML.
var typography = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u200b", "", "\ufeff", "", "\x1a", "")

// withoutVersion makes a comment of a %YAML line. The library refuses that of 1.2, though it reads what sweeps use of it.
func withoutVersion(text string) string {
	return regexp.MustCompile(`(?m)^(\x{feff}?)%YAML[ \t]+1\.[12]\b`).ReplaceAllString(text, "$1#")
}

// Parse reads one YAML document. file names it in messages.
func Parse(file, text string) (*Node, error) {
	text = withoutVersion(text)
	untouched := yaml.NewDecoder(strings.NewReader(text))
	text = typography.Replace(text)
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var root *Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, syntaxError(file, text, err)
		}
		e := expander{file: file, quoted: map[*yaml.Node]string{}}
		// Where the layout itself needs the mending, the file was pasted, and what it quotes is mended too.
		var asWritten yaml.Node
		if untouched.Decode(&asWritten) == nil {
			e.noteQuoted(&document, &asWritten)
		}
		node, err := e.expand(document.Content[0], "", 0)
		switch {
		case err != nil:
			return nil, fault.Input(err)
		case node.Kind == Null:
		case root != nil:
			return nil, fault.Inputf("%s: a second YAML document starts here; keep one in a file", node.Pos)
		default:
			root = node
		}
	}
	if root == nil {
		return nil, fault.Inputf("%s: the file is empty; a sweep needs at least a line such as \"workloads: xalan\"", file)
	}
	return root, nil
}

func syntaxError(file, text string, err error) error {
	pos, cause := Pos{File: file}, strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, found := strings.CutPrefix(cause, "line "); found {
		number, rest, _ := strings.Cut(rest, ": ")
		pos.Line, _ = strconv.Atoi(number)
		cause = rest
	}
	fix := "check the indentation, colons, brackets and quotes on this line and the next"
	for i, line := range strings.Split(text, "\n") {
		if strings.HasPrefix(line, "```") {
			pos.Line = i + 1
			fix = "remove the lines of Markdown's code fence"
			break
		}
		if strings.HasPrefix(strings.TrimLeft(line, " "), "\t") && i+2 >= pos.Line {
			pos.Line, fix = i+1, "indent with spaces, not tabs"
			break
		}
	}
	return fault.Inputf("%s: not valid YAML: %s; %s", pos, cause, fix)
}

type expander struct {
	file  string
	nodes int
	// quoted holds the scalars whose quotes kept characters that typography changes.
	quoted map[*yaml.Node]string
}

func (e *expander) noteQuoted(mended, asWritten *yaml.Node) {
	const quoting = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle | yaml.LiteralStyle | yaml.FoldedStyle
	if asWritten.Style&quoting != 0 && asWritten.Value != mended.Value && typography.Replace(asWritten.Value) == typography.Replace(mended.Value) {
		e.quoted[mended] = asWritten.Value
	}
	if len(mended.Content) == len(asWritten.Content) {
		for i, child := range mended.Content {
			e.noteQuoted(child, asWritten.Content[i])
		}
	}
}

func (e *expander) expand(source *yaml.Node, name string, depth int) (*Node, error) {
	node := &Node{Pos: Pos{e.file, source.Line}, Name: name}
	e.nodes++
	if e.nodes > maxNodes || depth > maxDepth {
		return nil, fmt.Errorf("%s: with its aliases expanded, the file is over the limit of %d values or %d levels; remove the nested aliases",
			node.Pos, maxNodes, maxDepth)
	}
	switch source.Kind {
	case yaml.AliasNode:
		return e.expand(source.Alias, name, depth+1)
	case yaml.MappingNode:
		node.Kind = Map
		return node, e.expandMap(node, source, depth)
	case yaml.SequenceNode:
		node.Kind = List
		for _, child := range source.Content {
			item, err := e.expand(child, name, depth+1)
			if err != nil {
				return nil, err
			}
			node.Items = append(node.Items, item)
		}
		return node, splitDecimal(node, source)
	default:
		if source.ShortTag() != "!!null" {
			node.Kind, node.Text = Scalar, strings.TrimSpace(source.Value)
		}
		if exact := cmp.Or(e.quoted[source], source.Value); node.Kind == Scalar && source.Style != 0 && exact != node.Text {
			node.quoted = exact
		}
		return node, nil
	}
}

// variablesKey holds the names of environment variables, where http_proxy is not HTTP_PROXY.
const variablesKey = "env"

func (e *expander) expandMap(node *Node, source *yaml.Node, depth int) error {
	var merged []*Node
	lines := map[string]int{}
	fold := Fold
	if Fold(node.Name) == variablesKey {
		fold = strings.TrimSpace
	}
	for i := 0; i+1 < len(source.Content); i += 2 {
		key, err := e.expand(source.Content[i], node.Name, depth+1)
		if err != nil {
			return err
		}
		name := key.Text
		if source.Content[i].ShortTag() == "!!merge" {
			name = node.Name
		}
		value, err := e.expand(source.Content[i+1], name, depth+1)
		if err != nil {
			return err
		}
		switch first, repeated := lines[fold(key.Text)]; {
		case source.Content[i].ShortTag() == "!!merge" && value.Kind == List:
			merged = append(merged, value.Items...)
		case source.Content[i].ShortTag() == "!!merge":
			merged = append(merged, value)
		case value.Kind == Null && i > 0 && joinedByComma(source.Content[i-1], source.Content[i]):
			return commaError(key.Pos, source.Content[i-1], source.Content[i])
		case repeated:
			return fmt.Errorf("%s: %q is given twice, first on line %d; keep one", key.Pos, key.Text, first)
		default:
			lines[fold(key.Text)] = key.Line
			node.Keys, node.Items = append(node.Keys, key), append(node.Items, value)
		}
	}
	for _, base := range merged {
		if base.Kind != Map {
			return fmt.Errorf("%s: << merges keys and values, and this is not a map", base.Pos)
		}
		for i, key := range base.Keys {
			if _, set := lines[fold(key.Text)]; !set {
				lines[fold(key.Text)] = key.Line
				node.Keys, node.Items = append(node.Keys, key), append(node.Items, base.Items[i])
			}
		}
	}
	return nil
}

// splitDecimal refuses [0,5, 2], which YAML reads as three numbers. A list
// with no space after any comma, such as [1,2,4], means what it says.
func splitDecimal(node *Node, list *yaml.Node) error {
	suspect, spaced := 0, false
	for i := 1; i < len(list.Content); i++ {
		before, after := list.Content[i-1], list.Content[i]
		if suspect == 0 && joinedByComma(before, after) {
			suspect = i
		}
		if touching(before, after) && units.Grouped(before.Value+","+after.Value, ",") && (len(list.Content) == 2 || after.Value[0] == '0') {
			return commaError(node.Items[i].Pos, before, after)
		}
		spaced = spaced || !touching(before, after)
	}
	if suspect > 0 && (spaced || len(list.Content) == 2 && list.Content[0].Value == "0") {
		return commaError(node.Items[suspect].Pos, list.Content[suspect-1], list.Content[suspect])
	}
	return nil
}

func touching(before, after *yaml.Node) bool {
	return before.Line == after.Line && before.Column+len(before.Value)+1 == after.Column
}

func joinedByComma(before, after *yaml.Node) bool {
	return touching(before, after) && before.ShortTag() == "!!int" &&
		after.Value != "" && after.Value[0] >= '0' && after.Value[0] <= '9'
}

func commaError(pos Pos, before, after *yaml.Node) error {
	one := before.Value + "." + after.Value
	if units.Grouped(before.Value+","+after.Value, ",") {
		one = before.Value + after.Value
	}
	return fmt.Errorf("%[1]s: %[2]s,%[3]s is ambiguous, since inside brackets a comma separates values; write %[4]s for one value or \"%[2]s, %[3]s\" for two",
		pos, before.Value, after.Value, one)
}
