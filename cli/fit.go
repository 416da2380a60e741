package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/tools/fit"
	"github.com/gcbench/gcbench/workloads"
)

type fitFlags struct {
	out          string
	window       logFlags
	noRun, model bool
}

func fitCommand() *cobra.Command {
	var flags fitFlags
	cmd := &cobra.Command{
		Use:   "fit LOG... [PROFILE]",
		Short: "Write a workload that behaves like the program behind a GC log",
		Long: `Writes a commented workload file from Go's gctrace or a JVM's GC log, and from a
pprof heap profile or a jcmd class histogram if there is one. The content of a
file decides what it is. The workload holds no names from the program, so it can
be shared, and swept on collectors that the program cannot run on.

fit corrects the workload in up to four brief runs on the log's collector, or on
its model where this machine lacks it. It then prints how closely one more run
matches the log, and which values were read, fitted or guessed.`,
		Example: `  GODEBUG=gctrace=1 ./server 2> gc.log
  gcbench fit gc.log heap.pprof --name server
  gcbench fit gc.log histogram.txt --since 5m --threads 8 --out shop.yaml`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("fit takes a GC log, and a heap profile or a class histogram if there is one")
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
	cmd.Flags().BoolVar(&flags.noRun, "no-run", false, "write the first draft, and run nothing")
	cmd.Flags().BoolVar(&flags.model, "model", false, "run on the collector's model, even if the real one is here")
	cmd.MarkFlagsMutuallyExclusive("no-run", "model")
	return cmd
}

func runFit(cmd *cobra.Command, args []string, flags fitFlags) error {
	options, err := flags.options(cmd)
	if err != nil {
		return fault.Input(err)
	}
	path := cmp.Or(flags.out, escape.FileName(options.Name)+".yaml")
	// Trials take a while, so a file that cannot be written is refused first.
	if err := createWorkloadFile(path, ""); err != nil {
		return fault.Input(err)
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	log, profile, err := fitInputs(cmd, args)
	if err != nil {
		return err
	}
	result, err := fit.Fit(cmd.Context(), log, profile, options)
	if err != nil {
		return err
	}
	if err := createWorkloadFile(path, result.File()); err != nil {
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
	o = fit.Options{
		Name: d.Name(name, "fitted"), Heap: yamldoc.Parsed(&d, flag("heap"), o.Heap, plan.ParseFixedHeap),
		CPUs: d.Int(flag("cpus"), 0, 1, workloads.MaxThreads), Threads: d.Int(flag("threads"), 0, 1, workloads.MaxThreads),
		NoRun: f.noRun, Model: f.model, Kinds: catalog.Kinds(), Machine: host.Probe(), Observer: newProgress(cmd.ErrOrStderr()),
	}
	o.Window, err = f.window.options()
	return o, errors.Join(d.Err(), err)
}

// fitInputs sorts the arguments into the files of a log and at most one profile.
func fitInputs(cmd *cobra.Command, args []string) (log []gclog.Input, profile *profiles.File, err error) {
	inputs, err := logInputs(args, cmd.InOrStdin())
	if err != nil {
		return nil, nil, fault.Input(err)
	}
	for _, input := range inputs {
		// A pipe can be read only once, and the log's reader explains what cannot be read at all.
		if info, err := os.Stat(input.Name); input.Reader != nil || err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
			log = append(log, input)
			continue
		}
		file, err := profiles.Open(input.Name)
		if errors.Is(err, profiles.ErrOtherText) {
			log = append(log, input)
			continue
		}
		if err == nil {
			err = file.Want(profiles.Heap, profiles.Histogram)
		}
		if err != nil {
			return nil, nil, err
		}
		if profile != nil {
			return nil, nil, fault.Inputf("%s and %s are both profiles; give one, with a GC log", profile.Name, file.Name)
		}
		profile = file
	}
	if len(log) == 0 {
		return nil, nil, fault.Inputf("%s: a %s shows no collections; give a GC log too", profile.Name, profile.Kind)
	}
	return log, profile, nil
}

func createWorkloadFile(path, text string) error {
	err := textfile.Create(path, text)
	if errors.Is(err, fs.ErrExist) {
		return fault.Inputf("%s exists, and is never overwritten; remove it, or give another --out", path)
	}
	return err
}
