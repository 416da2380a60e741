package summary

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/record"
)

// warn keeps the first warning of each kind.
func (c *Cell) warn(w record.Warning) {
	if !warning.Code(w.Code).In(c.Warnings) {
		c.Warnings = append(c.Warnings, w)
	}
}

// warnOfFailure gives a fork's reason, after the words that say which forks ended so.
func (c *Cell) warnOfFailure(fork *record.Fork, which string) {
	reason := oneLine(cmp.Or(fork.Reason, "the status was "+string(fork.Status)))
	c.warn(record.Warning{Code: string(fork.Status), Message: which + reason})
}

func (c *Cell) gatherWarnings(run *record.Run) {
	all := slices.Concat(c.Failed, c.Forks)
	// ofForks says how many forks a warning is about, unless it is all of them.
	ofForks := func(has func(*record.Fork) bool) string {
		if count := lists.Count(all, has); count < len(all) {
			return fmt.Sprintf("in %d of %d forks, ", count, len(all))
		}
		return ""
	}
	for _, fork := range all {
		if fork.Status != record.OK {
			c.warnOfFailure(fork, ofForks(func(f *record.Fork) bool { return f.Status == fork.Status }))
		}
	}
	for _, fork := range c.FailedInTurns() {
		count := lists.Count(c.Turns, func(f *record.Fork) bool { return f.Status == fork.Status })
		c.warnOfFailure(fork, fmt.Sprintf("in %d of %d forks that took turns, ", count, len(c.Turns)))
	}
	if len(c.Failed) > 0 && len(c.Forks) > 0 {
		c.warn(warn.Survivors(len(c.Forks)))
	}
	for _, fork := range c.Forks {
		for _, w := range fork.Warnings {
			w.Message = ofForks(func(f *record.Fork) bool { return warning.Code(w.Code).In(f.Warnings) }) + w.Message
			c.warn(w)
		}
	}
	if share, jitShare := c.jitShares(); JITMovesShare(share, jitShare) {
		c.warn(warn.JITInShare(share, jitShare))
	}
	// A bare CSV has the codes without their messages.
	for _, fork := range c.Forks {
		for i := range fork.Iterations {
			for _, code := range fork.Iterations[i].Warnings {
				if !fork.Iterations[i].Warmup {
					c.warn(warn.CodeOnly(warning.Code(code)))
				}
			}
		}
	}
	// A tuning's search drops a poor setting after one fork, and has no number of forks to set.
	if len(c.Forks) == 1 && c.Basis != record.Modelled && !run.IsTuning() {
		c.warn(warn.OneFork())
	}
	if cpu := ForkValues(c.Forks, record.ProcessCPU); len(cpu) == len(c.Forks) {
		for _, i := range stats.Outliers(cpu) {
			c.warn(warn.Outlier(c.Forks[i].Fork, cpu[i], stats.MeanOf(cpu).Value))
		}
	}
}

// oneLine joins the lines of a failure's reason, since any of those that it quotes may name the cause.
func oneLine(reason string) string {
	var joined strings.Builder
	separator := ""
	for line := range strings.Lines(reason) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		joined.WriteString(separator + line)
		separator = " | "
		if strings.HasSuffix(line, ":") {
			separator = " "
		}
	}
	return joined.String()
}

// jitShares returns GC's and the compiler's shares of the CPU, which are NaN without a compiler.
func (c *Cell) jitShares() (share, jitShare float64) {
	jit := ForkValues(c.Forks, record.JITCPU)
	if len(jit) == 0 {
		return math.NaN(), math.NaN()
	}
	return estimate(c.Forks, record.GCShare).Value, stats.Mean(jit).Value / estimate(c.Forks, record.ProcessCPU).Value
}

// JITMovesShare reports whether GC's share of the CPU would be a point or more higher without the JIT compiler's.
func JITMovesShare(share, jitShare float64) bool {
	const point = 0.01
	return jitShare < 1 && share/(1-jitShare)-share >= point
}

// warnOfChecksums flags cells that ran the same program and read back different values.
func warnOfChecksums(cells []*Cell) {
	type work struct {
		program         string
		fork, iteration int
	}
	type firstSeen struct {
		cell     *Cell
		checksum string
	}
	first := map[work]firstSeen{}
	for _, c := range cells {
		for _, fork := range slices.Concat(c.Forks, c.Failed, c.Turns) {
			for i := range fork.Iterations {
				it := &fork.Iterations[i]
				key := work{c.ProgramHash, fork.Fork, it.Index}
				switch other, seen := first[key]; {
				case it.Checksum == "" || c.ProgramHash == "":
				case !seen:
					first[key] = firstSeen{c, it.Checksum}
				case other.checksum != it.Checksum:
					c.warn(warn.Checksum(fork.Fork, it.Index, other.cell.Cell))
					other.cell.warn(warn.Checksum(fork.Fork, it.Index, c.Cell))
				}
			}
		}
	}
}

// Concern is one kind of warning, and the cells that carry it.
type Concern struct {
	Code  string
	Cells []*Cell
	// Messages holds each cell's own.
	Messages []string
}

// Concerns groups the cells' warnings by their code.
func Concerns(cells []*Cell) []*Concern {
	var concerns []*Concern
	for _, c := range cells {
		for _, w := range c.Warnings {
			i := slices.IndexFunc(concerns, func(other *Concern) bool { return other.Code == w.Code })
			if i < 0 {
				i = len(concerns)
				concerns = append(concerns, &Concern{Code: w.Code})
			}
			concerns[i].Cells = append(concerns[i].Cells, c)
			concerns[i].Messages = append(concerns[i].Messages, w.Message)
		}
	}
	return concerns
}

// Incomplete says what a run lacks of its sweep, or returns "" if it is whole.
func Incomplete(run *record.Run) string {
	m := run.Manifest
	if m == nil {
		return ""
	}
	planned, unplanned := 0, 0
	for _, c := range m.Cells {
		planned += c.Forks
		if c.Forks == 0 {
			unplanned++
		}
	}
	switch {
	case len(run.Forks) < planned && len(m.Parts) > 0:
		return fmt.Sprintf("the run is incomplete, with %d of its %d forks; resume its parts, and merge them again", len(run.Forks), planned)
	case len(run.Forks) < planned:
		return fmt.Sprintf("the run is incomplete, with %d of its %d forks; run --resume completes it", len(run.Forks), planned)
	case unplanned > 0:
		return fmt.Sprintf("the run holds %d of the sweep's %d cells; merge it with %s", len(m.Cells)-unplanned, len(m.Cells), missingShards(m))
	}
	return ""
}

func missingShards(m *record.Manifest) string {
	const maxNamed = 8
	held := append(lists.Map(m.Parts, func(p record.Part) record.Shard { return p.Shard }), m.Shard)
	count := slices.MaxFunc(held, func(a, b record.Shard) int { return a.Count - b.Count }).Count
	var missing []string
	for i := 1; i <= count && len(missing) <= maxNamed; i++ {
		if shard := (record.Shard{Index: i, Count: count}); !slices.Contains(held, shard) {
			missing = append(missing, shard.String())
		}
	}
	if len(missing) == 0 || len(missing) > maxNamed {
		return "the other shards"
	}
	return "shard " + strings.Join(missing, " and ")
}
