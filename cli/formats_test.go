package cli

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/plan/own"
)

// formats asks both the shipped schemas and the loader about a YAML file.
type formats struct {
	t       *testing.T
	schemas map[string]*jsonschema.Schema
	kinds   []target.Kind
	machine host.Machine
	// dir is where the file is taken to be. It holds what the examples refer to.
	dir string
}

func shippedSchema(kind string) string { return "../schemas/" + kind + ".schema.json" }

func newFormats(t *testing.T) *formats {
	t.Helper()
	f := &formats{t: t, schemas: map[string]*jsonschema.Schema{}, kinds: catalog.Kinds(), machine: host.Probe(), dir: filepath.Join(t.TempDir(), "app")}
	for _, kind := range fileKinds {
		var err error
		if f.schemas[kind], err = jsonschema.NewCompiler().Compile(shippedSchema(kind)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.MkdirAll(filepath.Join(f.dir, "parser"), 0o777); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(f.dir, "small.yaml"), "{name: small, requests: 10, objects: {size: 16}}")
	writeFile(t, filepath.Join(f.dir, "workload.yaml"), readFile(t, "starter/workload.yaml"))
	return f
}

// judge returns what each finds wrong with the text.
func (f *formats) judge(kind, text string) (bySchema, byLoader error) {
	f.t.Helper()
	return f.schemas[kind].Validate(documents(f.t, text)[0]), f.load(kind, text)
}

func (f *formats) load(kind, text string) error {
	root, err := yamldoc.Parse(filepath.Join(f.dir, "file.yaml"), text)
	var d yamldoc.Decoder
	switch {
	case err != nil:
	case kind == "sweep":
		_, err = plan.Decode(root, f.kinds, f.machine)
	case own.LooksLike(root):
		own.Decode(&d, root)
	default:
		compile.Decode(&d, root)
	}
	return errors.Join(err, d.Err())
}

func (f *formats) wantValid(where, text string) {
	f.t.Helper()
	kind := "workload"
	if strings.Contains("\n"+text, "\nworkloads:") {
		kind = "sweep"
	}
	if err := errors.Join(f.judge(kind, text)); err != nil {
		f.t.Errorf("%s: %v", where, err)
	}
}

// documents reads YAML as an editor does, into JSON's values.
func documents(t *testing.T, text string) (values []any) {
	t.Helper()
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var node yaml.Node
		var value any
		err := decoder.Decode(&node)
		if errors.Is(err, io.EOF) {
			return values
		}
		keysAsText(&node)
		if err = errors.Join(err, node.Decode(&value)); err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		values = append(values, value)
	}
}

func keysAsText(n *yaml.Node) {
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 && child.ShortTag() == "!!int" {
			child.Tag = "!!str"
		}
		keysAsText(child)
	}
}

// asYAML relies on JSON being YAML.
func asYAML(t *testing.T, value any) string {
	t.Helper()
	text, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
