package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/host"
)

// blocks returns a page's fenced blocks whose language matches the pattern.
func blocks(page, language string) (texts []string) {
	for _, match := range regexp.MustCompile("(?ms)^```(?:"+language+")\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		texts = append(texts, match[1])
	}
	return texts
}

// callsOf returns the arguments of each call of a program in a shell's script or transcript.
func callsOf(t *testing.T, program, script string) (calls [][]string) {
	t.Helper()
	call := regexp.MustCompile(`(?m)(?:^ *|^\$ |\| |run: |^\w+=\S+ )(?:bin/)?` + program + ` (.*?)(?: +(?:#|\|+|>+|&&) .*)?$`)
	for _, match := range call.FindAllStringSubmatch(strings.ReplaceAll(script, "\\\n", ""), -1) {
		args, err := command.SplitWords(match[1])
		if err != nil {
			t.Errorf("%s: %v", match[0], err)
		}
		calls = append(calls, args)
	}
	return calls
}

func TestTheManualsYAMLIsValid(t *testing.T) {
	f, count := newFormats(t), 0
	for _, page := range manual(t) {
		for _, text := range blocks(readFile(t, page), "yaml") {
			// A few keys of a sweep may be shown alone.
			count++
			if !strings.HasPrefix(text, "name:") && !strings.Contains(text, "workloads:") {
				text += "workloads: small.yaml\n"
			}
			f.wantValid(page, text)
		}
	}
	if count < 5 {
		t.Errorf("only %d examples were found", count)
	}
}

func TestTheManualsCommandsParse(t *testing.T) {
	scripts, phrases := map[string]string{"Makefile": readFile(t, "../Makefile")}, map[string]string{}
	scripts["Makefile"] = strings.NewReplacer("\t", "", "$(SWEEP)", "SWEEP").Replace(scripts["Makefile"])
	prompted := regexp.MustCompile(`(?m)^\$ (?:.*\\\n)*.*\n`)
	inline := regexp.MustCompile("`((?:gcbench|make) [^`]+)`")
	for _, page := range manual(t) {
		text := readFile(t, page)
		// In a transcript, only the lines after a prompt are commands.
		typed := prompted.FindAllString(strings.Join(blocks(text, "console"), ""), -1)
		scripts[page] = strings.Join(append(blocks(text, "sh"), typed...), "")
		for _, match := range inline.FindAllStringSubmatch(text, -1) {
			phrases[page] += match[1] + "\n"
		}
	}
	workflows, _ := filepath.Glob("../examples/ci/*.yml")
	for _, path := range workflows {
		scripts[path] = readFile(t, path)
	}
	for _, cmd := range rootCommand().Commands() {
		scripts["the help of "+cmd.Name()] = cmd.Example
	}
	count := 0
	for where, script := range scripts {
		whole := callsOf(t, "gcbench", script)
		for i, args := range append(whole, callsOf(t, "gcbench", phrases[where])...) {
			// A sentence may name a command without its arguments.
			if err := parseCall(args, i < len(whole)); err != nil {
				t.Errorf("%s: gcbench %s: %v", where, strings.Join(args, " "), err)
			}
			count++
		}
		for _, args := range callsOf(t, "make", script+"\n"+phrases[where]) {
			if !strings.Contains(scripts["Makefile"], "\n"+args[0]+":") {
				t.Errorf("%s: the Makefile has no target %s", where, args[0])
			}
		}
	}
	if count < 100 {
		t.Errorf("only %d commands were found", count)
	}
}

// parseCall does all that gcbench does before a command's body, and looks up the names in the call.
func parseCall(args []string, whole bool) error {
	root := rootCommand()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	cmd, args, err := root.Find(args)
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	if err := cmd.ParseFlags(args); err != nil {
		return err
	}
	args = cmd.Flags().Args()
	problems := []error{cmd.ValidateFlagGroups()}
	// Whether compare takes one argument depends on what is in it.
	if whole && (cmd.Name() != "compare" || len(args) != 1) {
		problems = append(problems, cmd.ValidateArgs(args))
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		complete, _ := cmd.GetFlagCompletionFunc(flag.Name)
		for value := range strings.SplitSeq(strings.Trim(flag.Value.String(), "[]"), ",") {
			problems = append(problems, lookUp(cmd, complete, value))
		}
	})
	if len(args) > 0 {
		problems = append(problems, lookUp(cmd, cmd.ValidArgsFunction, args[0]))
	}
	return errors.Join(problems...)
}

// lookUp wants a value among those that a shell would offer, unless it is a path or a PLACEHOLDER.
func lookUp(cmd *cobra.Command, complete cobra.CompletionFunc, value string) error {
	if strings.HasPrefix(value, "configs/") {
		_, err := os.Stat("../" + value)
		return err
	}
	if complete == nil || strings.Contains(value, ".") || value != strings.ToLower(value) {
		return nil
	}
	offered, directive := complete(cmd, nil, "")
	if directive != cobra.ShellCompDirectiveNoFileComp || slices.ContainsFunc(offered, func(word string) bool { return strings.HasPrefix(word+"\t", value+"\t") }) {
		return nil
	}
	return fmt.Errorf("there is no %q", value)
}

func TestTheFirstSweepRunsAsWritten(t *testing.T) {
	page := readFile(t, "../docs/first-sweep.md")
	t.Setenv(host.LockDirVariable, t.TempDir())
	t.Chdir(t.TempDir())
	for _, args := range callsOf(t, "gcbench", strings.Join(blocks(page, "sh"), "")) {
		var out strings.Builder
		if code := execute(t.Context(), args, nil, &out, &out); code != 0 {
			t.Fatalf("gcbench %s exits with %d: %s", strings.Join(args, " "), code, &out)
		}
		if strings.Contains(out.String(), "\x1b") {
			t.Errorf("gcbench %s prints an escape sequence", strings.Join(args, " "))
		}
	}
	named := regexp.MustCompile("`(runs/first/[^`]*)`").FindAllStringSubmatch(page, -1)
	for _, match := range named {
		if _, err := os.Stat(match[1]); err != nil {
			t.Error(err)
		}
	}
	cells := rowsOf(t, "runs/first/summary.csv")
	for _, cell := range cells {
		if cell["status"] != "ok" || cell["gc_cpu_s"] == "" {
			t.Errorf("%s in %s: status %s, gc_cpu_s %q", cell["collector"], cell["heap"], cell["status"], cell["gc_cpu_s"])
		}
	}
	if len(named) == 0 || len(cells) != 6 {
		t.Errorf("the page names %d files, and the run has %d cells", len(named), len(cells))
	}
}
