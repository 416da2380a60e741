package yamldoc

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gcbench/gcbench/internal/base/fault"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "# title\nname: café\nbase: &base {size: 2}\nitem:\n  <<: *base\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean": clean, "crlf": strings.ReplaceAll(clean, "\n", "\r\n"), "bom": "\ufeff" + clean, "utf-16": utf16,
		"windows-1252": strings.ReplaceAll(clean, "é", "\xe9"), "upper": strings.ReplaceAll(clean, "item", "Item"),
		"no-break": strings.ReplaceAll(clean, " ", "\u00a0"), "closed": clean + "---\n",
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		root, err := load(path)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := root.Get("name"); got.Text != "café" || got.Line != 2 || root.Get("item").Get("size").Text != "2" {
			t.Errorf("%s: read %+v", name, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for text, want := range map[string]string{
		bomb:                        "over the limit of 20000 values",
		"```yaml\na: 1\n```":        "remove the lines of Markdown's code fence",
		"a: &a [*a]":                "over the limit",
		"# nothing\n":               "f: the file is empty",
		"a: 1\nb: 2\nA: 3":          `f:3: "A" is given twice, first on line 1`,
		"a:\n\tb: 1":                "f:2: not valid YAML: found character that cannot start any token; indent with spaces",
		"a: 1\n---\nb: 2":           "f:3: a second YAML document",
		"heaps: [1,5x, 2x]":         "f:1: 1,5x is ambiguous",
		"compute: [10,000]":         "write 10000 for one value",
		"replace: [0,5]":            "f:1: 0,5 is ambiguous",
		"size: {24: 0,5, 32: 0,5}":  "f:1: 0,5 is ambiguous",
		"a: {count: 1,000, b: 2}\n": "f:1: 1,000 is ambiguous",
	} {
		if _, err := Parse("f", text); err == nil || !strings.Contains(err.Error(), want) || fault.ExitCode(err) != fault.ExitBadInput {
			t.Errorf("%.30q gave %v, want %q", text, err, want)
		}
	}
	if root, err := Parse("f", "cpus: [1,2,4]"); err != nil || len(root.Get("cpus").Items) != 3 {
		t.Errorf("a list with no spaces gave %v", err)
	}
}
