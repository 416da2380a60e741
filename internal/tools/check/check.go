// Package check prints what a sweep or a workload comes to, and measures nothing.
package check

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/plan/own"
	"github.com/gcbench/gcbench/internal/render/table"
	"github.com/gcbench/gcbench/internal/tools/calibrate"
)

// File checks a sweep or a workload, given as a path or by its built-in name, and prints its plan.
func File(ctx context.Context, name string, w io.Writer) (warnings []string, err error) {
	root, err := find(name)
	if err != nil {
		return nil, err
	}
	out := table.NewPrinter(w)
	switch {
	case compile.LooksLike(root):
		warnings, err = checkWorkload(out, root)
	case own.LooksLike(root):
		warnings, err = checkSweep(ctx, out, (&yamldoc.Node{Pos: root.Pos}).With("workloads", root))
	default:
		warnings, err = checkSweep(ctx, out, root)
	}
	return warnings, cmp.Or(err, out.Flush())
}

func find(name string) (*yamldoc.Node, error) {
	root, err := compile.BuiltIn.Find(name, ".")
	if errors.Is(err, yamldoc.ErrNotFound) {
		root, err = plan.Ready.Find(name, ".")
	}
	if errors.Is(err, yamldoc.ErrNotFound) && !strings.ContainsAny(name, `./\`) {
		err = fault.Inputf("%s", suggest.Unknown("sweep or workload", name, slices.Concat(plan.Ready.Names(), compile.BuiltIn.Names())))
	}
	return root, err
}

// decode returns as soon as ctx ends. Decoding only computes, so there is nothing to wait for.
func decode(ctx context.Context, root *yamldoc.Node) (*plan.Draft, error) {
	var draft *plan.Draft
	done := make(chan error, 1)
	go func() {
		var err error
		draft, err = plan.Decode(root, catalog.Kinds(), host.Probe())
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		return draft, err
	}
}

func checkSweep(ctx context.Context, out *table.Printer, root *yamldoc.Node) (warnings []string, err error) {
	p, err := decode(ctx, root)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	if err := p.Prepare(ctx, func(string, ...any) {}); err != nil {
		return nil, err
	}
	forks := 0
	for _, c := range p.Cells {
		forks += c.Forks
	}
	out.Linef("Sweep %s: %s, %s, each of %s after a warm-up of %s.",
		p.Name, units.Count(len(p.Cells), "cell"), units.Count(forks, "fork"), units.Count(p.Iterations, "iteration"), p.Warmup)
	if turning := lists.Count(p.Cells, func(c *plan.Cell) bool { return c.Block != "" }); turning > 0 {
		out.Linef("%s will take turns with others in half of their forks, for their ratios, and run alone in the rest.", units.Count(turning, "cell"))
	}
	if p.NeedsPilot() {
		out.Linef("Those forks are a guess: a pilot will size the run for ±%s, within %s.", units.PrecisePercent(p.Precision), units.Seconds(p.BudgetSeconds))
	}
	if models := p.HostModels(); len(models) > 0 {
		sentence, warnings := calibrate.NewHost(catalog.Kinds(), p.Machine, func(string) {}).Due(ctx, models)
		p.Warnings = append(p.Warnings, warnings...)
		if sentence != "" {
			out.Linef("%s", sentence)
		}
	}
	out.Linef("Expected time: about %s (a rough estimate).\n", units.Seconds(p.ExpectedTime().Seconds()))

	out.Row(slices.Concat([]string{"workload", "collector", "cpus"}, p.VaryKeys, []string{"forks", "live size", "heaps"})...)
	sameButHeap := func(a, b *plan.Cell) bool {
		return a.Program == b.Program && a.Own == b.Own && a.CPUs == b.CPUs && a.Collector == b.Collector
	}
	var heaps []string
	for i, c := range p.Cells {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		heaps = append(heaps, describeHeap(c))
		if i+1 < len(p.Cells) && sameButHeap(c, p.Cells[i+1]) {
			continue
		}
		fields := []string{c.Workload, c.Collector.Name, strconv.Itoa(c.CPUs)}
		for _, key := range p.VaryKeys {
			fields = append(fields, cmp.Or(c.Varied(key), "-"))
		}
		out.Row(append(fields, strconv.Itoa(c.Forks), describeLive(c), strings.Join(heaps, ", "))...)
		heaps = nil
	}
	out.Linef("")
	if len(p.Workloads) > 0 {
		out.Linef("Live sizes are computed for each collector's own objects. 'gcbench check WORKLOAD' shows them.")
	}
	if slices.ContainsFunc(p.Own, func(w *own.Workload) bool { return w.GoTest == "" }) {
		out.Linef("A command's time is not known before it runs. Unless it is a server or marks its iterations, each fork of it is one iteration.")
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
