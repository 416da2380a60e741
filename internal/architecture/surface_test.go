package architecture

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	_ "github.com/gcbench/gcbench/cli"
)

const released = "testdata/released/"

var release = flag.Bool("release", false, "store today's API and surface in "+released)

// binaryFolder holds the gcbench that the tests share.
var binaryFolder string

func TestMain(m *testing.M) {
	var err error
	if binaryFolder, err = os.MkdirTemp("", "gcbench-surface"); err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(binaryFolder) }()
	m.Run()
}

var build = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-buildvcs=false", "-o", binaryFolder, module+"cmd/gcbench").CombinedOutput()
})

func gcbench(t *testing.T, args ...string) []byte {
	t.Helper()
	if output, err := build(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), filepath.Join(binaryFolder, "gcbench"), args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("gcbench %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return stdout
}

func read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func store(t *testing.T, name string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, data, 0o644); err != nil {
		t.Fatal(err)
	}
}

// wantSuperset wants each line of a released list among today's.
func wantSuperset(t *testing.T, list string, today []string) {
	t.Helper()
	slices.Sort(today)
	today = slices.Compact(today)
	if *release {
		store(t, released+list, []byte(strings.Join(today, "\n")+"\n"))
	}
	for line := range strings.Lines(string(read(t, released+list))) {
		line = strings.TrimSpace(line)
		if !slices.Contains(today, line) {
			t.Errorf("%s: %q was released, and is gone or changed", list, line)
		}
	}
}

func TestTheReleasedCommandsAndFlagsStillHold(t *testing.T) {
	wantSuperset(t, "commands.txt", describeCommand(t))
}

var (
	commandsInHelp = regexp.MustCompile(`(?s)\nAvailable Commands:\n(.*?)\n\n`)
	flagInHelp     = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)(?: (\S+))?  .*?(?: \(default (.*)\))?$`)
)

// describeCommand gives each fact a line of its own, so that a new shorthand is an addition.
func describeCommand(t *testing.T, words ...string) []string {
	t.Helper()
	help := string(gcbench(t, slices.Concat(words, []string{"--help"})...))
	command := strings.TrimSpace("gcbench " + strings.Join(words, " "))
	lines := []string{command}
	_, flags, _ := strings.Cut(help, "\nFlags:\n")
	for _, match := range flagInHelp.FindAllStringSubmatch(flags, -1) {
		name := command + " " + match[2]
		if match[1] != "" {
			lines = append(lines, name+" shorthand "+match[1])
		}
		if match[3] == "" {
			lines = append(lines, name+" is a switch")
		} else {
			lines = append(lines, name+" takes "+match[3])
		}
		if match[4] == "" {
			lines = append(lines, name+" has no default")
		} else {
			lines = append(lines, name+" default "+match[4])
		}
	}
	if match := commandsInHelp.FindStringSubmatch(help); match != nil {
		for line := range strings.Lines(match[1]) {
			lines = append(lines, describeCommand(t, slices.Concat(words, strings.Fields(line)[:1])...)...)
		}
	}
	return lines
}

func TestTheReleasedKeysStillHold(t *testing.T) {
	for _, kind := range []string{"sweep", "workload"} {
		var root schema
		if err := json.Unmarshal(gcbench(t, "schema", kind), &root); err != nil {
			t.Fatal(err)
		}
		wantSuperset(t, kind+"-keys.txt", root.describe(kind, root.Definitions, nil))
	}
}

// A schema is the part of a JSON Schema that names keys and their words.
type schema struct {
	Ref                  string `json:"$ref"`
	Definitions          map[string]*schema
	Properties           map[string]*schema
	AdditionalProperties *schema
	PropertyNames        *schema
	Items                *schema
	AllOf, AnyOf, OneOf  []*schema
	If, Then, Else       *schema
	Enum                 []json.RawMessage
	refusesAll           bool
}

// UnmarshalJSON also takes true and false, which are schemas too.
func (s *schema) UnmarshalJSON(data []byte) error {
	if allows, err := strconv.ParseBool(string(data)); err == nil {
		s.refusesAll = !allows
		return nil
	}
	type plain schema
	return json.Unmarshal(data, (*plain)(s))
}

// describe lists the key paths and enum values below at. Open holds the references being followed, as one may recur.
func (s *schema) describe(at string, definitions map[string]*schema, open []string) []string {
	if s == nil || s.refusesAll || slices.Contains(open, s.Ref) {
		return nil
	}
	if s.Ref != "" {
		return definitions[strings.TrimPrefix(s.Ref, "#/definitions/")].describe(at, definitions, append(slices.Clip(open), s.Ref))
	}
	lines := []string{at}
	add := func(at string, below *schema) {
		lines = append(lines, below.describe(at, definitions, open)...)
	}
	for _, value := range s.Enum {
		lines = append(lines, at+" = "+string(value))
	}
	for key, below := range s.Properties {
		add(at+"."+key, below)
	}
	add(at+".*", s.AdditionalProperties)
	add(at+".(key)", s.PropertyNames)
	add(at+"[]", s.Items)
	for _, branch := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf, []*schema{s.Else}) {
		add(at, branch)
	}
	if s.If == nil || s.If.Properties["use"] == nil {
		add(at, s.Then)
		return lines
	}
	// Collectors share the names of options, so one that loses an option must not hide behind the others.
	for _, collector := range s.If.Properties["use"].Enum {
		add(at+"{"+strings.Trim(string(collector), `"`)+"}", s.Then)
	}
	return lines
}

// scaledUnit is the part of a table's header that follows the size of its figures.
var scaledUnit = regexp.MustCompile(` \(([nµm]?s|([KMGT]i)?B)\)`)

func TestTheReleasedColumnsStillHold(t *testing.T) {
	runs := t.TempDir()
	run := filepath.Join(runs, "run")
	trends := t.TempDir()
	gcbench(t, "run", "testdata/sweep.yaml", "--out", run)
	gcbench(t, "history", runs, "--out", trends)
	outputs := map[string][]byte{
		"iterations.csv": read(t, filepath.Join(run, "iterations.csv")),
		"summary.csv":    read(t, filepath.Join(run, "summary.csv")),
		"history.csv":    read(t, filepath.Join(trends, "history.csv")),
		"log.csv":        gcbench(t, "log", "testdata/gctrace.txt", "--format", "csv"),
	}
	tables, err := filepath.Glob(filepath.Join(run, "tables", "*.csv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range tables {
		outputs["tables/"+filepath.Base(table)] = scaledUnit.ReplaceAll(read(t, table), nil)
	}
	var lines []string
	for name, data := range outputs {
		header, err := csv.NewReader(bytes.NewReader(data)).Read()
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		// With its place in the line, a new column passes only after the released ones.
		for i, column := range header {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %03d %s", name, i+1, column)))
		}
	}
	wantSuperset(t, "columns.txt", lines)
}

func TestTheReleasedWarningCodesStillHold(t *testing.T) {
	var codes []string
	for _, file := range []string{"warning.go", "warn/warn.go"} {
		source, err := os.ReadFile("../base/warning/" + file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`Code(?: = |\()"(\w+)"`).FindAllSubmatch(source, -1) {
			codes = append(codes, string(match[1]))
		}
	}
	wantSuperset(t, "warnings.txt", codes)
}
