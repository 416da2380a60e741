package jvm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
)

// collector is an algorithm with a variant's options.
type collector struct {
	algorithm
	options  *yamldoc.Node
	javaHome string
	flags    []string

	// Prepare sets these.
	jdk     *jdk
	classes string
}

func (c *collector) Format(heapBytes int64) program.Format {
	if c.wideRefs || slices.Contains(c.flags, "-XX:-UseCompressedOops") {
		return program.JVMWide
	}
	return collectors.CompressedRefs.Format(heapBytes)
}

func (c *collector) Prepare(ctx context.Context, _ []target.Collector) (version string, err error) {
	if c.jdk, err = findJDK(ctx, c.javaHome); err != nil {
		return "", c.refuse(ctx, "java_home", err)
	}
	c.classes, err = c.jdk.driver(ctx)
	if fault.ExitCode(err) == fault.ExitBadInput {
		return "", c.refuse(ctx, "java_home", err)
	} else if err != nil {
		return "", err
	}
	if version, err = c.try(ctx); err == nil {
		return version, nil
	}
	if err := c.checkPresent(ctx, c.jdk); err != nil {
		return "", c.refuse(ctx, "use", err)
	}
	if len(c.flags) > 0 {
		return "", c.refuse(ctx, "flags", fmt.Errorf("%s does not run with these flags: %w; mend or remove the flag", c.jdk, err))
	}
	return "", c.refuse(ctx, "java_home", fmt.Errorf("%s cannot run the driver: %w; use a JDK built on HotSpot, or delete %s if it is damaged", c.jdk, err, c.classes))
}

// refuse places an error at an option's line of the sweep, or else at the collector's.
func (c *collector) refuse(ctx context.Context, option string, cause error) error {
	where := "jvm/" + c.name
	if n := cmp.Or(c.options.Get(option), c.options); n != nil && n.File != "" {
		where = fmt.Sprintf("%s: %s", n.Pos, where)
	}
	return cmp.Or(ctx.Err(), fault.Inputf("%s: %w", where, cause))
}

// try starts the driver as a fork would, and returns the JVM's name and version.
func (c *collector) try(ctx context.Context) (string, error) {
	stdout, stderr, err := runTool(ctx, c.jdk.tool("java"), c.arguments()...)
	if err != nil {
		return "", err
	}
	version, answered := strings.CutPrefix(strings.TrimSpace(stdout), "gcbench ")
	switch {
	case strings.Contains(stderr, "Ignoring option "):
		// A flag that a release has just dropped gets only this warning, and the cell would not be what it says.
		return "", errors.New(oneLine(stderr))
	case stdout == "":
		return "", errors.New("the driver never started")
	case !answered || strings.Contains(version, "\n"):
		return "", fmt.Errorf("it writes to standard output, which carries the results (%.80s); a log can go to stderr or a file", oneLine(strings.SplitN(stdout, "\n", 2)[0]))
	}
	return version, nil
}

// selection returns the flags that choose the algorithm. Epsilon is experimental, as ZGC and Shenandoah were until JDK 15.
func (a algorithm) selection() []string {
	return []string{"-XX:+UnlockExperimentalVMOptions", "-XX:+" + a.flag}
}

func (a algorithm) checkPresent(ctx context.Context, j *jdk) error {
	_, stderr, err := runTool(ctx, j.tool("java"), append(a.selection(), "-version")...)
	if ignored, _, _ := strings.Cut(stderr, "\n"); strings.Contains(ignored, "Ignoring option ") {
		err = errors.New(oneLine(ignored))
	}
	if err != nil {
		return fmt.Errorf("%s lacks this collector: %w; %s, so use another JDK or collector", j, err, cmp.Or(a.lacking, "a build may leave it out"))
	}
	return nil
}

// blackholeRelease is the first whose compilers can keep an object alive without a call.
const blackholeRelease = 17

// arguments returns java's arguments up to the main class. A variant's flags can
// override those before them, and not the fork's, which come after.
func (c *collector) arguments(forkFlags ...string) []string {
	sink := "dontinline"
	if c.jdk.release >= blackholeRelease {
		sink = "blackhole"
	}
	ours := []string{
		// Standard output carries the results.
		"-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xlog:all=warning:stderr",
		"-XX:+ExitOnOutOfMemoryError",
		// A fork that is killed would leave the shared file behind.
		"-XX:+PerfDisableSharedMem",
		// A compiler thread that ends takes its CPU time out of /proc.
		"-XX:-UseDynamicNumberOfCompilerThreads",
		"-XX:CompileCommand=quiet", "-XX:CompileCommand=" + sink + ",gcbench.Structure::sink",
		// HotSpot would find these too long to inline, and each object would then pay for calls that plain Java has not.
		"-XX:CompileCommand=inline,gcbench.Nodes::allocate",
		"-XX:CompileCommand=inline,gcbench.Structure::allocate", "-XX:CompileCommand=inline,gcbench.Structure::keep",
	}
	return slices.Concat(ours, c.selection(), c.flags, forkFlags, []string{"-cp", c.classes, mainClass})
}

func (*collector) Runtime() string { return "jvm" }

func (c *collector) Settings(heap target.Heap) target.Settings {
	return target.Settings{JVMFlags: slices.Concat(c.selection(), c.flags, heapFlags(heap)), HeapBytes: heap.LimitBytes}
}

func (c *collector) Provider() *yamldoc.Node { return c.options.Get("java_home") }
