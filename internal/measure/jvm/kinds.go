// Package jvm is the "jvm/" collectors: it runs forks on a HotSpot JVM, and
// turns their counters and their logs into records. The Java driver is in
// driver/, as source.
package jvm

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// algorithm is one of HotSpot's collectors, and what sets it apart.
type algorithm struct {
	name, summary string
	// flag selects it.
	flag string
	// lacking says which JDKs have it.
	lacking string
	// logTags are those that its events need, beyond everyone's.
	logTags string
	// splitFrom is the first release in which each of its threads works only in pauses or only outside them.
	splitFrom int
	// wideRefs marks one that cannot compress references.
	wideRefs bool
	// unloggedStalls marks one that holds allocation up and does not log it.
	unloggedStalls bool
	// explicitIsFull marks one with concurrent cycles whose System.gc is a full pause all the same.
	explicitIsFull bool
	neverFrees     bool
}

// never is a release that will not come.
const never = 1 << 30

var algorithms = []algorithm{
	{name: "serial", flag: "UseSerialGC", summary: "HotSpot's Serial: generational, on one thread, in pauses"},
	{name: "parallel", flag: "UseParallelGC", summary: "HotSpot's Parallel: generational, on every core, in pauses"},
	{name: "g1", flag: "UseG1GC", summary: "HotSpot's G1: regions evacuated in pauses, and concurrent marking", explicitIsFull: true},
	{
		name: "zgc", flag: "UseZGC", summary: "HotSpot's ZGC: concurrent marking and relocation; generational from JDK 23",
		lacking: "before JDK 14 only Linux has it", logTags: ",gc+phases", wideRefs: true,
		splitFrom: 16, // JEP 376 took the workers' scan of the stacks out of its pauses
	},
	{
		name: "shenandoah", flag: "UseShenandoahGC", summary: "HotSpot's Shenandoah: concurrent marking and evacuation",
		lacking: "Oracle's builds leave it out", splitFrom: never, unloggedStalls: true,
	},
	{name: "epsilon", flag: "UseEpsilonGC", summary: "HotSpot's Epsilon: no barriers, and it never collects", neverFrees: true},
	{
		name: "cms", flag: "UseConcMarkSweepGC", summary: "HotSpot's CMS: young pauses, and a concurrent mark and sweep",
		lacking: "JDK 14 removed it", explicitIsFull: true,
	},
}

// Kinds lists the JVM's collectors.
func Kinds() []target.Kind {
	var kinds []target.Kind
	for _, a := range algorithms {
		kinds = append(kinds, target.Kind{
			Name: "jvm/" + a.name, Summary: a.summary, Basis: record.Measured, HeapStepBytes: heapAlignmentBytes,
			New:       a.newCollector,
			Available: a.available,
		})
	}
	return kinds
}

func (a algorithm) available() error {
	j, err := findJDK(context.Background(), "")
	if err != nil {
		return err
	}
	return a.checkPresent(context.Background(), j)
}

func (a algorithm) newCollector(given *yamldoc.Node) (target.Collector, []schema.Key) {
	const maxFlags = 200
	c := &collector{algorithm: a, options: given}
	flags := schema.Scalar(schema.AnyOf(schema.Matching(`\s*(-[\s\S]*)?`), schema.Negative()), parseFlags, nil)
	return c, []schema.Key{
		schema.Option("java_home", schema.Text(), "the folder of a JDK, version 11 or later; by default JAVA_HOME, and then the java on PATH", c.setHome),
		schema.Option("flags", schema.List(flags, maxFlags), "more flags for the JVM, such as [-XX:+AlwaysPreTouch, -Xmn64m]", func(items [][]string, _ *yamldoc.Node) {
			c.flags = slices.Concat(items...)
		}),
	}
}

func (c *collector) setHome(home string, n *yamldoc.Node) {
	if home == "" {
		return
	}
	c.javaHome = n.Path()
	if below, found := strings.CutPrefix(home, "~/"); found {
		if user, err := os.UserHomeDir(); err == nil {
			c.javaHome = filepath.Join(user, below)
		}
	}
}

func parseFlags(text string) ([]string, error) {
	flags := splitFlags(text)
	for _, flag := range flags {
		if problem := forbidden(flag); problem != "" {
			return nil, fmt.Errorf("%s %s", flag, problem)
		}
	}
	return flags, nil
}

// splitFlags takes a pasted command line apart. A space within a flag's value stays.
func splitFlags(text string) []string {
	var flags []string
	for word := range strings.FieldsSeq(text) {
		switch last := len(flags) - 1; {
		case last < 0 || strings.HasPrefix(word, "-"):
			flags = append(flags, word)
		case strings.HasPrefix(flags[last], "--") && !strings.Contains(flags[last], "="):
			flags[last] += "=" + word // as in --add-opens a/b=c
		default:
			flags[last] += " " + word
		}
	}
	return flags
}

// forbidden says why a flag would make a cell something other than what its name says, or returns "".
func forbidden(flag string) string {
	begins := func(prefix string) bool { return strings.HasPrefix(flag, prefix) }
	switch {
	case !begins("-"):
		return "is not a flag; begin it with a hyphen, as in -XX:+AlwaysPreTouch"
	case slices.ContainsFunc([]string{"-Xmx", "-Xms", "-XX:MaxHeapSize=", "-XX:InitialHeapSize=", "-XX:MinHeapSize="}, begins):
		return "sets the heap, which is the sweep's to set; remove it, and give the size in heaps"
	case flag == "-XX:+DisableExplicitGC":
		return "would skip the collection that ends set-up; remove it"
	case slices.ContainsFunc(algorithms, func(a algorithm) bool { return flag == "-XX:-"+a.flag }):
		return "chooses the collector, which its name does; remove it"
	}
	return ""
}

// Choice is a collector that a JVM has.
type Choice struct {
	// Name is its kind's, such as jvm/g1.
	Name string
	// Flags select it.
	Flags []string
}

// Choices asks a JVM's launcher, which need not be a JDK's, for the collectors that it has and that free memory.
func Choices(ctx context.Context, java string) ([]Choice, error) {
	var choices []Choice
	for _, a := range algorithms {
		if a.neverFrees {
			continue
		}
		for _, flags := range [][]string{{"-XX:+" + a.flag}, a.selection()} {
			_, stderr, err := runTool(ctx, java, append(flags, "-Xmx64m", "-version")...)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if err == nil && !strings.Contains(stderr, "Ignoring option ") {
				choices = append(choices, Choice{"jvm/" + a.name, flags})
			}
			if err == nil || !strings.Contains(err.Error(), "experimental") {
				break
			}
		}
	}
	return choices, nil
}

// CommonChoices lists the collectors that every server build of HotSpot has.
func CommonChoices() []Choice {
	var choices []Choice
	for _, a := range algorithms {
		if a.lacking == "" && !a.neverFrees {
			choices = append(choices, Choice{"jvm/" + a.name, []string{"-XX:+" + a.flag}})
		}
	}
	return choices
}
