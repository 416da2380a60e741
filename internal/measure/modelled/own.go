package modelled

import (
	"cmp"
	"slices"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/record"
)

// convertOwn adds a plug-in's counters and, for a model that borrows its prices, how far other prices would move its GC CPU.
func (c *collector) convertOwn(r simulation.Report, it *record.Iteration) {
	for i, value := range r.Counters {
		it.Counters = append(it.Counters, record.Counter{Name: c.definition.Counters[i].Name, Value: value})
	}
	if !c.pricing.Borrowed {
		return
	}
	least, most := r.Seconds(simulation.GCAccounts...), r.Seconds(simulation.GCAccounts...)
	for _, twin := range record.Twins {
		// A price that no calibration has is a guess, which may well be off by this much.
		const guessFactor = 2
		if other := c.pricing.File.Price(twin.Model, twin.Model).Fit; other != nil {
			least = min(least, c.repriced(r, other, 1.0/guessFactor))
			most = max(most, c.repriced(r, other, guessFactor))
		}
	}
	it.Values.Set(record.GCCPUCheapest, least)
	it.Values.Set(record.GCCPUDearest, most)
}

// repriced returns the GC CPU of the same work at another fit's unit costs, with the collector's own times a factor.
func (c *collector) repriced(r simulation.Report, other *calibration.Fit, ownFactor float64) (seconds float64) {
	for _, count := range r.Counts {
		ps := float64(count.PricePs)
		switch {
		case !slices.Contains(simulation.GCAccounts, count.Account):
			continue
		case slices.ContainsFunc(c.definition.Works, func(w collectors.OwnWork) bool { return w.Name == count.Work }):
			ps *= ownFactor
		case other.CostsPs[count.Work] > 0:
			ps = float64(other.CostsPs[count.Work]) / cmp.Or(c.job.Machine.Speed, 1)
		}
		seconds += float64(count.N) * ps / 1e12
	}
	return seconds
}
