package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/unwrap"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/tools/diagnose"
	"github.com/gcbench/gcbench/internal/tools/fit"
	"github.com/gcbench/gcbench/internal/tools/intake"
)

type diagnoseFlags struct {
	format      string
	noHistogram bool
}

func diagnoseCommand() *cobra.Command {
	var flags diagnoseFlags
	cmd := &cobra.Command{
		Use:   "diagnose {--pid PID | URL | FILE... | [FILE] -- CMD...}",
		Short: "Say where one program's GC cost comes from, and which lever to pull",
		Long: `Answers three questions about a Go or Java program: is GC a real share of its
CPU, what allocates, and what is live. It ends with the lever to pull: allocate
less, hold fewer pointers, give it more memory, or none. Then it predicts what
other settings would save.

--pid watches a process that is running, on Linux. It only reads: it never stops
the process, writes to it or makes it collect.

A command runs once, with your own GOGC, GOMEMLIMIT and JAVA_TOOL_OPTIONS. A Java
command then runs a second time, for a class histogram. A heap profile that the
command writes can be named before the "--". A server's load runs once to warm
up, and once to measure.

Files may come in any order: a CPU profile, a heap profile and a gctrace for Go,
or a GC log and the output of "jcmd PID GC.class_histogram" for Java. Saved
Prometheus scrapes and archives will do too, and two profiles of one kind give
their difference. A URL is where a program serves its metrics, or net/http/pprof.`,
		Example: `  gcbench diagnose --pid 4242 --memory 512MiB
  gcbench diagnose http://localhost:9090/metrics
  gcbench diagnose -- gofmt -l .
  gcbench diagnose --ready :8080 --load './load -n 10000' -- ./server
  gcbench diagnose cpu.pprof heap.pprof gctrace.txt
  gcbench diagnose http://localhost:6060/debug/pprof/ --interval 30s
  gcbench diagnose gc.log histogram.txt`,
		RunE: func(cmd *cobra.Command, args []string) error { return runDiagnose(cmd, args, flags) },
	}
	cmd.Flags().StringVar(&flags.format, "format", "text", "text or json")
	addWatchFlags(cmd)
	cmd.Flags().String("memory", "", "recommend the best setting that fits in this `size`; a tenth is left free")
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
	var problems []error
	options := diagnose.Options{
		MemoryBytes: parsedFlag(cmd, &problems, "memory", positive(units.ParseBytes)), TuneArgs: tuneArgs(cmd, args),
		Fit: fit.Options{Kinds: catalog.Kinds(), Machine: host.Probe(), Note: newProgress(cmd.ErrOrStderr()).Note},
	}
	if len(problems) > 0 {
		return fault.Input(errors.Join(problems...))
	}
	diagnosis, err := flags.diagnose(cmd, args)
	if err == nil {
		err = diagnosis.Predict(cmd.Context(), options)
	}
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
	for _, flag := range []string{"timeout", "prepare", "cleanup", "dir", "env", "runtime", "ready", "load", "no-histogram"} {
		if dash < 0 && cmd.Flags().Changed(flag) {
			return nil, fault.Inputf("--%s is for a command; put one after --, or leave the flag out", flag)
		}
	}
	gather, err := watcher(cmd, args)
	switch {
	case err != nil:
		return nil, err
	case gather == nil && len(args) == 0:
		return nil, fault.Inputf("name a process with --pid, a URL, some files, or a command after --\nSee 'gcbench diagnose --help'")
	case gather == nil && dash < 0:
		gather = func() (*intake.Sources, error) {
			return intake.Files(cmd.Context(), unwrap.Inputs(args, cmd.InOrStdin()))
		}
	}
	if gather != nil {
		sources, err := gather()
		if err != nil {
			return nil, err
		}
		return diagnose.Of(cmd.Context(), sources)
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

// tuneArgs returns the command and its flags as tune takes them, or nil if there is no command.
func tuneArgs(cmd *cobra.Command, args []string) (words []string) {
	dash := cmd.ArgsLenAtDash()
	if dash < 0 {
		return nil
	}
	for _, name := range []string{"prepare", "cleanup", "dir", "runtime", "ready", "load"} {
		if cmd.Flags().Changed(name) {
			words = append(words, "--"+name, cmd.Flag(name).Value.String())
		}
	}
	env, _ := cmd.Flags().GetStringArray("env") // it is declared as one
	for _, item := range env {
		// Reports are shared, and a value may be a secret.
		if name, _, _ := strings.Cut(item, "="); !slices.Contains(command.CollectorVariables(), name) {
			words = append(words, "--env", name+"=VALUE")
		}
	}
	return slices.Concat(words, []string{"--"}, args[dash:])
}
