package calibration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gcbench/gcbench/internal/base/fault"
)

func TestBuiltInIsValidated(t *testing.T) {
	for _, model := range []string{"go", "serial", "parallel", "g1", "zgc", "shenandoah"} {
		if p := BuiltIn().Price(model, ""); p.Errors() == nil || len(p.Fit.Residuals) == 0 || BuiltIn().Quick {
			t.Errorf("model/%s has no whole, validated fit", model)
		}
	}
}

// Every later release must open this file, and lose nothing of it. Never rewrite it.
func TestFormat1Opens(t *testing.T) {
	want, err := os.ReadFile("testdata/format-1.json")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "copy.json")
	if err := os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(string(want), "\n", "\r\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	f, err := Read(path)
	if err == nil {
		err = f.Write(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(path)
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Error(diff)
	}
}

const fit = `{"model": "go", "unit_costs_ps": {"a": 1}}`

var badFiles = map[string]string{
	"":                                       "f:1: not a calibration, as it is not whole JSON",
	"{\n\"collectors\": [\n":                 "f:3: not a calibration, as it is not whole JSON",
	`{"format_version": 1}`:                  "lacks format_version or collectors",
	`{"format_version": 2, "collectors": 5}`: "upgrade gcbench",
	"{\"format_version\": 1,\n\"collectors\": 5}":                                                               `f:2: not a calibration, as "collectors" holds a number`,
	`{"format_version": 1, "collectors": [{"model": "go"}]}`:                                                    "lacks model or unit_costs_ps",
	`{"format_version": 1, "collectors": [` + fit + ",\n" + fit + "]}":                                          "f:2: go is there twice",
	`{"format_version": 1, "collectors": [{"model": "go", "unit_costs_ps": {` + "\n\n" + `"mark_object": 0}}]}`: "f:3: mark_object of go is 0",
}

func TestBadFiles(t *testing.T) {
	for text, want := range badFiles {
		if _, err := parse("f", []byte(text)); fault.ExitCode(err) != fault.ExitBadInput || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range badFiles {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := parse("f", data)
		if err != nil {
			return
		}
		p := file.Price("go", "serial")
		p.Beyond(Use{CPUs: 1, LiveBytes: 1})
		if _, err := parse("brief", p.Brief()); err != nil {
			t.Fatal(err)
		}
	})
}

func TestBeyond(t *testing.T) {
	f := &File{Collectors: []Fit{
		{Model: "go", Validation: &Validation{Range: Range{MaxCPUs: 2, MinHeap: 3, MaxHeap: 8, MaxLiveBytes: 100}}}, {Model: "g1"},
	}}
	for _, c := range []struct {
		model string
		use   Use
		want  string
	}{
		{"go", Use{CPUs: 2, HeapBytes: 250, LiveBytes: 100}, "[]"},
		{"go", Use{CPUs: 3, HeapBytes: 400, LiveBytes: 100}, "it has 3 cores"},
		{"go", Use{CPUs: 1, HeapBytes: 200, LiveBytes: 100}, "its heap is 2x"},
		{"go", Use{CPUs: 1, HeapBytes: 1100, LiveBytes: 100}, "its heap is 11x"},
		{"go", Use{CPUs: 1, LiveBytes: 100}, "no limit"},
		{"go", Use{CPUs: 1, HeapBytes: 1000, LiveBytes: 250}, "keeps 250 B live"},
		{"go", Use{CPUs: 1, HeapBytes: 400, LiveBytes: 100, Unusual: []string{"a rate"}}, "never tried a rate"},
		{"g1", Use{}, "not been validated"},
		{"mine", Use{}, "borrows the unit costs of model/go"},
	} {
		if got := fmt.Sprint(f.Price(c.model, "go").Beyond(c.use)); !strings.Contains(got, c.want) {
			t.Errorf("%s %+v: got %s, want %s", c.model, c.use, got, c.want)
		}
	}
}

func TestManyCoresDoNotExcuseAnUnlikeWorkload(t *testing.T) {
	p := BuiltIn().Price("parallel", "")
	use := Use{CPUs: 32, HeapBytes: 3 * 400 << 20, LiveBytes: 400 << 20}
	if reasons := p.Beyond(use); len(reasons) > 0 {
		t.Errorf("got %q", reasons)
	}
	use.Features = Features{"largest_object_bytes": 16 << 20}
	if got := fmt.Sprint(p.Beyond(use)); !strings.Contains(got, "its largest object is 16 MiB") {
		t.Errorf("got %s", got)
	}
}
