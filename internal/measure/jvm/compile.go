package jvm

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
)

const mainClass = "gcbench.Driver"

//go:embed driver/*.java
var embedded embed.FS

// driver compiles the driver, or finds it in the cache, and returns its class path.
func (j *jdk) driver(ctx context.Context) (string, error) {
	cache, err := target.CacheDir("java-driver")
	if err != nil {
		return "", err
	}
	if strings.ContainsRune(cache, os.PathListSeparator) {
		return "", fault.Inputf("a JVM cannot load the driver from %s, as %q would split its class path; set XDG_CACHE_HOME to another folder", cache, os.PathListSeparator)
	}
	files := target.Source{"Nodes.java": nodesSource()}
	if err := files.Add(".", embedded, "driver/*.java"); err != nil {
		return "", err
	}
	classes := filepath.Join(cache, files.Digest(j.String()))
	if _, err := os.Stat(classes); err == nil {
		return classes, nil
	}

	return classes, files.Build(cache, func(dir string) error {
		built := filepath.Join(dir, "classes")
		// Joining strings the old way spares each fork the method handles of the new, in time and in heap.
		args := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-XDstringConcat=inline", "-proc:none", "-cp", dir, "-d", built}
		for _, name := range files.Names() {
			args = append(args, filepath.Join(dir, name))
		}
		if _, _, err := runTool(ctx, j.tool("javac"), args...); err != nil {
			return cmp.Or(ctx.Err(), fault.Inputf("%s cannot compile the driver: %w; %s", j, err, installFix))
		}
		// The rename fails if another gcbench has just done the same.
		err := os.Rename(built, classes)
		if _, statErr := os.Stat(classes); statErr == nil {
			return nil
		}
		return err
	})
}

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
