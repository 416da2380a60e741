package yamldoc

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/suggest"
)

const extension = ".yaml"

// BuiltIn is a set of built-in files, which users name where they could give a path.
type BuiltIn struct {
	// Kind is what the files are, for messages.
	Kind  string
	Files embed.FS
}

// ErrNotFound is the cause when a name is neither built in nor a file.
var ErrNotFound = errors.New("not found")

type notFound string

func (e notFound) Error() string { return string(e) }
func (notFound) Unwrap() error   { return ErrNotFound }

// Names lists the built-in files, in order.
func (b BuiltIn) Names() []string {
	names, _ := fs.Glob(b.Files, "*"+extension) // fails only on a bad pattern
	for i := range names {
		names[i] = strings.TrimSuffix(names[i], extension)
	}
	return names
}

// Find parses the built-in file of that name, or else the file at that path from dir.
func (b BuiltIn) Find(name, dir string) (*Node, error) {
	for _, builtIn := range b.Names() {
		if Fold(builtIn) == Fold(name) {
			text, err := b.Files.ReadFile(builtIn + extension)
			if err != nil {
				return nil, err
			}
			return Parse("built-in "+builtIn, string(text))
		}
	}
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return load(path)
	}
	exists := func(word string) bool {
		_, err := b.Find(word, dir)
		return !errors.Is(err, ErrNotFound)
	}
	if err := missingBrackets(name, exists); err != nil {
		return nil, fault.Input(notFound(err.Error()))
	}
	if !strings.ContainsAny(name, `./\`) {
		return nil, fault.Input(notFound(suggest.Unknown(b.Kind, name, b.Names())))
	}
	return nil, fault.Input(notFound("there is no file " + path + "; give the path of a " + b.Kind + " file, or one of: " + strings.Join(b.Names(), ", ")))
}
