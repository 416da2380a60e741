package command

import (
	"fmt"
	"strings"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// readWork returns the last amount of work that the load printed, or fails the fork.
func (a *attempt) readWork(out *output) float64 {
	text, found := a.lastFigure(out, "work", a.Work)
	if !found {
		return 0
	}
	work, err := parseWork(text)
	if err != nil {
		a.fail(record.Crashed, "the work pattern %s found no amount of work: %v%s", a.Work, err, out.ending())
	}
	return work
}

// parseWork reads an amount as load generators print one: 12345, 12,345 or 1.2k.
func parseWork(text string) (float64, error) {
	number, suffix := units.Split(text)
	scale, known := map[string]float64{"": 1, "k": 1e3, "m": 1e6, "g": 1e9}[suffix]
	// A count has no decimals, so here a comma before three digits is not ambiguous.
	if whole, _, _ := strings.Cut(number, "."); units.Grouped(whole, ",") {
		number = strings.ReplaceAll(number, ",", "")
	}
	n, err := units.ParseNumber(number)
	switch {
	case err != nil || !known:
		return 0, fmt.Errorf("%q is not a number such as 12345, 12,345 or 1.2k; put only the number in the pattern's group", text)
	case n <= 0:
		return 0, fmt.Errorf("the load reports %s, so see that it reaches the server", text)
	}
	return n * scale, nil
}
