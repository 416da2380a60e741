package cli

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/plan/own"
	"github.com/gcbench/gcbench/runner"
	"github.com/gcbench/gcbench/workloads"
)

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check FILE",
		Short: "Check a sweep or a workload, and print its plan",
		Long: `Check a sweep or a workload, given as a file or by its built-in name, and measure nothing.

For a sweep it prints the cells, the live sizes and the expected time. For a
workload it prints the real objects that it becomes on each runtime. Your own
programs are built, and each benchmark or script is run once to see what it holds.`,
		Example: `  gcbench check configs/sweep.yaml
  gcbench check petclinic`,
		Args: oneArgument("a sweep or a workload"),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := findSweepOrWorkload(args[0])
			if err != nil {
				return err
			}
			out := newColumns(cmd.OutOrStdout())
			check := checkSweep
			if workloads.LooksLike(root) {
				check = checkWorkload
			} else if own.LooksLike(root) {
				root = (&yamldoc.Node{Pos: root.Pos}).With("workloads", root)
			}
			warnings, err := check(cmd, out, root)
			printWarnings(cmd, warnings)
			return cmp.Or(err, out.Flush())
		},
	}
}

func findSweepOrWorkload(name string) (*yamldoc.Node, error) {
	root, err := workloads.BuiltIn.Find(name, ".")
	if errors.Is(err, yamldoc.ErrNotFound) {
		root, err = plan.Ready.Find(name, ".")
	}
	if errors.Is(err, yamldoc.ErrNotFound) && !strings.ContainsAny(name, `./\`) {
		err = fault.Inputf("%s", suggest.Unknown("sweep or workload", name, slices.Concat(plan.Ready.Names(), workloads.BuiltIn.Names())))
	}
	return root, err
}

func checkSweep(cmd *cobra.Command, out columns, root *yamldoc.Node) (warnings []string, err error) {
	p, err := plan.Decode(root, catalog.Kinds(), host.Probe())
	if err != nil {
		return nil, err
	}
	defer p.Close()
	if err := p.Prepare(cmd.Context()); err != nil {
		return nil, err
	}
	forks := 0
	for _, c := range p.Cells {
		forks += c.Forks
	}
	out.linef("Sweep %s: %s, %s, each of %s after a warm-up of %s.",
		p.Name, units.Count(len(p.Cells), "cell"), units.Count(forks, "fork"), units.Count(p.Iterations, "iteration"), p.Warmup)
	if p.NeedsPilot() {
		out.linef("Those forks are a guess: a pilot will size the run for ±%s%%, within %s.", units.Short(100*p.Precision), units.Seconds(p.BudgetSeconds))
	}
	out.linef("Expected time: about %s (a rough estimate).\n", units.Seconds(runner.ExpectedTime(p).Seconds()))

	out.row(slices.Concat([]string{"workload", "collector", "cpus"}, p.VaryKeys, []string{"forks", "live size", "heaps"})...)
	sameButHeap := func(a, b *plan.Cell) bool {
		return a.Program == b.Program && a.Own == b.Own && a.CPUs == b.CPUs && a.Collector == b.Collector
	}
	var heaps []string
	for i, c := range p.Cells {
		heaps = append(heaps, describeHeap(c))
		if i+1 < len(p.Cells) && sameButHeap(c, p.Cells[i+1]) {
			continue
		}
		fields := []string{c.Workload, c.Collector.Name, strconv.Itoa(c.CPUs)}
		for _, key := range p.VaryKeys {
			fields = append(fields, cmp.Or(c.Varied(key), "-"))
		}
		out.row(append(fields, strconv.Itoa(c.Forks), describeLive(c), strings.Join(heaps, ", "))...)
		heaps = nil
	}
	out.linef("")
	if len(p.Workloads) > 0 {
		out.linef("Live sizes are computed for each collector's own objects. 'gcbench check WORKLOAD' shows them.")
	}
	if slices.ContainsFunc(p.Own, func(w *own.Workload) bool { return w.GoTest == "" }) {
		out.linef("A command's time is not known before it runs. Unless it is a server or marks its iterations, each fork of it is one iteration.")
	}
	return p.Warnings, nil
}

func describeLive(c *plan.Cell) string {
	switch {
	case c.Own == nil:
		return units.Bytes(c.Program.Footprint(c.Collector.Target.Format(c.HeapBytes)).Live.Bytes)
	case c.Own.Workload.LiveBytes > 0:
		return units.Bytes(c.Own.Workload.LiveBytes) + " (stated)"
	}
	return "not yet known"
}

func describeHeap(c *plan.Cell) string {
	if c.NeedsBasis() {
		return c.Heap + " (measured at the start)"
	}
	return c.HeapText()
}
