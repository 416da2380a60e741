package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/gcbench/gcbench/runner"
)

// The bar is all that differs on a terminal. With no colour there, NO_COLOR has nothing to turn off.
func TestATerminalGetsNoEscapeSequences(t *testing.T) {
	var out strings.Builder
	p := &progress{out: &out, terminal: true}
	p.show(runner.Progress{Total: 2, Left: time.Minute})
	p.Note("a program printed \x1b[31mred")
	p.show(runner.Progress{Done: 1, Total: 2, Left: time.Second, Fork: "w fork 0", Status: "ok"})
	p.finish()
	if text := out.String(); !strings.Contains(text, "(1/2)") || strings.Contains(text, "\x1b") {
		t.Errorf("the terminal got %q", text)
	}
}
