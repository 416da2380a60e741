package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// progress shows a run as a bar on a terminal, and as plain lines anywhere
// else. It draws only between forks, so that it takes no CPU from one.
type progress struct {
	out      io.Writer
	terminal bool
	bar      *progressbar.ProgressBar
}

func newProgress(out io.Writer) *progress {
	file, isFile := out.(*os.File)
	return &progress{out: out, terminal: isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"}
}

// The bar's methods fail only if the terminal does, which leaves nowhere to say so.

func (p *progress) Note(message string) {
	if p.bar != nil {
		_ = p.bar.Clear()
		defer func() { _ = p.bar.RenderBlank() }()
	}
	fmt.Fprintln(p.out, escape.Terminal(message))
}

func (p *progress) Progress(fork *record.Fork, done, total int, left time.Duration) {
	remaining := "about " + left.Round(time.Second).String() + " left"
	if fork != nil && (!p.terminal || fork.Status != record.OK) {
		p.Note(fmt.Sprintf("[%d/%d] %s fork %d: %s in %s, %s",
			done, total, fork.Cell, fork.Fork, fork.Status, units.Seconds(fork.ElapsedSeconds), remaining))
	}
	if !p.terminal {
		if fork == nil && total > 1 {
			p.Note(fmt.Sprintf("%s to run, %s", units.Count(total-done, "fork"), remaining))
		}
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(p.out), progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionSetWidth(30),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true))
	}
	p.bar.Describe(remaining)
	_ = p.bar.Set(done)
}

func (p *progress) finish() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
