// Package unwrap gets at logs and profiles as they are handed over: compressed, in
// archives, or exported from a log store. It writes nothing to disk, and knows nothing of GC.
package unwrap

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
)

const (
	// HeadBytes of a file can be read again and again, even from a pipe.
	HeadBytes = units.MiB
	// MaxBytes bounds what is held in memory: the members of all archives, or one export.
	MaxBytes = units.GiB
	// maxLayers bounds the archives and the compression around a file.
	maxLayers = 6
)

// An Input is a file or a stream.
type Input struct {
	Name string
	// Reader holds the content. If it is nil, Name is a path to open.
	Reader io.Reader

	open   opener
	member bool
}

type opener func() (io.ReadCloser, error)

// Inputs returns what a command's arguments name: files, patterns, or "-" for standard input.
func Inputs(args []string, stdin io.Reader) []Input {
	var inputs []Input
	if slices.Contains(args, "-") {
		inputs = append(inputs, Input{Name: "standard input", Reader: stdin})
	}
	for _, arg := range args {
		if arg == "-" {
			continue
		}
		paths := []string{arg}
		// The shells of Windows leave patterns to the program.
		if _, err := os.Stat(arg); err != nil {
			if matches, _ := filepath.Glob(arg); len(matches) > 0 {
				paths = matches
			}
		}
		for _, path := range paths {
			inputs = append(inputs, Input{Name: path})
		}
	}
	return inputs
}

// Expand puts the members of each archive in its place, and readies every input to be opened. One that is ready stays as it is.
func Expand(ctx context.Context, inputs []Input) ([]Input, error) {
	x := expansion{ctx: ctx, roomBytes: MaxBytes}
	var seen []os.FileInfo
	for _, input := range inputs {
		open, reopens := func() (io.ReadCloser, error) { return io.NopCloser(input.Reader), nil }, false
		switch {
		case input.open != nil:
			x.files = append(x.files, input)
			continue
		case input.Reader == nil:
			info, err := os.Stat(input.Name)
			if err == nil && info.IsDir() {
				err = errors.New("it is a folder; name the files in it")
			}
			if err != nil {
				return nil, textfile.Explain(input.Name, err)
			}
			// Two patterns on a command line can match one file.
			if slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
				continue
			}
			seen, reopens = append(seen, info), info.Mode().IsRegular()
			open = func() (io.ReadCloser, error) { return os.Open(input.Name) }
		}
		if err := x.add(input.Name, open, reopens, 0); err != nil {
			return nil, err
		}
	}
	return x.files, nil
}

// Open returns the content of an expanded input, unpacked. Of a pipe, only one reader may go past [HeadBytes].
func (in Input) Open() (io.ReadCloser, error) { return in.open() }

// Head returns the beginning of an expanded input. A fault in it comes again when it is read.
func (in Input) Head() []byte {
	content, err := in.open()
	if err != nil {
		return nil
	}
	defer content.Close()
	head, _ := io.ReadAll(io.LimitReader(content, HeadBytes))
	return head
}

// InArchive reports whether the user did not name the input itself.
func (in Input) InArchive() bool { return in.member }

type expansion struct {
	ctx       context.Context
	files     []Input
	roomBytes int64
}

func (x *expansion) add(name string, raw opener, reopens bool, layers int) error {
	member := layers > 0
	open := func() (io.ReadCloser, error) {
		content, _, err := x.unpack(raw, layers)
		return content, err
	}
	content, inner, err := x.unpack(raw, layers)
	if err != nil {
		return textfile.Explain(name, err)
	}
	head, rest := Peek(content, HeadBytes)
	whole := func() io.Reader { return io.MultiReader(bytes.NewReader(head), rest) }
	if read := archiveReader(head); read != nil {
		defer content.Close()
		return x.addMembers(name, read, whole(), inner+1)
	}
	if reopens {
		_ = content.Close() // it was only read
	} else {
		open = func() (io.ReadCloser, error) { return io.NopCloser(whole()), nil }
	}
	x.files = append(x.files, Input{Name: name, open: open, member: member})
	return nil
}

// Peek reads the beginning of a stream. The rest gives any error that this met.
func Peek(r io.Reader, size int64) (head []byte, rest io.Reader) {
	head, err := io.ReadAll(io.LimitReader(r, size))
	if err != nil {
		return head, failing{err}
	}
	return head, r
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

// unpack takes off each layer of compression, and counts them.
func (x *expansion) unpack(raw opener, layers int) (io.ReadCloser, int, error) {
	file, err := raw()
	if err != nil {
		return nil, 0, err
	}
	var r io.Reader = interruptible{x.ctx, file}
	for ; layers <= maxLayers; layers++ {
		buffered := bufio.NewReader(r)
		magic, _ := buffered.Peek(len("BZh91AY&SY")) // a failure comes again at the first read
		switch {
		case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
			if r, err = gzip.NewReader(buffered); err != nil {
				return nil, 0, errors.Join(fmt.Errorf("it is truncated, or its gzip header is damaged (%w); copy the file again", err), file.Close())
			}
		case bytes.HasPrefix(magic, []byte("BZh")) && bytes.HasSuffix(magic, []byte("1AY&SY")):
			r = bzip2.NewReader(buffered)
		default:
			for start, tool := range map[string]string{"\xfd7zX": "xz -d", "\x28\xb5\x2f\xfd": "zstd -d", "7z\xbc\xaf": "7z x", "Rar!": "unrar x"} {
				if bytes.HasPrefix(magic, []byte(start)) {
					return nil, 0, errors.Join(fmt.Errorf("it is compressed, and not with gzip, bzip2 or zip; unpack it first with %s", tool), file.Close())
				}
			}
			return struct {
				io.Reader
				io.Closer
			}{buffered, file}, layers, nil
		}
	}
	return nil, 0, errors.Join(fmt.Errorf("it is packed over %d times, which is the limit; unpack it first", maxLayers), file.Close())
}

// interruptible ends a read of an endless input when its context does.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(buffer []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(buffer)
}
