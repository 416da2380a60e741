package tune

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// Under a load that runs for a fixed time, a better setting serves more requests
// with the same CPU. Ranking by CPU then sees no saving where there is one.

// timedLoad is a load generator that can run against the clock.
type timedLoad struct {
	name string
	// timed are the flags that give it a time. With none listed it always has one.
	timed []string
	// paced are the flags that fix its rate, and so its work too.
	paced []string
	// work finds the count of requests in its output.
	work string
}

func timedLoads() []timedLoad {
	return []timedLoad{
		{name: "wrk", paced: []string{"-R", "--rate"}, work: `(\d+) requests in`},
		{name: "hey", timed: []string{"-z", "--z"}, paced: []string{"-q", "--q"}, work: `\[200\]\s+(\d+) responses`},
		{name: "ab", timed: []string{"-t"}, work: `Complete requests:\s+(\d+)`},
	}
}

// knownTimedLoad returns the generator that a load's command runs against the clock, or nil.
func knownTimedLoad(load []string) *timedLoad {
	if len(load) == 0 {
		return nil
	}
	has := func(flags []string) bool {
		return slices.ContainsFunc(load[1:], func(arg string) bool {
			return slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(arg, flag) })
		})
	}
	name := strings.TrimSuffix(filepath.Base(load[0]), ".exe")
	for _, known := range timedLoads() {
		if known.name == name && (len(known.timed) == 0 || has(known.timed)) && !has(known.paced) {
			return &known
		}
	}
	return nil
}

// fixedTime says why the work does not seem to be fixed, and what to do. It is "" if the work is fixed, or counted.
func (t *tuner) fixedTime() string {
	if t.countsWork {
		return ""
	}
	if known := knownTimedLoad(t.load); known != nil {
		return fmt.Sprintf("the load is not fixed work: %s runs for a fixed time, so a better setting serves more requests and shows little or no saving of CPU; "+
			"add --work '%s' to rank by CPU for each request", known.name, known.work)
	}
	evidence := clockBound(append([]*point{t.base}, t.tried...))
	switch {
	case evidence == "":
		return ""
	case len(t.load) == 0:
		return "the program seems to run for a fixed time, and not to do fixed work: " + evidence + "; give it a fixed amount of work"
	}
	return "the load seems to run for a fixed time, and not to be fixed work: " + evidence +
		"; give it a fixed number of requests, or give --work a pattern that finds their count in its output"
}

// clockBound describes forks that took the same time and CPU however much of it went to GC, or returns "".
//
// With fixed work, CPU goes as 1 ÷ (1 − GC's share), a slope of 1 in logarithms. With fixed time the slope is near 0.
// A steady wall time alone would not do: a load at a fixed rate has one too, and its work is fixed.
func clockBound(points []*point) string {
	const (
		leastSeen = 6
		// leastMove of GC's share should move CPU by more than a fork's noise.
		leastMove = 0.05
		midSlope  = 0.5
	)
	var walls, shares, stretches, cpus []float64
	for _, p := range points {
		for _, t := range p.sound().trials {
			if share := metric(record.GCShare)(t); share < 1 && cpu(t) > 0 {
				walls = append(walls, t.Measured(record.Wall)...)
				shares = append(shares, share)
				stretches = append(stretches, -math.Log1p(-share))
				cpus = append(cpus, math.Log(cpu(t)))
			}
		}
	}
	if len(shares) < leastSeen || slices.Max(shares)-slices.Min(shares) < leastMove {
		return ""
	}
	wall, steady := timerSeconds(walls)
	intercept, slope := stat.LinearRegression(stretches, cpus, nil, false)
	var squares float64
	for i, stretch := range stretches {
		residual := cpus[i] - intercept - slope*stretch
		squares += residual * residual
	}
	n := float64(len(cpus))
	slopeError := math.Sqrt(squares / (n - 2) / ((n - 1) * stat.Variance(stretches, nil)))
	if steady && slope < midSlope && slope+2*slopeError < 1 {
		return fmt.Sprintf("it took %s whatever the setting, and CPU did not follow GC's share from %s to %s",
			units.Seconds(wall), units.Percent(slices.Max(shares)), units.Percent(slices.Min(shares)))
	}
	return ""
}

// timerSeconds finds a time that over a third of the iterations took, to within 1%.
// Not all do under a timer: a busy host makes some late, and wrk looks at its own only every 100 ms.
func timerSeconds(walls []float64) (seconds float64, found bool) {
	const within = 1.01
	slices.Sort(walls)
	third := len(walls) / 3
	for i := third; i < len(walls); i++ {
		if walls[i] <= within*walls[i-third] {
			return walls[i], true
		}
	}
	return 0, false
}
