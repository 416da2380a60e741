package gotest

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The hook is source for package testing, and not for gcbench, hence its suffix.
//
//go:embed hook/*.go.txt
var hook embed.FS

// hookCalls go just after the opening of a function of testing's, on the same line, so that no line number moves.
var hookCalls = [][2]string{
	{"func (b *B) ResetTimer() {", "defer b.gcbenchReset();"},
	{"func (b *B) StartTimer() {", "if !b.timerOn { defer b.gcbenchStart() };"},
	{"func (b *B) StopTimer() {", "if b.timerOn { defer b.gcbenchStop() };"},
	{"func (b *B) doBench() BenchmarkResult {", "defer b.gcbenchDone();"},
}

// writeOverlay writes, into dir, the file for go's -overlay that hooks the
// timer of that GOROOT's package testing. It changes nothing in GOROOT.
func writeOverlay(dir, goroot string) (path string, err error) {
	pkg := filepath.Join(goroot, "src", "testing")
	original, err := os.ReadFile(filepath.Join(pkg, "benchmark.go"))
	if err != nil {
		return "", err
	}
	hooked := string(original)
	for _, call := range hookCalls {
		if strings.Count(hooked, call[0]) != 1 {
			return "", fmt.Errorf("package testing in %s has no %q to follow its timer by; upgrade gcbench, or run the test binary as a command", goroot, call[0])
		}
		hooked = strings.Replace(hooked, call[0], call[0]+call[1], 1)
	}
	files := map[string][]byte{"benchmark.go": []byte(hooked)}
	for _, name := range []string{"hook", "unix", "windows"} {
		if files["gcbench"+name+".go"], err = hook.ReadFile("hook/" + name + ".go.txt"); err != nil {
			return "", err
		}
	}
	replace := map[string]string{}
	for name, text := range files {
		replace[filepath.Join(pkg, name)] = filepath.Join(dir, name)
		err = cmp.Or(err, os.WriteFile(filepath.Join(dir, name), text, 0o666))
	}
	text, encodeErr := json.Marshal(map[string]map[string]string{"Replace": replace})
	path = filepath.Join(dir, "overlay.json")
	return path, cmp.Or(err, encodeErr, os.WriteFile(path, text, 0o666))
}
