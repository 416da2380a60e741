package workloads

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/model/program"
)

// needs lists the keys of a command that mean nothing without another, and what that other is.
var needs = []struct{ key, other, what string }{
	{"iteration_start", "iteration_end", "a pattern for the line that ends an iteration"},
	{"load", "ready", "the URL, the host:port or the line of output by which the server shows that it can take load"},
	{"ready", "load", "a command that sends the server a fixed amount of work"},
	{"latency", "load", "the command in whose output it is found"},
	{"work", "load", "the command in whose output it is found"},
	{"latency_unit", "latency", "the pattern that finds the number"},
}

func programType() schema.Type[Program] {
	command, goTest := schema.Object((*Program).commandKeys), schema.Object((*Program).goTestKeys)
	command.JSON.Not = &schema.JSON{Required: []string{"iteration_end", "load"}}
	command.JSON.Dependencies = map[string][]string{}
	for _, need := range needs {
		command.JSON.Dependencies[need.key] = []string{need.other}
	}
	return schema.Type[Program]{
		JSON: &schema.JSON{If: schema.Has("command"), Then: command.JSON, Else: goTest.JSON},
		Decode: func(d *yamldoc.Decoder, n *yamldoc.Node) Program {
			switch {
			case n.Get("command") == nil:
				return goTest.Decode(d, n)
			case n.Get("gotest") != nil:
				d.Failf(n.Get("gotest"), "a workload has command or gotest, not both; make it two workloads")
				return Program{}
			}
			checkCommandKeys(d, n)
			return command.Decode(d, n)
		},
		// Both kinds' keys are written, so that a field of the wrong kind is refused and not dropped.
		Encode: func(p Program) *yamldoc.Node {
			return schema.WriteKeys(slices.Concat(p.commandKeys(), p.goTestKeys()), nil)
		},
	}
}

func checkCommandKeys(d *yamldoc.Decoder, root *yamldoc.Node) {
	for _, need := range needs {
		if n := root.Get(need.key); n != nil && root.Get(need.other) == nil {
			d.Failf(n, "it needs %s too: %s", need.other, need.what)
		}
	}
	if n := root.Get("iteration_end"); n != nil && root.Get("load") != nil {
		d.Failf(n, "a server's iteration is one run of load; remove one of the two keys")
	}
}

func (p *Program) sharedKeys() []schema.Key {
	return []schema.Key{
		schema.Field("name", &p.Name, schema.Name(), "What tables and plots call the program.").Need("app"),
		descriptionKey(&p.Description),
		schema.Field("dir", &p.Dir, schema.Text(), "Where commands run, and where their relative paths and gotest start. Default: this file's folder."),
		schema.Field("env", &p.Env, envType(), "Variables, added to yours. GOGC and GOMEMLIMIT are the sweep's to set."),
		schema.Field("prepare", &p.Prepare, argumentsType(), "A command that runs before each fork, untimed."),
		schema.Field("cleanup", &p.Cleanup, argumentsType(), "A command that runs after each fork, untimed."),
		schema.Field("live", &p.LiveBytes, schema.Bytes(units.KiB, program.MaxHeapBytes), "What 1x is. By default a pilot measures it."),
		minheapKey(&p.MinheapBytes),
	}
}

func (p *Program) commandKeys() []schema.Key {
	runtime := schema.Choice("go", "jvm", "java").Then(func(_ *yamldoc.Decoder, _ *yamldoc.Node, word *string) {
		*word = strings.Replace(*word, "java", "jvm", 1)
	})
	ready := lineType(schema.Text())
	ready.JSON = schema.Filled()
	latency := groupType("the time", `99%\s+(\S+)`)
	work := groupType("the amount", `(\d+) requests in`)
	return append(p.sharedKeys(),
		schema.Field("command", &p.Command, argumentsType(), "A Go or Java program and its arguments, as a list. No shell reads it."),
		schema.Field("build", &p.Build, argumentsType(), "A command that runs once before all else, untimed, such as [go, build, -o, app, .]."),
		schema.Field("runtime", &p.Runtime, runtime, "The program's runtime, where that does not show."),
		schema.Field("iteration_start", &p.IterationStart, patternType(), "A regular expression for the line of output that starts an iteration."),
		schema.Field("iteration_end", &p.IterationEnd, patternType(), "A regular expression for the line of output that ends an iteration."),
		schema.Field("ready", &p.Ready, ready, "How a server shows that it is up: a URL, a host:port, or a regular expression for a line of its output."),
		schema.Field("load", &p.Load, argumentsType(), "A command that sends the server a fixed amount of work, once for each iteration."),
		schema.Field("latency", &p.Latency, latency, "A regular expression whose first group is a time in the load's output."),
		schema.Field("latency_unit", &p.LatencyUnit, schema.Choice("ns", "us", "ms", "s"), "The unit of that time, if it is a bare number."),
		schema.Field("work", &p.Work, work, "A regular expression whose first group is how much work the load did, for a load of fixed time."),
	)
}

func (p *Program) goTestKeys() []schema.Key {
	folder := schema.Checked(schema.Filled(), func(text string) error {
		if text == "" || strings.HasPrefix(text, "-") || strings.Contains(text, "...") || strings.HasSuffix(text, ".go") {
			return fmt.Errorf("%q is not one package; give a folder such as ./parser, and a workload for each package", text)
		}
		return nil
	})
	folder.JSON.Not = schema.AnyOf(schema.Matching(`-.*|.*\.\.\..*|.*\.go`), schema.Negative())
	return append(p.sharedKeys(),
		schema.Field("gotest", &p.GoTest, folder, "One Go package with benchmarks: its folder, or its import path.").Need("./parser"),
		schema.Field("bench", &p.Bench, patternType().Default("."), "A pattern, as for go test -bench."),
		schema.Field("benchtime", &p.BenchTime, benchTimeType(), "About how long an iteration takes, or a b.N such as 1000x."),
	)
}

func benchTimeType() schema.Type[BenchTime] {
	// The limit is the testing package's own, and the default is half of go test's, as a fork repeats it.
	const maxOperations, defaultDuration = 1_000_000_000, 500 * time.Millisecond
	duration := schema.Duration(time.Millisecond, time.Hour)
	t := schema.Convert(duration, func(d time.Duration) BenchTime { return BenchTime{Duration: d} }, func(b BenchTime) time.Duration { return b.Duration })
	t.JSON = schema.AnyOf(t.JSON, schema.Matching("[0-9][0-9_]*x"))
	t.Decode = func(d *yamldoc.Decoder, n *yamldoc.Node) BenchTime {
		if count, isCount := strings.CutSuffix(strings.ToLower(n.Text), "x"); isCount {
			bare := *n
			bare.Text = count
			return BenchTime{Operations: int64(schema.Int(1, maxOperations).Decode(d, &bare))}
		}
		return BenchTime{Duration: duration.Decode(d, n)}
	}
	t.Encode = func(b BenchTime) *yamldoc.Node {
		if b.Operations != 0 {
			return yamldoc.Word("", fmt.Sprint(b.Operations, "x"))
		}
		return duration.Encode(b.Duration)
	}
	return t.Default(BenchTime{Duration: defaultDuration})
}

func patternType() schema.Type[string] {
	return lineType(schema.Checked(schema.Filled(), func(text string) error {
		if _, err := regexp.Compile(text); err != nil {
			return fmt.Errorf("%w; put a backslash before a character that stands for itself", err)
		}
		if text == "" {
			return errors.New("the pattern is empty; give a regular expression, or remove the key")
		}
		return nil
	}))
}

// lineType is text to match within a line. It keeps its spaces, but not the line break that ends a YAML block.
func lineType(t schema.Type[string]) schema.Type[string] {
	return t.Verbatim().Then(func(_ *yamldoc.Decoder, _ *yamldoc.Node, text *string) { *text = strings.TrimSuffix(*text, "\n") })
}

// groupType is a pattern whose first group finds a figure.
func groupType(figure, example string) schema.Type[string] {
	return patternType().Then(func(d *yamldoc.Decoder, n *yamldoc.Node, pattern *string) {
		if regexp.MustCompile(*pattern).NumSubexp() == 0 {
			d.Failf(n, "the pattern has no group; put parentheses around %s, as in '%s'", figure, example)
		}
	})
}

func envType() schema.Type[[]string] {
	// These would make a cell something other than what its name says.
	swept := []string{"GOGC", "GOMEMLIMIT"}
	variable := schema.Matching("[^=]+")
	variable.Not = schema.Enum(swept...)
	return schema.Type[[]string]{
		JSON: schema.Table(variable, schema.AnyText()),
		Decode: func(d *yamldoc.Decoder, n *yamldoc.Node) (env []string) {
			if n.Kind != yamldoc.Map {
				d.Failf(n, "expected names with their values, such as {LANG: C}")
			}
			for i, key := range n.Keys {
				switch {
				case key.Text == "" || strings.ContainsAny(key.Text, "=\x00"):
					d.Failf(key, "%q is not the name of a variable; write it as NAME: value", key.Text)
				case slices.Contains(swept, strings.ToUpper(key.Text)):
					d.Failf(key, "%s is the sweep's to set; remove it, and give heaps such as [256MiB, gogc=200]", key.Text)
				}
				env = append(env, key.Text+"="+schema.Text().Verbatim().Decode(d, n.Items[i]))
			}
			return env
		},
		Encode: func(env []string) *yamldoc.Node {
			n := &yamldoc.Node{Kind: yamldoc.Map}
			for _, item := range env {
				name, value, _ := strings.Cut(item, "=")
				n.Keys = append(n.Keys, yamldoc.Word("env", name))
				n.Items = append(n.Items, yamldoc.Word(name, value))
			}
			return n
		},
	}
}

const noShell = "gcbench runs no shell, so put it in a script, and name that"

// argumentsType is a program and its arguments. It never splits a string: only a shell knows how.
func argumentsType() schema.Type[[]string] {
	const maxArguments = 4096
	shellWords := []string{"|", "||", "&&", "&", ">", ">>", "<", "2>", "2>&1"}
	word := schema.Checked(schema.AnyText(), func(arg string) error {
		if slices.Contains(shellWords, arg) {
			return fmt.Errorf("%q means something only to a shell; %s", arg, noShell)
		}
		return nil
	})
	word.JSON.Not = schema.Enum(shellWords...)
	return schema.List(word.Verbatim(), maxArguments).Then(checkProgramName)
}

func checkProgramName(d *yamldoc.Decoder, n *yamldoc.Node, all *[]string) {
	args := *all
	// A path may have spaces in it.
	_, err := os.Stat(n.Item(0).Path())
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
}
