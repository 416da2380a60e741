package command

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

const (
	// maxLineBytes is the longest line that a pattern sees whole.
	maxLineBytes = 64 << 10
	// tailBytes of each stream stay in memory.
	tailBytes = 256 << 10
	// maxFileBytes keeps a talkative program from filling the disk, over hundreds of forks.
	maxFileBytes = 16 << 20
)

// output takes in what a command writes.
type output struct {
	// file, which may be nil, gets both streams.
	file io.Writer
	// onLine, which may be nil, sees each line first, and reports whether it is the program's own.
	onLine func(line []byte, isStderr bool) bool

	// secrets takes the values of variables out of what is stored.
	secrets concealer

	mu             sync.Mutex
	stdout, stderr []byte
	fileBytes      int
	err            error
	readers        sync.WaitGroup
	pipes          []*os.File
}

// pipe returns the file for one of the command's streams. Close it once the command has it.
func (o *output) pipe(isStderr bool) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o.pipes = append(o.pipes, r)
	o.readers.Go(func() {
		lines := bufio.NewReaderSize(r, maxLineBytes)
		for {
			line, err := lines.ReadSlice('\n')
			if len(line) > 0 {
				o.add(line, isStderr)
			}
			if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				return
			}
		}
	})
	return w, nil
}

func (o *output) add(line []byte, isStderr bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.onLine != nil && !o.onLine(bytes.TrimRight(line, "\r\n"), isStderr) {
		return
	}
	tail := &o.stdout
	if isStderr {
		tail = &o.stderr
	}
	*tail = append(*tail, line...)
	if len(*tail) > 2*tailBytes {
		*tail = append((*tail)[:0], (*tail)[len(*tail)-tailBytes:]...)
	}
	if o.file == nil || o.fileBytes > maxFileBytes {
		return
	}
	o.fileBytes += len(line)
	if o.fileBytes > maxFileBytes {
		line = []byte("\n[gcbench keeps no more of this output]\n")
	}
	_, err := o.file.Write(o.secrets.conceal(line))
	o.err = cmp.Or(o.err, err)
}

// finish waits for the last of the output, once the command has ended.
func (o *output) finish() error {
	closeAll := func() {
		for _, pipe := range o.pipes {
			_ = pipe.Close() // it was only read
		}
	}
	// A process that could not be killed may hold a pipe open.
	const grace = 5 * time.Second
	defer time.AfterFunc(grace, closeAll).Stop()
	o.readers.Wait()
	closeAll()
	return o.err
}

// ending quotes the end of the error output, or else of the other, to follow a sentence.
func (o *output) ending() string {
	const maxLines, maxLineLength = 8, 300
	o.mu.Lock()
	defer o.mu.Unlock()
	what, lines := "error output", nonBlankLines(o.secrets.conceal(o.stderr))
	if len(lines) == 0 {
		what, lines = "output", nonBlankLines(o.secrets.conceal(o.stdout))
	}
	if len(lines) == 0 {
		return "; it wrote nothing"
	}
	// A stack trace is long, and the line that says why comes before it.
	shown := lines[max(0, len(lines)-maxLines):]
	for _, line := range lines[:len(lines)-len(shown)] {
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") || strings.HasPrefix(line, "Exception in thread ") {
			shown = append([]string{line, "…"}, shown...)
			break
		}
	}
	for i, line := range shown {
		shown[i] = strings.ToValidUTF8(line[:min(len(line), maxLineLength)], "")
	}
	return "; its " + what + " ends:\n    " + strings.Join(shown, "\n    ")
}

func nonBlankLines(text []byte) (lines []string) {
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
