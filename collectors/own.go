package collectors

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/model/simulation"
)

// The most kinds of work and counters that a collector may add.
const (
	MaxOwnWorks = 16
	MaxCounters = 16
)

// OwnWork is a kind of work that a collector adds to those of the model. List it in [Definition.Works].
type OwnWork struct {
	// Name is lower case with underscores. A calibration file may price it by that.
	Name string
	// PriceNs is what one unit costs.
	PriceNs float64
	// Barrier counts it as a barrier's when an application thread does it. Otherwise it is the application's own, as allocating is.
	Barrier bool
}

// On returns the work to charge on a machine. Call it once, as the collector is made.
func (w OwnWork) On(m *Machine) Work {
	i := slices.Index(m.own.works, w)
	if i < 0 {
		panic(modelFault(fmt.Sprintf("the work %q is not among the collector's Works", w.Name)))
	}
	return works + Work(i)
}

// Counter is a metric that a collector adds, such as the lines that it recycled. List it in
// [Definition.Counters], and each iteration's record and the report have its sum.
type Counter struct {
	// Name is lower case with underscores, and ends in its unit if it has one.
	Name string
}

// On returns the sum to add to on a machine. Call it once, as the collector is made.
func (c Counter) On(m *Machine) *float64 {
	i := slices.Index(m.own.counters, c)
	if i < 0 {
		panic(modelFault(fmt.Sprintf("the counter %q is not among the collector's Counters", c.Name)))
	}
	return &m.own.sums[i]
}

type ownParts struct {
	works    []OwnWork
	counters []Counter
	sums     []float64
}

func (o *ownParts) costOf(w Work) unitCost {
	if w < works {
		return defaultCosts[w]
	}
	return unitCost{o.works[w-works].Name, picoseconds(o.works[w-works].PriceNs)}
}

// check finds what a collector has counted or charged that no result could hold.
func (o *ownParts) check(counts []simulation.Count) error {
	if i := slices.IndexFunc(o.sums, func(sum float64) bool { return math.IsNaN(sum) || math.IsInf(sum, 0) }); i >= 0 {
		return fmt.Errorf("the collector's counter %q came to %v", o.counters[i].Name, o.sums[i])
	}
	if i := slices.IndexFunc(counts, func(c simulation.Count) bool { return c.N < 0 }); i >= 0 {
		return fmt.Errorf("the collector charged %d of the work %q, which is below 0", counts[i].N, counts[i].Work)
	}
	return nil
}

// ownProblem says what is wrong with the parts that a definition adds, or returns "".
func (d *Definition) ownProblem() string {
	const maxPriceNs = 1e9
	if len(d.Works) > MaxOwnWorks || len(d.Counters) > MaxCounters {
		return fmt.Sprintf("has over %d kinds of work, or over %d counters", MaxOwnWorks, MaxCounters)
	}
	if d.RunBytes < 0 || d.RunBytes > MaxRunBytes {
		return fmt.Sprintf("has a RunBytes outside 0 to %d", MaxRunBytes)
	}
	if calibrated := []string{"go", "serial", "parallel", "g1", "zgc", "shenandoah"}; d.PricesOf != "" && !slices.Contains(calibrated, strings.TrimPrefix(d.PricesOf, "model/")) {
		return fmt.Sprintf("borrows the prices of %q, which has no calibration; name one of %s", d.PricesOf, strings.Join(calibrated, ", "))
	}
	names := CostNames()
	var prices []float64
	for w, ns := range d.PricesNs {
		if w >= markShared {
			return "prices a kind of work that is not one of the package's constants"
		}
		prices = append(prices, ns)
	}
	for _, w := range d.Works {
		names, prices = append(names, w.Name), append(prices, w.PriceNs)
	}
	for _, c := range d.Counters {
		names = append(names, c.Name)
	}
	for i, name := range names {
		if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" || slices.Contains(names[:i], name) {
			return fmt.Sprintf("names a work or a counter %q, which is taken, or is not lower-case letters, digits and underscores", name)
		}
	}
	if slices.ContainsFunc(prices, func(ns float64) bool { return !(ns > 0 && ns <= maxPriceNs) }) {
		return "has a price that is not above 0 and at most a second"
	}
	return ""
}
