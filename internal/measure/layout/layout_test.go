package layout

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The go command itself judges the merged flags.
func TestALayoutKeepsTheUsersLinkerFlags(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":  "module app\n\ngo 1.23\n",
		"main.go": "package main\n\nvar v string\n\nfunc main() { println(v) }\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		goflags string
		args    []string
		want    string
	}{
		{"", nil, ""},
		{"-trimpath -ldflags=-X=main.v=a", nil, "a"},
		{`"-ldflags=all=-X 'main.v=a b'"`, nil, "a b"},
		{"-ldflags=-X=main.v=a", []string{"-ldflags", "-s -X main.v=c"}, "c"},
		{"", []string{"--ldflags=-X main.v=d"}, "d"},
	} {
		build := func(seed int64) []byte {
			// With no build ID, which hashes the flags, only the layout can differ.
			flags := "-w -buildid= " + Flag(seed)
			goflags, err := InGOFLAGS(c.goflags, flags)
			if err != nil {
				t.Fatal(err)
			}
			cmd := exec.Command("go", append([]string{"build", "-o", "app.exe"}, InArguments(c.args, flags)...)...)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOFLAGS="+goflags, "GOWORK=off")
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", goflags, err, out)
			}
			binary, _ := os.ReadFile(filepath.Join(dir, "app.exe"))
			return binary
		}
		first, second := build(1), build(2)
		// The start of the file is code, well before the recorded flags.
		if code := 100_000; bytes.Equal(first[code:2*code], second[code:2*code]) {
			t.Errorf("%q %q: two seeds gave one layout", c.goflags, c.args)
		}
		if out, err := exec.Command(filepath.Join(dir, "app.exe")).CombinedOutput(); err != nil || strings.TrimSpace(string(out)) != c.want {
			t.Errorf("%q %q: the program printed %q, want %q (error: %v)", c.goflags, c.args, out, c.want, err)
		}
	}
}
