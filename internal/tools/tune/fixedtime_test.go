package tune

import (
	"math"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/record"
)

// server is a program under a load. shape gives the wall time, the CPU and the work of a load, from the CPU that a fixed one would take.
func server(shape func(seconds float64) (wall, cpu, work float64)) *fake {
	f := goProgram()
	f.load = []string{"./load"}
	f.spoil = func(s setting, _ stage, t *trial) {
		v := &t.Iterations[0].Values
		wall, cpu, work := shape(v.Get(record.ProcessCPU))
		v.Set(record.Wall, wall)
		v.Set(record.ProcessCPU, cpu)
		v.Set(record.GCCPU, cpu*(1-f.seconds/f.trueCPU(s)))
		if f.countsWork {
			v.Set(record.Operations, work)
		}
		v.Derive(nil)
	}
	return f
}

func forAFixedTime(seconds float64) (wall, cpu, work float64) { return 0.5, 0.5, 1000 / seconds }

func TestALoadOfFixedTimeIsNoticedAndTheDefaultIsNotAdvised(t *testing.T) {
	for seed := range uint64(20) {
		a := mustTune(t, server(forAFixedTime), seed, Goals{})
		wantText(t, a, NotFixedWork, "No recommendation", "seems to run for a fixed time", "--work")
		if strings.Contains(a.Text(), "Keep the default") {
			t.Fatal(a.Text())
		}
	}
}

func TestFixedWorkIsNotTakenForFixedTime(t *testing.T) {
	for name, shape := range map[string]func(float64) (wall, cpu, work float64){
		"as fast as it can": func(seconds float64) (wall, cpu, work float64) { return seconds, seconds, 1 },
		"at a fixed rate":   func(seconds float64) (wall, cpu, work float64) { return 2, seconds, 1 },
	} {
		for seed := range uint64(50) {
			if why := mustTune(t, server(shape), seed, Goals{}).tuner.fixedTime(); why != "" {
				t.Errorf("%s, seed %d: %s", name, seed, why)
			}
		}
	}
}

func TestCountedWorkIsRankedByCPUForEachUnit(t *testing.T) {
	f := server(forAFixedTime)
	f.load = []string{"wrk", "-d1s"}
	f.countsWork = true
	a := mustTune(t, f, 1, Goals{})
	wantText(t, a, Saves, "CPU per unit", "of the default's CPU for each unit of work", "work done +")
	truth := 1 - f.trueCPU(a.winner())/f.trueCPU(a.tuner.base.setting)
	if a.CPUSaving == nil || math.Abs(a.CPUSaving.Value-truth) > 0.05 || !a.PerUnitOfWork {
		t.Errorf("the true saving is %.2f, got %+v", truth, a)
	}
}

func TestLoadGeneratorsAreKnownByTheirFlags(t *testing.T) {
	for load, timed := range map[string]bool{
		"wrk URL": true, "/usr/bin/wrk -d5s URL": true, "wrk -d5s -R2000 URL": false,
		"hey -z 5s URL": true, "hey -z=5s URL": true, "hey -n 500 URL": false, "hey -z 5s -q 10 URL": false,
		"ab -t 5 URL": true, "ab -n 500 -T text/plain URL": false, "./load -d 5 -z": false,
	} {
		if got := knownTimedLoad(strings.Fields(load)) != nil; got != timed {
			t.Errorf("%s: timed is %v", load, got)
		}
	}
}
