package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/measure/command"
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

func parseRuntime(text string) (command.Runtime, error) {
	switch strings.ToLower(text) {
	case "go":
		return command.Go, nil
	case "jvm", "java":
		return command.JVM, nil
	}
	return "", fmt.Errorf("%q is not a runtime; write go or jvm", text)
}
