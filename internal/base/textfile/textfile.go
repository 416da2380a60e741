// Package textfile reads text as editors and spreadsheets save it, and writes it. It is a leaf.
package textfile

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gcbench/gcbench/internal/base/units"
)

// Decode returns r without a byte-order mark, and turned from UTF-16 into
// UTF-8 where need be. Other bytes pass unchanged.
func Decode(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	var fallback = encoding.Nop
	// Without a mark, UTF-16 gives itself away by the zero half of each ASCII character.
	if head, _ := buffered.Peek(4); len(head) == 4 {
		switch {
		case head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
			fallback = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
		case head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
			fallback = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
		}
	}
	return transform.NewReader(buffered, unicode.BOMOverride(fallback.NewDecoder()))
}

// Valid returns text as UTF-8, reading it as Windows-1252 if it is not UTF-8 already.
func Valid(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	decoded, err := charmap.Windows1252.NewDecoder().String(text)
	if err != nil {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	return decoded
}

// Read returns a whole file as UTF-8, and refuses one of more than maxBytes.
func Read(path string, maxBytes int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", Explain(path, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(Decode(file), maxBytes+1))
	if err != nil {
		return "", Explain(path, err)
	}
	if int64(len(data)) > maxBytes {
		return "", fmt.Errorf("%s: the file is over the limit of %s; is it the right one?", path, units.Bytes(maxBytes))
	}
	return Valid(string(data)), nil
}

// Create writes a file that must not exist. If it fails, it leaves no part of one.
func Create(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return Explain(path, err)
	}
	_, err = file.WriteString(text)
	if err = cmp.Or(err, file.Close()); err != nil {
		return errors.Join(Explain(path, err), os.Remove(path))
	}
	return nil
}

// WriteJSON writes a value for people to read: indented, and with < and > as they are.
func WriteJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Explain words a file error as "path: cause", without the system call's name.
func Explain(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
