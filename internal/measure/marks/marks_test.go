package marks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMarksComeBackEvenFromAProgramThatWasKilled(t *testing.T) {
	path := filepath.Join(t.TempDir(), "marks")
	if got, err := Read(path); got != nil || err != nil {
		t.Fatalf("with no file: %v, %v", got, err)
	}
	want := []Mark{{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, {PID: 1, StartNs: 1 << 60, EndNs: 1<<60 + 1, GCCPUNs: Unknown}}
	for _, m := range want {
		if err := Append(path, m); err != nil {
			t.Fatal(err)
		}
	}
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for tail, problem := range map[string]string{
		"":                                      "",
		`{"format_version":1,"pid`:              "",
		"hello\n":                               "marks:3: this is not the mark",
		"{}\n":                                  "marks:3: this is not the mark",
		strings.Repeat("x", 10_000):             "marks:3: this is not the mark",
		`{"format_version":2,"pid":"a"}` + "\n": "upgrade gcbench",
	} {
		if err := os.WriteFile(path, append(slices.Clip(whole), tail...), 0o666); err != nil {
			t.Fatal(err)
		}
		got, err := Read(path)
		if !slices.Equal(got, want) || (err == nil) != (problem == "") || err != nil && !strings.Contains(err.Error(), problem) {
			t.Errorf("ending in %.30q: %v, %v", tail, got, err)
		}
	}
}
