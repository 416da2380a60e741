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
	"github.com/gcbench/gcbench/runner"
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

func (p *progress) show(now runner.Progress) {
	remaining := "about " + now.Left.Round(time.Second).String() + " left"
	if now.Fork != "" && (!p.terminal || now.Status != string(record.OK)) {
		p.Note(fmt.Sprintf("[%d/%d] %s: %s in %s, %s", now.Done, now.Total, now.Fork, now.Status, units.Seconds(now.Took.Seconds()), remaining))
	}
	if !p.terminal {
		if now.Fork == "" && now.Total > 1 {
			p.Note(fmt.Sprintf("%s to run, %s", units.Count(now.Total-now.Done, "fork"), remaining))
		}
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(now.Total, progressbar.OptionSetWriter(p.out), progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionSetWidth(30),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true))
	}
	p.bar.Describe(remaining)
	_ = p.bar.Set(now.Done)
}

func (p *progress) finish() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
