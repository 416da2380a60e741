package jvm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/model/program"
)

// nodeType numbers a node's layout as Nodes.allocate does.
func nodeType(l program.Layout) int {
	return slices.Index(program.NodeRefs, l.Refs)*len(program.NodeBytes) + slices.Index(program.NodeBytes, l.Bytes)
}

// nodesSource writes Nodes.java, with a class for each node in the program's table.
func nodesSource() []byte {
	var classes, cases strings.Builder
	for _, refs := range program.NodeRefs {
		bare := fmt.Sprint("Node.Of", refs)
		if refs == 1 {
			bare = "Node"
		}
		bareBytes := program.JVMCompressed.Size(program.Layout{Kind: program.Node, Refs: refs})
		for _, bytes := range program.NodeBytes {
			name := bare
			if bytes > bareBytes {
				name = fmt.Sprintf("Of%dIn%d", refs, bytes)
				fmt.Fprintf(&classes, "    static final class %s extends %s {", name, bare)
				for word := range (bytes - bareBytes) / 8 {
					fmt.Fprintf(&classes, " long p%d;", word)
				}
				classes.WriteString(" }\n")
			}
			fmt.Fprintf(&cases, "            case %d: return new %s();\n", nodeType(program.Layout{Refs: refs, Bytes: bytes}), name)
		}
	}
	return fmt.Appendf(nil, `package gcbench;

final class Nodes {
    static Node allocate(int type) {
        switch (type) {
%s            default: throw new IllegalArgumentException();
        }
    }

%s}
`, &cases, &classes)
}
