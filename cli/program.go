package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/harness/command"
)

// addProgramFlags declares the flags that say how to run a user's own program, which programSpec reads.
func addProgramFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.String("prepare", "", "a `command` to run before each run of the program, untimed")
	flags.String("cleanup", "", "a `command` to run after each one, untimed")
	flags.String("dir", "", "the `folder` that the commands run in")
	flags.StringArray("env", nil, "a `NAME=value` for their environment; may be repeated")
	flags.String("runtime", "", "`go` or jvm, for a wrapper in which gcbench cannot tell")
	flags.String("ready", "", "how a server shows that it is up: a `URL`, a host:port, or a pattern for a line of its output")
	flags.String("load", "", "the `command` that sends a server a fixed amount of work")
}

// programSpec adds what is wrong with those flags to problems.
func programSpec(cmd *cobra.Command, problems *[]error, args []string) command.Spec {
	words := func(name string) []string { return parsedFlag(cmd, problems, name, command.SplitWords) }
	env, _ := cmd.Flags().GetStringArray("env") // it is declared as one
	for _, item := range env {
		if strings.Index(item, "=") < 1 {
			*problems = append(*problems, fmt.Errorf("--env: %q is not NAME=value", item))
		}
	}
	needFlags(cmd, problems, [][2]string{{"ready", "load"}, {"load", "ready"}})
	return command.Spec{
		Args: args, Dir: cmd.Flag("dir").Value.String(), Env: env, Prepare: words("prepare"), Cleanup: words("cleanup"),
		Load: words("load"), Ready: parsedFlag(cmd, problems, "ready", command.ParseReadiness),
		Runtime: parsedFlag(cmd, problems, "runtime", parseRuntime),
	}
}

// needFlags adds a problem for each pair whose first flag was given without its second.
func needFlags(cmd *cobra.Command, problems *[]error, pairs [][2]string) {
	for _, need := range pairs {
		if cmd.Flag(need[0]).Changed && !cmd.Flag(need[1]).Changed {
			*problems = append(*problems, fmt.Errorf("--%s needs --%s too", need[0], need[1]))
		}
	}
}

// parsedFlag reads a flag that has a value or was given, and adds what is wrong with it to problems.
func parsedFlag[T any](cmd *cobra.Command, problems *[]error, name string, parse func(string) (T, error)) (value T) {
	flag := cmd.Flag(name)
	if flag.Value.String() == "" && !flag.Changed {
		return value
	}
	value, err := parse(flag.Value.String())
	if err != nil {
		*problems = append(*problems, fmt.Errorf("--%s: %w", name, err))
	}
	return value
}

// positive refuses what parse reads as zero or less, which would stand for no bound at all.
func positive[T ~int64](parse func(string) (T, error)) func(string) (T, error) {
	return func(text string) (T, error) {
		value, err := parse(text)
		if err == nil && value <= 0 {
			err = fmt.Errorf("%s is out of range; give more than 0", text)
		}
		return value, err
	}
}

func parseRuntime(text string) (command.Runtime, error) {
	switch strings.ToLower(text) {
	case "go":
		return command.Go, nil
	case "jvm", "java":
		return command.JVM, nil
	}
	return "", fmt.Errorf("%q is not a runtime; write go or jvm", text)
}
