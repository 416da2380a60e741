// Package cli is gcbench's command line: flags, help and exit codes, with a
// file for each command. A program that registers collectors of its own calls
// [Main] and is then a whole gcbench.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/version"
	"github.com/gcbench/gcbench/runner"
)

// Main runs the command in os.Args and exits. Call it first thing in main:
// gcbench starts its own executable again for each fork.
func Main() {
	runner.Init()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	// An error from before a command's body starts is one of usage.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := cmp.Or(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		err = fault.Inputf("%w\nSee '%s --help'", err, cmd.CommandPath())
	}
	if errors.Is(err, context.Canceled) && !errors.As(err, new(interrupted)) {
		err = interrupted{"nothing was written"}
	}
	if err != nil {
		fmt.Fprintln(stderr, "gcbench:", escape.Terminal(err.Error()))
	}
	return fault.ExitCode(err)
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gcbench",
		Short: "What garbage collection costs a workload, and how sure that figure is",
		Long: `gcbench measures what garbage collection costs a workload in CPU, memory and
latency, with a confidence interval for each figure.

Exit codes: 0 done, 1 a gate failed, 2 bad input, 3 the work could not be done,
130 interrupted.`,
		Example:       "  gcbench run quick",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(initCommand(), schemaCommand())
	root.AddCommand(runCommand(), checkCommand(), listCommand(), doctorCommand(), minheapCommand(), reportCommand(), logCommand())
	root.AddCommand(compareCommand(), historyCommand(), mergeCommand())
	root.AddCommand(tuneCommand(), diagnoseCommand(), fitCommand(), calibrateCommand())
	addCompletions(root)
	return root
}

// oneArgument wants exactly one, and says what it is.
func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes one argument, %s, and got %d", cmd.Name(), what, len(args))
		}
		return nil
	}
}
