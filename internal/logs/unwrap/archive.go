package unwrap

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/gcbench/gcbench/internal/base/units"
)

// maxFiles bounds the members of all archives.
const maxFiles = 1000

// A visit is given each plain file of an archive.
type visit func(name string, sizeBytes int64, content io.Reader) error

// archiveReader returns the reader of the archive that begins so, or nil.
func archiveReader(head []byte) func(io.Reader, visit) error {
	const tarMagicAt = 257
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		return readZip
	case bytes.HasPrefix(head[min(len(head), tarMagicAt):], []byte("ustar")):
		return readTar
	}
	return nil
}

func readTar(r io.Reader, each visit) error {
	archive := tar.NewReader(r)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && header.FileInfo().Mode().IsRegular() {
			err = each(header.Name, header.Size, archive)
		}
		if err != nil {
			return err
		}
	}
}

func readZip(r io.Reader, each visit) error {
	data, err := readAll(r)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	for _, file := range archive.File {
		if !file.Mode().IsRegular() {
			continue
		}
		content, err := file.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(each(file.Name, int64(min(file.UncompressedSize64, MaxBytes+1)), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

var errTooLarge = fmt.Errorf("it holds over %s or %d files, which is the limit", units.Bytes(MaxBytes), maxFiles)

func readAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if len(data) > MaxBytes {
		return nil, errTooLarge
	}
	return data, err
}

func (x *expansion) addMembers(archive string, read func(io.Reader, visit) error, r io.Reader, layers int) error {
	before := len(x.files)
	var inner error
	err := read(r, func(name string, sizeBytes int64, content io.Reader) error {
		// macOS adds hidden files of its own.
		if sizeBytes == 0 || strings.HasPrefix(path.Base(name), "._") || path.Base(name) == ".DS_Store" {
			return nil
		}
		if x.roomBytes -= sizeBytes; x.roomBytes < 0 || len(x.files) >= maxFiles {
			return errTooLarge
		}
		data := make([]byte, sizeBytes)
		if _, err := io.ReadFull(content, data); err != nil {
			return err
		}
		// A zip checks its sum at the end.
		if _, err := io.Copy(io.Discard, content); err != nil {
			return err
		}
		open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
		inner = x.add(archive+"/"+path.Clean(name), open, true, layers)
		return inner
	})
	switch {
	case inner != nil:
		return inner
	case x.ctx.Err() != nil:
		return x.ctx.Err()
	case errors.Is(err, errTooLarge):
		return fmt.Errorf("%s: %w; unpack it, and name the logs", archive, err)
	case err != nil:
		return fmt.Errorf("%s: the archive is damaged, cut short or encrypted (%w); copy it again, or unpack it", archive, err)
	case len(x.files) == before:
		return fmt.Errorf("%s: the archive holds no files", archive)
	}
	return nil
}
