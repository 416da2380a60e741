package modelled

import (
	"cmp"
	"slices"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/base/lists"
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
	// A price that no calibration has is a guess, which may well be off by this much.
	const guessFactor = 2
	guessed := c.guessedWorks()
	gcSeconds := r.Seconds(simulation.GCAccounts...)
	least, most := gcSeconds, gcSeconds
	for _, twin := range record.Twins {
		if other := c.pricing.File.Price(twin.Model, twin.Model).Fit; other != nil {
			least = min(least, c.repriced(r, other, guessed, 1.0/guessFactor))
			most = max(most, c.repriced(r, other, guessed, guessFactor))
		}
	}
	it.Values.Set(record.GCCPUCheapest, least)
	it.Values.Set(record.GCCPUDearest, most)
	// Guesses in barriers and in allocation move the process's CPU too.
	var guessedSeconds float64
	for _, count := range r.Counts {
		if !slices.Contains(simulation.GCAccounts, count.Account) && slices.Contains(guessed, count.Work) {
			guessedSeconds += float64(count.N) * float64(count.PricePs) / 1e12
		}
	}
	restSeconds := r.CPUSeconds() - gcSeconds - guessedSeconds
	it.Values.Set(record.ProcessCPUCheapest, restSeconds+least+guessedSeconds/guessFactor)
	it.Values.Set(record.ProcessCPUDearest, restSeconds+most+guessedSeconds*guessFactor)
}

// guessedWorks names the kinds of work that the collector prices itself.
func (c *collector) guessedWorks() []string {
	names := collectors.CostNames()
	guessed := lists.Map(c.definition.Works, func(w collectors.OwnWork) string { return w.Name })
	for w := range c.definition.PricesNs {
		guessed = append(guessed, names[w])
	}
	return guessed
}

// repriced returns the GC CPU of the same work at another fit's unit costs, with the guessed ones times a factor.
func (c *collector) repriced(r simulation.Report, other *calibration.Fit, guessed []string, ownFactor float64) (seconds float64) {
	machine := c.job.Machine
	// Contention is counted in the nanoseconds of the work that workers share, so it moves with that work's price.
	var contendedPs, sharedWasPs, sharedNowPs float64
	for _, count := range r.Counts {
		if !slices.Contains(simulation.GCAccounts, count.Account) {
			continue
		}
		n, ps := float64(count.N), float64(cmp.Or(other.CostsPs[count.Work], count.ReasonedPs))
		switch {
		case count.Work == simulation.Contention:
			contendedPs += n * ps
			continue
		case slices.Contains(guessed, count.Work):
			ps = ownFactor * float64(count.PricePs)
		case count.Work == simulation.Nanosecond, machine.WakeNs > 0 && count.PricePs == 1000*machine.WakeNs:
			seconds += n * float64(count.PricePs) / 1e12 // the machine states these
			continue
		default:
			ps /= cmp.Or(machine.Speed, 1)
		}
		seconds += n * ps / 1e12
		if count.Account == simulation.Pause {
			sharedWasPs, sharedNowPs = sharedWasPs+n*float64(count.PricePs), sharedNowPs+n*ps
		}
	}
	return seconds + contendedPs*sharedNowPs/max(1, sharedWasPs)/1e12
}
