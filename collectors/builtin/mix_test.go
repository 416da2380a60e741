package builtin

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/base/units"
)

func TestTheLiveSizeIsWhatLittlesLawGives(t *testing.T) {
	rapid.Check(t, func(t2 *rapid.T) {
		shortMiB, longMiB := rapid.IntRange(4, 16).Draw(t2, "short"), rapid.IntRange(32, 300).Draw(t2, "long")
		shortShare, longShare := rapid.Float64Range(0.05, 0.5).Draw(t2, "shortShare"), rapid.Float64Range(0.01, 0.05).Draw(t2, "longShare")
		count, weight := rapid.Float64Range(0.3, 20).Draw(t2, "count"), rapid.IntRange(1, 9).Draw(t2, "weight")
		w := parse(t, fmt.Sprintf(`{name: w, requests: 1500, threads: %d, kinds: [
  {name: keeps, weight: %d, objects: {count: %.4f, size: 4096, lifetime: {0: %f, %dMiB: %f, %dMiB: %f}}},
  {name: churns, objects: {count: 10, size: 4096, temporary: 1}}]}`,
			rapid.IntRange(1, 4).Draw(t2, "threads"), weight, count, 1-shortShare-longShare, shortMiB, shortShare, longMiB, longShare))
		keptPart := float64(weight) * count / (float64(weight)*count + 10)
		want := keptPart * (shortShare*float64(shortMiB) + longShare*float64(longMiB)) * units.MiB
		r := cell{collector: "serial", workload: w, cores: 2, heapMiB: 128}.run(t)
		if got := float64(r.LiveBytes.Total / r.LiveBytes.Count); math.Abs(got/want-1) > 0.1 {
			t2.Fatalf("%s is live, and the law gives %s", units.Bytes(got), units.Bytes(want))
		}
	})
}

func TestASerialShareCapsTheCoresInUse(t *testing.T) {
	for serial, want := range map[float64]float64{0: 16, 0.25: 4, 0.5: 2} {
		for _, threads := range []int{16, 64} {
			w := parse(t, fmt.Sprintf("{name: w, requests: 1280, threads: %d, compute: 50000, serial: %v, objects: {size: 64}}", threads, serial))
			r := cell{collector: "parallel", workload: w, cores: 16, heapMiB: 64}.run(t)
			if got := r.CPUSeconds() * 1e12 / float64(r.WallPs); !within(got, want, 1.08) {
				t.Errorf("a serial share of %v keeps %.2f cores busy with %d threads", serial, got, threads)
			}
		}
	}
}

func TestARequestHoldsItsObjectsWhileItWaits(t *testing.T) {
	w := parse(t, "{name: w, requests: 320, threads: 32, wait: 2ms, objects: {size: 64KiB}}")
	r := cell{collector: "serial", workload: w, cores: 1, heapMiB: 256}.run(t)
	live := float64(r.LiveBytes.Total / r.LiveBytes.Count)
	if !within(float64(r.WallPs), 10*2e9, 1.05) || !within(live, 32*64*units.KiB, 1.1) || r.CPUSeconds() > 0.005 {
		t.Errorf("%v ps of wall time, %v s of CPU, and %s live", r.WallPs, r.CPUSeconds(), units.Bytes(live))
	}
}

func TestPoissonArrivalsQueueAsTheoryHasIt(t *testing.T) {
	// At half load, M/D/1 has half the requests wait, and even arrivals none.
	for arrivals, waits := range map[string]bool{"even": false, "poisson": true} {
		w := parse(t, fmt.Sprintf("{name: w, requests: 4000, threads: 1, rate: 500/s, arrivals: %s, wait: 1ms, objects: {size: 64}}", arrivals))
		r := cell{collector: "serial", workload: w, cores: 1, heapMiB: 64}.run(t)
		latency := r.Latency
		if !within(float64(r.WallPs), 8e12, 1.05) || latency.QuantileSeconds(0.45) > 1.02e-3 || (latency.QuantileSeconds(0.58) > 1.02e-3) != waits {
			t.Errorf("%s: %v ps, with latencies of %v and %v s", arrivals, r.WallPs, latency.QuantileSeconds(0.45), latency.QuantileSeconds(0.58))
		}
	}
}
