package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/tools/diagnose"
)

type diagnoseFlags struct {
	format, interval string
	noHistogram      bool
}

func diagnoseCommand() *cobra.Command {
	var flags diagnoseFlags
	cmd := &cobra.Command{
		Use:   "diagnose {FILE... | URL | [FILE] -- CMD...}",
		Short: "Say where one program's GC cost comes from, and which lever to pull",
		Long: `Answers three questions about a Go or Java program: is GC a real share of its
CPU, what allocates, and what is live. It ends with the lever to pull: allocate
less, hold fewer pointers, give it more memory, or none.

A command runs once, with your own GOGC, GOMEMLIMIT and JAVA_TOOL_OPTIONS. A Java
command then runs a second time, for a class histogram. A heap profile that the
command writes can be named before the "--". A server's load runs once to warm
up, and once to measure.

Files may come in any order: a CPU profile, a heap profile and a gctrace for Go,
or a GC log and the output of "jcmd PID GC.class_histogram" for Java. A URL is
where a running Go program serves net/http/pprof.`,
		Example: `  gcbench diagnose -- gofmt -l .
  gcbench diagnose --ready :8080 --load './load -n 10000' -- ./server
  gcbench diagnose cpu.pprof heap.pprof gctrace.txt
  gcbench diagnose http://localhost:6060/debug/pprof/ --interval 30s
  gcbench diagnose gc.log histogram.txt`,
		RunE: func(cmd *cobra.Command, args []string) error { return runDiagnose(cmd, args, flags) },
	}
	cmd.Flags().StringVar(&flags.format, "format", "text", "text or json")
	cmd.Flags().StringVar(&flags.interval, "interval", "10s", "the `time` to watch a URL for")
	cmd.Flags().String("timeout", "10m", "the `time` limit of a command")
	addProgramFlags(cmd)
	cmd.Flags().BoolVar(&flags.noHistogram, "no-histogram", false, "run a Java command only once, and take no class histogram")
	return cmd
}

func runDiagnose(cmd *cobra.Command, args []string, flags diagnoseFlags) error {
	write, ok := map[string]func(*diagnose.Diagnosis, io.Writer) error{
		"text": (*diagnose.Diagnosis).WriteText, "json": (*diagnose.Diagnosis).WriteJSON,
	}[strings.ToLower(flags.format)]
	if !ok {
		return fault.Inputf("--format %q is not text or json", flags.format)
	}
	diagnosis, err := flags.diagnose(cmd, args)
	if err != nil {
		return err
	}
	printWarnings(cmd, diagnosis.Warnings)
	return write(diagnosis, cmd.OutOrStdout())
}

func (f diagnoseFlags) diagnose(cmd *cobra.Command, args []string) (*diagnose.Diagnosis, error) {
	dash, inputs := cmd.ArgsLenAtDash(), args
	if dash >= 0 {
		inputs = args[:dash]
	}
	hasURL := slices.ContainsFunc(inputs, func(arg string) bool { return strings.Contains(arg, "://") })
	for _, flag := range []string{"timeout", "prepare", "cleanup", "dir", "env", "runtime", "ready", "load", "no-histogram"} {
		if dash < 0 && cmd.Flags().Changed(flag) {
			return nil, fault.Inputf("--%s is for a command; put one after --, or leave the flag out", flag)
		}
	}
	switch {
	case len(args) == 0:
		return nil, fault.Inputf("name some profiles, a pprof URL, or a command after --\nSee 'gcbench diagnose --help'")
	case hasURL && (len(args) > 1 || dash >= 0):
		return nil, fault.Inputf("a URL is diagnosed alone; leave out the rest")
	case hasURL:
		interval, err := diagnose.ParseInterval(f.interval)
		if err != nil {
			return nil, fault.Inputf("--interval: %w", err)
		}
		return diagnose.URL(cmd.Context(), args[0], interval)
	case cmd.Flags().Changed("interval"):
		return nil, fault.Inputf("--interval is for a URL; give one, or leave the flag out")
	case dash < 0:
		return diagnose.Files(cmd.Context(), args)
	}
	var problems []error
	job := diagnose.Job{
		Spec: programSpec(cmd, &problems, args[dash:]), Timeout: parsedFlag(cmd, &problems, "timeout", positive(units.ParseDuration)),
		Files: inputs, NoHistogram: f.noHistogram,
		Note: newProgress(cmd.ErrOrStderr()).Note,
	}
	if len(problems) > 0 {
		return nil, fault.Input(errors.Join(problems...))
	}
	return diagnose.Command(cmd.Context(), job)
}
