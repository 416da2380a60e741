package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/record"
)

// The bar is all that differs on a terminal. With no colour there, NO_COLOR has nothing to turn off.
func TestATerminalGetsNoEscapeSequences(t *testing.T) {
	var out strings.Builder
	p := &progress{out: &out, terminal: true}
	p.Progress(nil, 0, 2, time.Minute)
	p.Note("a program printed \x1b[31mred")
	p.Progress(&record.Fork{Outcome: record.Outcome{Status: record.OK}}, 1, 2, time.Second)
	p.finish()
	if text := out.String(); !strings.Contains(text, "(1/2)") || strings.Contains(text, "\x1b") {
		t.Errorf("the terminal got %q", text)
	}
}
