package compile

import (
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/workloads"
)

func decodeText(text string) (*workloads.Workload, error) {
	root, err := yamldoc.Parse("w.yaml", text)
	if err != nil {
		return nil, err
	}
	var d yamldoc.Decoder
	return Decode(&d, root), d.Err()
}

func compileBuiltIn(t *testing.T, name string, cpus int) *program.Program {
	t.Helper()
	w, err := Load(name)
	if err != nil {
		t.Fatal(err)
	}
	p, warnings := Program(w, cpus)
	if w.Name != name || w.Description == "" || len(warnings) > 0 {
		t.Errorf("%s is named %q, described as %q, and warns %q", name, w.Name, w.Description, warnings)
	}
	return p
}

func near(got, want, share float64) bool { return math.Abs(got-want) <= share*want }

func TestBuiltInWorkloadsCompile(t *testing.T) {
	for _, name := range BuiltIn.Names() {
		compileBuiltIn(t, name, 36)
	}
	small := compileBuiltIn(t, "many-small", 2).Footprint(program.Go)
	buffer := compileBuiltIn(t, "one-buffer", 2).Footprint(program.Go)
	if !near(small.Live.Bytes, buffer.Live.Bytes, 0.001) || small.Allocated != buffer.Allocated || buffer.Live.Objects != 2 {
		t.Errorf("the twins differ by more than their pointers: %+v and %+v", small, buffer)
	}
}

// meanAndMedian returns the sizes of the objects that a request allocates on a JVM.
func meanAndMedian(p *program.Program) (mean, median float64) {
	var sizes []float64
	for _, g := range p.Groups {
		for i := range g.Kept.Count + g.Temporaries {
			sizes = append(sizes, float64(program.JVMCompressed.Size(g.Kept.Classes[g.Kept.Tape[i%len(g.Kept.Tape)]].Holder)))
		}
	}
	slices.Sort(sizes)
	allocated := p.Footprint(program.JVMCompressed).Allocated
	return allocated.Bytes / allocated.Objects, sizes[len(sizes)/2]
}

func TestMainWorkloadsFollowDaCapo(t *testing.T) {
	for ours, theirs := range map[string]string{"xalan": "xalan", "petclinic": "spring"} {
		text, err := os.ReadFile("../../../../shared/dacapo/" + theirs + "/stats-nominal.yml")
		if err != nil {
			t.Skip("DaCapo's statistics are not beside the checkout")
		}
		stated := func(key string) float64 {
			n, _ := strconv.ParseFloat(string(regexp.MustCompile(key + `: \[\d+, (\d+)`).FindSubmatch(text)[1]), 64)
			return n
		}
		mean, median := meanAndMedian(compileBuiltIn(t, ours, 1))
		if !near(mean, stated("AOA"), 0.05) || median != stated("AOM") {
			t.Errorf("%s: objects have mean %.1f and median %v, and DaCapo's %v and %v", ours, mean, median, stated("AOA"), stated("AOM"))
		}
		if live := compileBuiltIn(t, ours, 32).Footprint(program.JVMCompressed).Live.Bytes / (1 << 20); !near(live, stated("GMD"), 0.12) {
			t.Errorf("%s: %.1f MiB is live on 32 threads, and DaCapo's minimum heap is %v", ours, live, stated("GMD"))
		}
	}
}

func TestEveryStretchOfTheTapeHoldsTheWeights(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		weights := rapid.SliceOfN(rapid.Float64Range(0.001, 1), 2, 8).Draw(t, "weights")
		total := 0.0
		for _, weight := range weights {
			total += weight
		}
		for i := range weights {
			weights[i] /= total
		}
		from := rapid.IntRange(0, program.TapeLength-1).Draw(t, "from")
		stretch := spread(weights)[from:rapid.IntRange(from, program.TapeLength).Draw(t, "to")]
		for class, weight := range weights {
			count := len(stretch) - len(slices.DeleteFunc(slices.Clone(stretch), func(c uint8) bool { return int(c) == class }))
			if math.Abs(float64(count)-weight*float64(len(stretch))) > 3 {
				t.Fatalf("class %d with weight %v has %d of %d places", class, weight, count, len(stretch))
			}
		}
	})
}

func TestObjectsSnapNearTheirSizeAndKeepTheirFields(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		refs := rapid.IntRange(0, 20).Draw(t, "refs")
		bytes := rapid.IntRange(8*refs+24, 5000).Draw(t, "bytes")
		class := compileStructure(workloads.Objects{Count: 1, Sizes: []workloads.Size{{Bytes: bytes, Share: 1}}, Refs: refs, Shape: "flat"}).Classes[0]
		fields := refs + min(1, class.Payload.Bytes)
		if !near(float64(class.Holder.Bytes+class.Payload.Bytes), float64(bytes), 0.21) || class.Holder.Refs < fields {
			t.Fatalf("%d bytes with %d refs became %+v", bytes, refs, class)
		}
	})
}

func TestWaysOfWritingAWorkloadGiveOneProgram(t *testing.T) {
	var hashes []string
	for _, text := range []string{
		"name: w\nrequests: 2000\nthreads: cpus\nobjects:\n- count: 10\n  size: {24: 0.5, 1024: 0.5}\n  refs: 2\n  shape: tree\n  temporary: 0.9",
		"Name: w\nREQUESTS: 2e3\nobjects:\n  Count: '10'\n  size: {1kib: 3, 24B: 3}\n  shape: Tree\n  temporary: 0,9",
		"{name: other, requests: 2_000, threads: 4, objects: [{count: 10, size: {24: 50%, 1k: 50%}, shape: tree, temporary: 90%}]}",
	} {
		w, err := decodeText(text)
		if err != nil {
			t.Fatal(err)
		}
		p, _ := Program(w, 4)
		hashes = append(hashes, p.Hash())
	}
	if len(slices.Compact(slices.Clone(hashes))) != 1 {
		t.Errorf("the programs differ: %v", hashes)
	}
}

func TestRefusals(t *testing.T) {
	const head = "name: w\nrequests: 1\n"
	for text, want := range map[string]string{
		head:                                                        "w.yaml:1: the workload allocates nothing",
		"name: w\nobjects: {size: 8}":                               `"requests" is missing`,
		head + "objets: {size: 8}":                                  `w.yaml:3: unknown key "objets"; did you mean "objects"?`,
		head + "objects: {size: 8, count: -1}":                      "w.yaml:3: count: -1 is out of range",
		head + "objects: {size: 8, temporary: .nan}":                "not a finite number",
		head + "objects: {size: 8, temporary: 90}":                  "from 0 to 1",
		head + "objects: {size: 0}":                                 "size: 0 is out of range",
		head + "objects: {size: {8: 1, 16: 0}}":                     "a weight must be above 0",
		head + "objects: {size: {8: 1, 1MiB: 0.00001}}":             "rarer than the limit",
		head + "objects: {size: 8, count: 2, refs: 0, shape: list}": "cannot form a list",
		head + "objects: {size: 8, shape: three}":                   `did you mean "tree"`,
		head + "threads: cpu\nobjects: {size: 8}":                   `w.yaml:3: threads: "cpu" is neither a count nor "cpus"`,
		head + "rate: 500\nobjects: {size: 8}":                      "write one such as 500/s",
		head + "pools: {size: 32, entry: {size: 8}}":                "has no unit",
		head + "pools: {size: 1KiB, entry: {size: 1MiB}}":           "holds no entry",
		head + "pools: {size: 1TiB, entry: {size: 8}}":              "over the limit",
		head + "pools: [{name: a, size: 1m, entry: {size: 8}}, {name: A, size: 1m, entry: {size: 8}}]": "two pools are named",
	} {
		if _, err := decodeText(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestASharedPoolSaysThatItIsReadOnly(t *testing.T) {
	w, err := decodeText("{name: w, requests: 1, pools: {size: 2MiB, entry: {size: 1MiB}, replace: 1, stores: {young: 1}}}")
	if err != nil {
		t.Fatal(err)
	}
	for cpus, shared := range map[int]bool{2: false, 3: true} {
		p, warnings := Program(w, cpus)
		if readOnly := p.Footprint(program.Go).Allocated.Bytes == 0; readOnly != shared || len(warnings) > 0 != shared {
			t.Errorf("on %d threads the pool is %+v, with warnings %q", cpus, p.Pools[0], warnings)
		}
	}
}
