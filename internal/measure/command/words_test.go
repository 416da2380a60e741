package command_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/measure/command"
)

func TestSplitWordsUndoesAShellsQuoting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("ab é\t\n'\"\\$|&;*"))), 1, 4).Draw(t, "words")
		var quoted []string
		for _, word := range want {
			quoted = append(quoted, escape.Shell(word))
		}
		if got, err := command.SplitWords(strings.Join(quoted, "  ")); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%s gave %q, %v", quoted, got, err)
		}
	})
}

func TestSplitWords(t *testing.T) {
	got, err := command.SplitWords(`C:\bin\load a\ b "c \"d\"" $HOME http://localhost/?a=1&b=2`)
	if want := []string{`C:\bin\load`, "a b", `c "d"`, "$HOME", "http://localhost/?a=1&b=2"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	for line, want := range map[string]string{" ": "empty", `a "b`: "never closed", "a | b": "shell", "a >out": "shell", "a && b": "shell"} {
		if _, err := command.SplitWords(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}
