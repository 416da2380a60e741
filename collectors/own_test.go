package collectors_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/workloads"
)

var (
	findLine = collectors.OwnWork{Name: "find_line", PriceNs: 1000}
	placed   = collectors.Counter{Name: "placed"}
)

// bumper never frees. It charges and counts each allocation that it is shown.
type bumper struct {
	space    collectors.Space
	findLine collectors.Work
	placed   *float64
}

func (b *bumper) Allocate(t *collectors.Thread, a collectors.Allocation) bool {
	t.Charge(b.findLine, 1)
	*b.placed++
	return b.space.Allocate(t, a)
}
func (*bumper) Reclaim(*collectors.Thread, collectors.Allocation, int) bool { return false }
func (*bumper) Collect(*collectors.Thread)                                  {}
func (b *bumper) UsedBytes() int64                                          { return b.space.UsedBytes }

const objects = 10 * 1000

func runBumper(change func(*collectors.Definition)) (simulation.Report, error) {
	d := collectors.Definition{
		Name: "bumper", Properties: collectors.Properties{NeverFrees: true},
		Works: []collectors.OwnWork{findLine}, Counters: []collectors.Counter{placed},
		New: func(m *collectors.Machine) collectors.Collector {
			return &bumper{collectors.Space{End: 1 << 30}, findLine.On(m), placed.On(m)}
		},
	}
	change(&d)
	dead := workloads.Objects{Count: objects / 10, Sizes: []workloads.Size{{Bytes: 64, Share: 1}}, Shape: "flat"}
	p, _ := compile.Program(&workloads.Workload{Requests: 10, Objects: []workloads.Group{{Objects: dead, Temporary: 1}}}, 1)
	model, err := d.Simulate(&simulation.Job{Program: p, Cores: 1, Check: simulation.CheckOff})
	if err != nil {
		return simulation.Report{}, err
	}
	defer model.Close()
	return model.Iterate(0, true)
}

func TestAPlugInPricesAndCountsItsOwnWork(t *testing.T) {
	runs, runsErr := runBumper(func(*collectors.Definition) {})
	each, eachErr := runBumper(func(d *collectors.Definition) { d.RunBytes = 1 })
	if err := errors.Join(runsErr, eachErr); err != nil {
		t.Fatal(err)
	}
	if each.Counters[0] != objects || runs.Counters[0] > objects/100 {
		t.Errorf("it saw %v allocations in runs, and %v one by one", runs.Counters[0], each.Counters[0])
	}
	if got, want := each.WallPs-runs.WallPs, int64(each.Counters[0]-runs.Counters[0])*1e6; got != want {
		t.Errorf("the further allocations cost %d ps, want %d", got, want)
	}
}

func TestWorkThatIsNotDeclaredIsNamed(t *testing.T) {
	if _, err := runBumper(func(d *collectors.Definition) { d.Works = nil }); err == nil || !strings.Contains(err.Error(), `"find_line" is not among`) {
		t.Error(err)
	}
}

func TestASumThatNoResultCouldHoldIsNamed(t *testing.T) {
	_, err := runBumper(func(d *collectors.Definition) {
		d.New = func(m *collectors.Machine) collectors.Collector {
			return &poisoner{bumper{collectors.Space{End: 1 << 30}, findLine.On(m), placed.On(m)}}
		}
	})
	if err == nil || !strings.Contains(err.Error(), `"placed" came to NaN`) {
		t.Error(err)
	}
}

type poisoner struct{ bumper }

func (p *poisoner) Allocate(t *collectors.Thread, a collectors.Allocation) bool {
	*p.placed = math.NaN()
	return p.bumper.Allocate(t, a)
}

func TestPricesOfAModelWithNoCalibrationAreRefused(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "name one of go, serial") {
			t.Error(got)
		}
	}()
	collectors.Register(collectors.Definition{Name: "borrower", PricesOf: "cms", New: func(*collectors.Machine) collectors.Collector { return nil }})
}
