package cli

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/base/schema"
)

func TestTheShippedSchemasAreCurrent(t *testing.T) {
	for _, kind := range fileKinds {
		var text strings.Builder
		if err := writeSchema(&text, kind); err != nil {
			t.Fatal(err)
		}
		if text.String() != readFile(t, shippedSchema(kind)) {
			t.Errorf("%s is out of date; run 'make schemas'", shippedSchema(kind))
		}
	}
}

func TestEveryShippedFileIsValid(t *testing.T) {
	f := newFormats(t)
	for _, dir := range []string{"../configs", "../workloads", "../scripts/article/sweeps", "starter"} {
		paths, _ := filepath.Glob(dir + "/*.yaml")
		if len(paths) == 0 {
			t.Errorf("%s has no files", dir)
		}
		for _, path := range paths {
			f.wantValid(path, readFile(t, path))
		}
	}
	commentedOut := regexp.MustCompile(`(?m)^( *)# (- | *[a-z_.]+:\s)`)
	for _, kind := range fileKinds {
		text := readFile(t, "starter/"+kind+".yaml")
		if !commentedOut.MatchString(text) {
			t.Errorf("the starter %s suggests no keys", kind)
		}
		f.wantValid("the starter "+kind+" with every key that it suggests", commentedOut.ReplaceAllString(text, "$1$2"))
	}
}

func TestBothRefuseBadFiles(t *testing.T) {
	f := newFormats(t)
	for kind, files := range map[string][]string{
		"sweep": {
			"[xalan]",
			"{workloads: xalan, heaps: 64}",
			"{workloads: xalan, heaps: {from: default, to: 4x, steps: 2}}",
			"{workloads: xalan, collectors: g1}",
			"{workloads: xalan, collectors: {use: go, pause_goal: 50ms}}",
			"{workloads: xalan, collectors: {use: jvm/g1, flags: Xmn64m}}",
			"{workloads: xalan, precision: 1%}",
			"{workloads: xalan, pin: two}",
			"{workloads: {name: w, requests: 1, objects: {size: 8, shape: star}}}",
			"{workloads: {name: w, command: [app], bench: Parse}}",
		},
		"workload": {
			"{name: w, requests: 1}",
			"{name: " + strings.Repeat("w", 65) + ", requests: 1, objects: {size: 8}}",
			"{name: w, requests: 1, objects: {size: {small: 1}}}",
			"{name: w, command: app, gotest: go/parser}",
			"{name: w, command: [app, '|', cat]}",
			"{name: w, command: app, env: {GOGC: 200}}",
			"{name: w, command: app, ready: up, load: load, iteration_end: end}",
			"{name: w, gotest: ./...}",
		},
	} {
		for _, text := range files {
			if bySchema, byLoader := f.judge(kind, text); bySchema == nil || byLoader == nil {
				t.Errorf("%s\nschema: %v\nloader: %v", text, bySchema, byLoader)
			}
		}
	}
}

// agreement changes each value of a valid file in many ways, and wants one verdict on each.
type agreement struct {
	*formats
	kind     string
	document any
	// seen holds every key that was tried.
	seen map[string]bool
	// bounds finds the range in a refusal. beyond matches those that no schema could make.
	bounds, beyond *regexp.Regexp
}

func TestTheSchemasAndTheLoaderAgree(t *testing.T) {
	a := &agreement{
		formats: newFormats(t), seen: map[string]bool{},
		bounds: regexp.MustCompile(`give a value from ([\d.]+) to ([\d.]+)$`),
		beyond: regexp.MustCompile(strings.Join([]string{
			`[a-zA-Z%] is out of range`, // a bound on a value with a unit
			`there is no f|no such file|unknown workload|may use only CPUs`,
			`has no group|name is empty|holds no entry|rarer than|cannot form a|from and to must|comes twice|none of these heaps`,
			// One key against another.
			`unknown kind|share of compute|have no arrivals|allocates nothing|weight of 0|a share above 0|gets none of|sweep's machine has|more together than apart`,
			`over the limit of|no workload or collector of this sweep has the key`,
		}, "|")),
	}
	for _, a.kind = range fileKinds {
		for _, a.document = range documents(t, readFile(t, "testdata/every-key/"+a.kind+"s.yaml")) {
			if err := a.compare(nil); err != nil {
				t.Fatal(err)
			}
			a.changeWithin(a.document)
		}
	}
	a.kind = "sweep"
	tried := map[string]bool{}
	for _, kind := range a.kinds {
		for _, o := range kind.Options() {
			variant := map[string]any{"use": kind.Name, o.Name: nil}
			a.document, a.seen[o.Name] = map[string]any{"workloads": "small.yaml", "heaps": "64MiB", "collectors": variant}, true
			// Collectors share most of their options.
			if same := o.Name + asYAML(t, schema.Describe([]schema.Key{o})); !tried[same] {
				tried[same] = true
				a.change(nil, func(value any) { variant[o.Name] = value })
			}
		}
	}
	for _, key := range describedKeys(documents(t, readFile(t, shippedSchema("sweep")))[0]) {
		if !a.seen[key] {
			t.Errorf("testdata/every-key lacks %s", key)
		}
	}
}

// compare returns the loader's verdict on the document as it stands.
func (a *agreement) compare(changed any) error {
	text := asYAML(a.t, a.document)
	bySchema, byLoader := a.schemas[a.kind].Validate(a.document), a.load(a.kind, text)
	switch {
	case bySchema != nil && byLoader == nil:
		a.t.Errorf("only the schema refuses %v in %s", changed, strings.Join(strings.Fields(text), " "))
	case bySchema == nil && byLoader != nil && !a.beyond.MatchString(byLoader.Error()):
		a.t.Errorf("only the loader refuses %v: %v", changed, byLoader)
	}
	return byLoader
}

func (a *agreement) changeWithin(value any) {
	switch parent := value.(type) {
	case []any:
		for i, item := range parent {
			a.change(item, func(value any) { parent[i] = value })
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(parent)) {
			item := parent[key]
			delete(parent, key)
			_ = a.compare("no " + key)
			a.seen[key] = true
			if key == "vary" {
				parent[key] = item // what its values may be depends on the workloads
				continue
			}
			a.change(item, func(value any) { parent[key] = value })
		}
		parent["unheard_of"] = 1
		_ = a.compare("an unknown key")
		delete(parent, "unheard_of")
	}
}

// change tries a value of each type, and both sides of each bound that the loader names.
func (a *agreement) change(original any, set func(any)) {
	try := func(value any) error {
		set(value)
		return a.compare(value)
	}
	for _, value := range []any{nil, true, 0, 0.25, 2, "", "word", "off", "auto", "5ms", "16MiB", "25%", "3x", "9/s", []any{}, []any{2}, map[string]any{}} {
		_ = try(value)
	}
	if err := try(-1); err != nil {
		if match := a.bounds.FindStringSubmatch(err.Error()); match != nil {
			for _, text := range match[1:] {
				// A float64 cannot tell the neighbours of the largest seed apart.
				if bound, _ := strconv.ParseFloat(text, 64); bound < 1<<53 {
					_, _, _ = try(bound-1), try(bound), try(bound+1)
				}
			}
		}
	}
	set(original)
	a.changeWithin(original)
}

func describedKeys(schema any) (keys []string) {
	switch s := schema.(type) {
	case []any:
		for _, item := range s {
			keys = append(keys, describedKeys(item)...)
		}
	case map[string]any:
		if properties, found := s["properties"].(map[string]any); found {
			keys = slices.Collect(maps.Keys(properties))
		}
		keys = append(keys, describedKeys(slices.Collect(maps.Values(s)))...)
	}
	return keys
}
