package compile

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/model/program"
)

func compiled(t interface{ Fatal(...any) }, text string) (*program.Program, []string, error) {
	root, err := yamldoc.Parse("w.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	var d yamldoc.Decoder
	w := Decode(&d, root)
	if w == nil {
		return nil, nil, d.Err()
	}
	p, warnings := Program(w, 2)
	return p, warnings, nil
}

func TestStoredRunsKeepTheirProgramsHashes(t *testing.T) {
	for name, want := range map[string]string{"xalan": "0xab776d596434", "petclinic": "0x1757290c379a"} {
		w, err := Load(name)
		if err != nil {
			t.Fatal(err)
		}
		if p, _ := Program(w, 2); p.Hash() != want {
			t.Errorf("%s has the hash %s, and was released with %s", name, p.Hash(), want)
		}
	}
}

func TestEachNewKeyChangesTheHash(t *testing.T) {
	const base = "name: w\nrequests: 100\ncompute: 10\nrate: 5/s\nobjects:\n  count: 8\n  size: 64\n"
	seen := map[string]string{}
	for _, more := range []string{
		"", "  lifetime: 1MiB", "  lifetime: 2MiB", "serial: 0.5", "wait: 1ms", "arrivals: poisson",
		"phases: [{name: a, share: 1}, {name: b, share: 1}]", "phases: {name: a, share: 1, restart: true}",
	} {
		p, _, err := compiled(t, base+more)
		if err != nil {
			t.Fatal(err)
		}
		if other, found := seen[p.Hash()]; found {
			t.Errorf("%q and %q have one hash", other, more)
		}
		seen[p.Hash()] = more
	}
}

func TestABadMixIsRefusedWithItsLineAndTheFix(t *testing.T) {
	const kinds = "kinds: [{name: browse, objects: {size: 64}}, {name: report}]\n"
	for text, want := range map[string]string{
		kinds + "phases: {name: a, share: 1, weights: {brwose: 1}}":            ":4:\x00did you mean \"browse\"",
		kinds + "phases: {name: a, share: 1, weights: {}}":                     ":4:\x00names no kind",
		kinds + "phases: {name: a, share: 1, weights: {browse: 0, REPORT: 0}}": ":4:\x00give one a weight above 0",
		kinds + "phases: [{name: a, share: 1}, {name: b, share: 0.0001}]":      ":4:\x00raise its share",
		kinds + "compute: 5":                               ":4:\x00move this into the kinds",
		kinds + "serial: 0.5":                              ":4:\x00add compute",
		kinds + "arrivals: poisson":                        ":4:\x00add a rate",
		"kinds: {name: a, weight: 0, objects: {size: 64}}": ":3:\x00give one a weight above 0",
		"objects: {size: 64}\nphases: {name: a, share: 1, weights: {browse: 1}}": ":4:\x00has no kinds",
		"objects: {size: 64, lifetime: {0: 0, 1MiB: 0}}":                         ":3:\x00every weight is 0",
		"objects: {size: 64, lifetime: {1MiB: 1, 1024KiB: 1}}":                   ":3:\x00comes twice",
		"objects: {size: 64, lifetime: 5s}":                                      ":3:\x00is a time",
		"objects: {size: 64, lifetime: 4096}":                                    ":3:\x00MiB",
		"objects: {size: 1MiB, lifetime: {0: 0.9, 20TiB: 0.1}}":                  ":3:\x00keeps 2 TiB live",
		"objects: {size: 64, lifetime: 100GiB}":                                  ":3:\x00make the requests larger",
		"objects: {size: 64, count: 1.000}":                                      ":3:\x00ambiguous",
		"objects: {size: 64, count: 0}":                                          ":3:\x00out of range",
	} {
		_, _, err := compiled(t, "name: w\nrequests: 100\n"+text)
		for part := range strings.SplitSeq(want, "\x00") {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("%s\ngave %v, which lacks %q", text, err, part)
			}
		}
	}
}

func TestALifetimeUnderOneRequestOfEachThreadWarns(t *testing.T) {
	p, warnings, _ := compiled(t, "{name: w, requests: 100, threads: 32, objects: {count: 100, size: 1KiB, refs: 1, shape: list, lifetime: 1MiB}}")
	curve := p.SurvivalCurve()
	if len(warnings) != 1 || len(curve) != 1 || curve[0].Fate != program.Held || curve[0].AgeBytes != 32*100*1024 {
		t.Errorf("the curve is %v, with warnings %q", curve, warnings)
	}
}

func TestTheFootprintFollowsLittlesLaw(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count, share := rapid.Float64Range(0.01, 500).Draw(t, "count"), rapid.Float64Range(0.001, 1).Draw(t, "share")
		lifetime := float64(rapid.IntRange(64, 4096).Draw(t, "MiB"))
		p, _, err := compiled(t, fmt.Sprintf("{name: w, requests: 100, threads: %d, objects: {count: %.5f, size: 4096, refs: 1, shape: list, lifetime: {0: %f, %vMiB: %f}}}",
			rapid.IntRange(1, 2).Draw(t, "threads"), count, 1-share, lifetime, share))
		if err != nil {
			t.Fatal(err)
		}
		fp, total := p.Footprint(program.Nominal), 0.0
		for _, step := range p.SurvivalCurve() {
			total += step.Share
		}
		if math.Abs(fp.Queued.Bytes/(share*lifetime*(1<<20))-1) > 0.04 || math.Abs(fp.Allocated.Bytes/(4096*count)-1) > 0.01 || math.Abs(total-1) > 1e-9 {
			t.Fatalf("%+v, and shares that come to %v", fp, total)
		}
	})
}

func TestThePeakIsOverThePhases(t *testing.T) {
	// Of 1000 MiB in an iteration, the last 100 are all kept for 300.
	const text = `{name: w, requests: 1000, threads: 1, kinds: [{name: churn, objects: {size: 1MiB, temporary: 1}}, {name: load, weight: 0, objects: {size: 1MiB, lifetime: %s}}],
  phases: [{name: a, share: 9, restart: %v}, {name: b, share: 1, weights: {churn: 0, load: 1}}]}`
	for _, c := range []struct {
		lifetime string
		restart  bool
		wantMiB  float64
	}{{"300MiB", false, 100}, {"50MiB", false, 50}, {"2050MiB", false, 250}, {"2050MiB", true, 100}} {
		p, _, err := compiled(t, fmt.Sprintf(text, c.lifetime, c.restart))
		if err != nil {
			t.Fatal(err)
		}
		if got := p.Footprint(program.Nominal).Queued.Bytes / (1 << 20); math.Abs(got-c.wantMiB) > 0.5 {
			t.Errorf("%+v: %v MiB at the peak", c, got)
		}
	}
}

func TestALifetimeInRequestsIsOfThoseBesideIt(t *testing.T) {
	p, _, _ := compiled(t, `{name: w, requests: 20000, threads: 2, phases: [{name: a, share: 1, weights: {small: 0}}, {name: b, share: 1, weights: {big: 0}}],
  kinds: [{name: small, objects: {size: 1KiB, lifetime: 100 requests}}, {name: big, objects: {size: 64KiB, temporary: 1}}]}`)
	if got := p.Footprint(program.Nominal).Queued.Bytes / 1024; math.Abs(got/200-1) > 0.05 {
		t.Errorf("%v KiB are held, want 100 for each thread", got)
	}
}

func TestTheLiveSizeHoldsARareObject(t *testing.T) {
	p, _, _ := compiled(t, "{name: w, requests: 2000, threads: 2, objects: [{count: 100, size: 64}, {count: 0.01, size: 32MiB}]}")
	if got := p.Footprint(program.Nominal).Live.Bytes / (1 << 20); got < 32 || got > 33 {
		t.Errorf("got %v MiB", got)
	}
}

func TestARestartCutsLifetimesShort(t *testing.T) {
	p, _, _ := compiled(t, "{name: w, requests: 400, threads: 1, objects: {size: 1MiB, lifetime: 300MiB}, phases: [{name: a, share: 1, restart: true}]}")
	curve := p.SurvivalCurve()
	if len(curve) != 2 || curve[0].Fate != program.Restarted || math.Abs(curve[0].Share-0.75) > 0.01 || math.Abs(curve[0].AgeBytes/(150<<20)-1) > 0.01 {
		t.Errorf("got %v", curve)
	}
}

func TestRequestsThatQueueBehindASlowOneAreWarnedOf(t *testing.T) {
	const text = "{name: w, requests: 4000, threads: %d, rate: 2000/s, kinds: [{name: fast, weight: 99, wait: 1ms, objects: {size: 64}}, {name: slow, wait: 200ms}]}"
	if _, warnings, _ := compiled(t, fmt.Sprintf(text, 32)); len(warnings) != 1 || !strings.Contains(warnings[0], "use 400 threads") {
		t.Errorf("got %q", warnings)
	}
	if _, warnings, _ := compiled(t, fmt.Sprintf(text, 400)); len(warnings) > 0 {
		t.Errorf("got %q", warnings)
	}
}
