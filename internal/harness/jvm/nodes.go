package jvm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/program"
)

// nodeType numbers a node's layout as Nodes.allocate does.
func nodeType(l program.Layout) int {
	return slices.Index(program.NodeRefs, l.Refs)*len(program.NodeBytes) + slices.Index(program.NodeBytes, l.Bytes)
}

// nodesSource writes Nodes.java, with a class for each node in the program's table.
// It switches in two steps, since HotSpot inlines no method as long as one switch would be.
func nodesSource() []byte {
	var classes, methods, dispatch strings.Builder
	for i, refs := range program.NodeRefs {
		bare := fmt.Sprint("Node.Of", refs)
		if refs == 1 {
			bare = "Node"
		}
		bareBytes := program.JVMCompressed.Size(program.Layout{Kind: program.Node, Refs: refs})
		fmt.Fprintf(&dispatch, "        if (type < %d) return of%d(type);\n", (i+1)*len(program.NodeBytes), refs)
		fmt.Fprintf(&methods, "    private static Node of%d(int type) {\n        switch (type) {\n", refs)
		for _, bytes := range program.NodeBytes {
			if bytes <= bareBytes {
				continue
			}
			name := fmt.Sprintf("Of%dIn%d", refs, bytes)
			fmt.Fprintf(&classes, "    static final class %s extends %s {", name, bare)
			for word := range (bytes - bareBytes) / 8 {
				fmt.Fprintf(&classes, " long p%d;", word)
			}
			classes.WriteString(" }\n")
			fmt.Fprintf(&methods, "            case %d: return new %s();\n", nodeType(program.Layout{Refs: refs, Bytes: bytes}), name)
		}
		fmt.Fprintf(&methods, "            default: return new %s();\n        }\n    }\n", bare)
	}
	return fmt.Appendf(nil, `package gcbench;

final class Nodes {
    static Node allocate(int type) {
%s        throw new IllegalArgumentException();
    }
%s%s}
`, &dispatch, &methods, &classes)
}
