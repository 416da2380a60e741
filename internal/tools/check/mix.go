package check

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/render/table"
)

// printMix lists the kinds and the phases, where the workload names any.
func printMix(out *table.Printer, p *program.Program) {
	if p.Kinds[0].Name != "" {
		out.Linef("")
		out.Row("kind", "share of requests", "nominal bytes", "compute", "of that, serial", "wait")
		for i, share := range p.KindShares() {
			k := p.Kinds[i]
			out.Row(k.Name, units.PrecisePercent(share), units.Bytes(k.Bytes),
				strconv.Itoa(k.ComputeRounds+k.SerialRounds), strconv.Itoa(k.SerialRounds), units.Seconds(float64(k.WaitNs)/1e9))
		}
	}
	if p.Phases[0].Name == "" {
		return
	}
	out.Linef("")
	out.Row("phase", "requests", "nominal bytes", "notes")
	for i := range p.Phases {
		phase := &p.Phases[i]
		var notes []string
		if phase.Restart {
			notes = append(notes, "restarts")
		}
		for kind, k := range p.Kinds {
			if share := phase.Share(kind); share > 0 && k.Name != "" {
				notes = append(notes, fmt.Sprint(units.PrecisePercent(share), " ", k.Name))
			}
		}
		if i == p.PeakPhase && len(p.Phases) > 1 {
			notes = append(notes, "the most is live")
		}
		out.Row(phase.Name, strconv.Itoa(phase.Requests()), units.Bytes(float64(phase.Requests())*p.RequestBytes(phase)), strings.Join(notes, ", "))
	}
}

func printSurvival(out *table.Printer, p *program.Program) {
	out.Linef("")
	out.Linef("The survival curve, as it will run on %s. An age is the nominal bytes that the workload has allocated since.", units.Count(p.Threads, "thread"))
	out.Row("age", "share of bytes that die then", "share still live", "they are")
	surviving := 1.0
	for _, step := range p.SurvivalCurve() {
		surviving = max(0, surviving-step.Share)
		age := units.Bytes(step.AgeBytes)
		switch step.Fate {
		case program.Leaked:
			age = "never"
		case program.Evicted, program.Restarted:
			age += " at the mean"
		}
		// A millionth is what the shares' rounding leaves.
		if surviving < 1e-6 {
			surviving = 0
		}
		out.Row(age, units.PrecisePercent(step.Share), units.PrecisePercent(surviving), fates[step.Fate])
	}
}

var fates = map[program.Fate]string{
	program.Temporary: "temporaries", program.Held: "held until their request ends", program.Expired: "given that lifetime",
	program.Restarted: "given a longer lifetime, which a restart cuts short", program.Evicted: "in a pool", program.Leaked: "leaked",
}
