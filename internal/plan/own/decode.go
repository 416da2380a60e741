package own

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/workloads"
)

const (
	maxArguments = 4096
	// maxOperations is the testing package's own limit on b.N.
	maxOperations = 1_000_000_000
	// defaultBenchTime is half of go test's, as a fork repeats it.
	defaultBenchTime = 500 * time.Millisecond
)

var (
	sharedKeys  = []string{"name", "description", "dir", "env", "prepare", "cleanup", "live", "minheap"}
	commandKeys = []string{"command", "build", "runtime", "iteration_start", "iteration_end", "ready", "load", "latency", "latency_unit"}
	goTestKeys  = []string{"gotest", "bench", "benchtime"}
	// shellWords mean something only to a shell, where they stand alone.
	shellWords = []string{"|", "||", "&&", "&", ">", ">>", "<", "2>", "2>&1"}
	// sweptVariables would make a cell something other than what its name says.
	sweptVariables = []string{"GOGC", "GOMEMLIMIT"}
	runtimeWords   = []string{"go", "jvm", "java"}
	latencyUnits   = []string{"ns", "us", "ms", "s"}
)

// needs lists the keys of a command that mean nothing without another, and what that other is.
var needs = []struct{ key, other, what string }{
	{"iteration_start", "iteration_end", "a pattern for the line that ends an iteration"},
	{"load", "ready", "the URL, the host:port or the line of output by which the server shows that it can take load"},
	{"ready", "load", "a command that sends the server a fixed amount of work"},
	{"latency", "load", "the command in whose output it is found"},
	{"latency_unit", "latency", "the pattern that finds the number"},
}

// Decode checks a workload. It returns nil after noting any problem in d.
func Decode(d *yamldoc.Decoder, root *yamldoc.Node) *Workload {
	before := d.Failures()
	if root.Get("command") != nil && root.Get("gotest") != nil {
		d.Failf(root.Get("gotest"), "a workload has command or gotest, not both; make it two workloads")
		return nil
	}
	w := &Workload{
		Name:         d.Name(d.Need(root, "name", "app"), ""),
		Description:  strings.Join(strings.Fields(d.Text(root.Get("description"), "")), " "),
		Env:          decodeEnv(d, root.Get("env")),
		Prepare:      decodeArguments(d, root.Get("prepare")),
		Cleanup:      decodeArguments(d, root.Get("cleanup")),
		LiveBytes:    d.Bytes(root.Get("live"), 0, units.KiB, workloads.MaxHeapBytes),
		MinheapBytes: d.Bytes(root.Get("minheap"), 0, units.MiB, workloads.MaxHeapBytes),
	}
	w.spec = command.Spec{Dir: w.decodeDir(d, root), Env: w.Env, Prepare: w.Prepare, Cleanup: w.Cleanup}
	w.at = root.Get("command")
	if w.at != nil {
		d.Map(root, slices.Concat(sharedKeys, commandKeys)...)
		w.decodeCommand(d, root)
	} else {
		w.at = root.Get("gotest")
		d.Map(root, slices.Concat(sharedKeys, goTestKeys)...)
		w.decodeGoTest(d, root)
	}
	if d.Failures() > before {
		return nil
	}
	return w
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (w *Workload) decodeDir(d *yamldoc.Decoder, root *yamldoc.Node) string {
	n, dir := root.Get("dir"), filepath.Dir(root.File)
	w.Dir = d.Text(n, "")
	if w.Dir != "" {
		dir = n.Path()
		if !isFolder(dir) {
			d.Failf(n, "there is no folder %s; give one, as a path from this file", dir)
		}
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		d.Failf(root, "%v", err)
	}
	return dir
}

func decodeEnv(d *yamldoc.Decoder, n *yamldoc.Node) (env []string) {
	if n == nil {
		return nil
	}
	if n.Kind != yamldoc.Map {
		d.Failf(n, "expected names with their values, such as {LANG: C}")
		return nil
	}
	for i, key := range n.Keys {
		switch {
		case key.Text == "" || strings.ContainsAny(key.Text, "=\x00"):
			d.Failf(key, "%q is not the name of a variable; write it as NAME: value", key.Text)
		case slices.Contains(sweptVariables, strings.ToUpper(key.Text)):
			d.Failf(key, "%s is the sweep's to set; remove it, and give heaps such as [256MiB, gogc=200]", key.Text)
		}
		env = append(env, key.Text+"="+d.Text(n.Items[i], ""))
	}
	return env
}

// decodeArguments reads a program and its arguments. It never splits a string: only a shell knows how.
func decodeArguments(d *yamldoc.Decoder, n *yamldoc.Node) (args []string) {
	const noShell = "gcbench runs no shell, so put it in a script, and name that"
	items := d.List(n, maxArguments)
	for _, item := range items {
		arg := d.Text(item, "")
		if slices.Contains(shellWords, arg) {
			d.Failf(item, "%q means something only to a shell; %s", arg, noShell)
		}
		args = append(args, arg)
	}
	if len(items) == 0 || items[0].Kind != yamldoc.Scalar {
		return args
	}
	// A path may have spaces in it.
	_, err := os.Stat(items[0].Path())
	switch words := strings.Fields(args[0]); {
	case len(words) == 0:
		d.Failf(n, "the program's name is empty; write a list such as [gofmt, -l, .]")
	case err == nil || len(args) > 1 && strings.ContainsAny(args[0], `/\`):
	case strings.ContainsAny(args[0], "|&;<>$`*"):
		d.Failf(n, "%q needs a shell; %s", args[0], noShell)
	case len(words) > 1 && (n.Kind != yamldoc.List || !strings.ContainsAny(words[0], `/\`)):
		d.Failf(n, "%q is one string, and gcbench runs no shell to split it; write a list, such as [%s]", args[0], strings.Join(slices.Concat(words, args[1:]), ", "))
	case strings.Contains(args[0], "=") && !strings.ContainsAny(args[0], `/\`):
		d.Failf(n, "%q sets a variable, as only a shell can; move it to env", args[0])
	}
	return args
}

func parsePattern(text string) (*regexp.Regexp, error) {
	pattern, err := regexp.Compile(text)
	if err != nil {
		return nil, fmt.Errorf("%w; put a backslash before a character that stands for itself", err)
	}
	if text == "" {
		return nil, errors.New("the pattern is empty; give a regular expression, or remove the key")
	}
	return pattern, nil
}

func (w *Workload) decodeCommand(d *yamldoc.Decoder, root *yamldoc.Node) {
	get, s := root.Get, &w.spec
	pattern := func(key string) (string, *regexp.Regexp) {
		return d.Text(get(key), ""), yamldoc.Parsed(d, get(key), nil, parsePattern)
	}
	w.Command, w.Build, w.Load = decodeArguments(d, w.at), decodeArguments(d, get("build")), decodeArguments(d, get("load"))
	s.Args, s.Load = w.Command, w.Load
	w.IterationStart, s.IterationStart = pattern("iteration_start")
	w.IterationEnd, s.IterationEnd = pattern("iteration_end")
	w.Latency, s.Latency = pattern("latency")
	w.Ready, s.Ready = d.Text(get("ready"), ""), yamldoc.Parsed(d, get("ready"), command.Readiness{}, command.ParseReadiness)
	if n := get("runtime"); n != nil {
		s.Runtime = []command.Runtime{command.Go, command.JVM, command.JVM}[d.Choice(n, 0, runtimeWords...)]
		w.Runtime = string(s.Runtime)
	}
	if n := get("latency_unit"); n != nil {
		i := d.Choice(n, 0, latencyUnits...)
		w.LatencyUnit, s.LatencyUnit = latencyUnits[i], []time.Duration{time.Nanosecond, time.Microsecond, time.Millisecond, time.Second}[i]
	}
	for _, need := range needs {
		if n := get(need.key); n != nil && get(need.other) == nil {
			d.Failf(n, "it needs %s too: %s", need.other, need.what)
		}
	}
	if n := get("iteration_end"); n != nil && get("load") != nil {
		d.Failf(n, "a server's iteration is one run of load; remove one of the two keys")
	}
	if s.Latency != nil && s.Latency.NumSubexp() == 0 {
		d.Failf(get("latency"), `the pattern has no group; put parentheses around the time, as in '99%%\s+(\S+)'`)
	}
}

func (w *Workload) decodeGoTest(d *yamldoc.Decoder, root *yamldoc.Node) {
	w.GoTest = yamldoc.Parsed(d, w.at, "", func(text string) (string, error) {
		if text == "" || strings.HasPrefix(text, "-") || strings.Contains(text, "...") || strings.HasSuffix(text, ".go") {
			return "", fmt.Errorf("%q is not one package; give a folder such as ./parser, and a workload for each package", text)
		}
		return text, nil
	})
	if dir, certain := w.packageDir(); certain && !isFolder(dir) {
		d.Failf(w.at, "there is no folder %s; give the package's folder, as a path from this file or from dir", dir)
	}
	w.Bench, w.BenchTime = ".", defaultBenchTime
	if pattern := yamldoc.Parsed(d, root.Get("bench"), nil, parsePattern); pattern != nil {
		w.Bench = pattern.String()
	}
	n := root.Get("benchtime")
	if count, isCount := strings.CutSuffix(strings.ToLower(d.Text(n, "")), "x"); isCount {
		bare := *n
		bare.Text = count
		w.Operations, w.BenchTime = int64(d.Int(&bare, 1, 1, maxOperations)), 0
	} else {
		w.BenchTime = d.Duration(n, w.BenchTime, time.Millisecond, time.Hour)
	}
}
