package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/logs/unwrap"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/tools/fit"
	"github.com/gcbench/gcbench/internal/tools/logreport"
)

type fitFlags struct {
	out, workload string
	window        logFlags
	noRun, model  bool
}

func fitCommand() *cobra.Command {
	var flags fitFlags
	cmd := &cobra.Command{
		Use:   "fit {LOG... | RUN | URL | --pid PID} [PROFILE...]",
		Short: "Write a workload that behaves like the program behind a GC log",
		Long: `Writes a commented workload file from Go's gctrace or a JVM's GC log, or from the
run folder of a sweep of the program. A pprof heap profile, a CPU profile or a
jcmd class histogram may come with either. The content of a file decides what it
is. The workload holds no names from the program, so it can be shared, and swept
on collectors that the program cannot run on. With --pid, or the URL of a
program's metrics or of its net/http/pprof, fit watches it as it runs.

fit finds the lifetimes on the collector's model, and corrects the costs in up to
four brief runs on the collector itself. It then prints how closely one more run
matches the program, and which values were read, fitted or guessed.`,
		Example: `  GODEBUG=gctrace=1 ./server 2> gc.log
  gcbench fit gc.log heap.pprof --name server
  gcbench fit gc.log histogram.txt --since 5m --threads 8 --out shop.yaml
  gcbench fit runs/shop --name shop
  gcbench fit --pid 4242 --interval 30s --name shop`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !cmd.Flags().Changed("pid") {
				return errors.New("fit takes a GC log or a run folder, and any profiles or a class histogram; or a URL, or --pid")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return runFit(cmd, args, flags) },
	}
	cmd.Flags().StringVar(&flags.out, "out", "", "the `file` to write, which must not exist (default: the name, with .yaml)")
	cmd.Flags().String("name", "", "the workload's `name` (default: that of --out, or fitted)")
	cmd.Flags().StringVar(&flags.window.since, "since", "", "leave out what ended before this `time`: an uptime (90s), or a date (2024-03-01T10:20)")
	cmd.Flags().StringVar(&flags.window.until, "until", "", "leave out what began after this `time`")
	cmd.Flags().String("heap", "", "the program's `heap`, such as 512MiB or gogc=200 (default: what the log shows)")
	cmd.Flags().String("cpus", "", "the `number` of CPUs that it had (default: what the log shows, or all here)")
	cmd.Flags().String("threads", "", "the `number` of its threads that were busy at once")
	cmd.Flags().String("cpu-time", "", "the process's user and system `time` over the part of the log that is read")
	cmd.Flags().StringVar(&flags.workload, "workload", "", "the `name` of the workload to take from a run folder that has several")
	cmd.Flags().BoolVar(&flags.noRun, "no-run", false, "write the first draft, and run nothing")
	cmd.Flags().BoolVar(&flags.model, "model", false, "run on the collector's model, even if the real one is here")
	addWatchFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("no-run", "model")
	return cmd
}

func runFit(cmd *cobra.Command, args []string, flags fitFlags) error {
	options, err := flags.options(cmd)
	if err != nil {
		return fault.Input(err)
	}
	path := cmp.Or(flags.out, escape.FileName(options.Name)+".yaml")
	watch, err := watcher(cmd, args)
	if err != nil {
		return err
	}
	result, err := fit.Write(cmd.Context(), path, func() (*fit.Evidence, error) {
		if watch == nil {
			return fit.Read(cmd.Context(), unwrap.Inputs(args, cmd.InOrStdin()), options)
		}
		sources, err := watch()
		if err != nil {
			return nil, err
		}
		return fit.From(cmd.Context(), sources, options)
	}, options)
	if err != nil {
		return err
	}
	printWarnings(cmd, result.Warnings)
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\nWrote %s\n", result.Text(), escape.Terminal(path))
	return err
}

func (f fitFlags) options(cmd *cobra.Command) (o fit.Options, err error) {
	flag := func(name string) *yamldoc.Node {
		if !cmd.Flags().Changed(name) {
			return nil
		}
		return yamldoc.Word("--"+name, cmd.Flag(name).Value.String())
	}
	name := flag("name")
	if name == nil && f.out != "" {
		name = yamldoc.Word("--out", strings.TrimSuffix(filepath.Base(f.out), filepath.Ext(f.out)))
	}
	var d yamldoc.Decoder
	count := schema.Int(1, program.MaxThreads)
	o = fit.Options{
		Name: schema.Name().Default("fitted").Read(&d, name), Heap: yamldoc.Parsed(&d, flag("heap"), plan.ParseFixedHeap),
		CPUs: count.Read(&d, flag("cpus")), Threads: count.Read(&d, flag("threads")),
		CPUTime: schema.Duration(time.Millisecond, 100_000*time.Hour).Read(&d, flag("cpu-time")), Workload: f.workload,
		NoRun: f.noRun, Model: f.model, Kinds: catalog.Kinds(), Machine: host.Probe(), Note: newProgress(cmd.ErrOrStderr()).Note,
	}
	o.Window, err = logreport.ParseOptions(f.window.since, f.window.until, "")
	return o, errors.Join(d.Err(), err)
}
