package target

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// CacheDir returns a folder of that name for drivers that were built, and creates it.
func CacheDir(name string) (string, error) {
	base, err := os.UserCacheDir()
	dir := filepath.Join(base, "gcbench", name)
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return "", fmt.Errorf("no folder to build a driver in: %w; set XDG_CACHE_HOME to one that you can write to", err)
	}
	return dir, nil
}

// Source holds the files of a driver, by their paths.
type Source map[string][]byte

// Add puts the embedded files that match a pattern into dir, but for tests.
func (s Source) Add(dir string, embedded fs.FS, pattern string) error {
	names, err := fs.Glob(embedded, pattern)
	for _, name := range names {
		if err == nil && !strings.HasSuffix(name, "_test.go") {
			s[path.Join(dir, path.Base(name))], err = fs.ReadFile(embedded, name)
		}
	}
	return err
}

// Names lists the paths in order.
func (s Source) Names() []string { return slices.Sorted(maps.Keys(s)) }

// Digest names what that compiler makes of the source, in the cache.
func (s Source) Digest(compiler string) string {
	digest := sha256.New()
	fmt.Fprintln(digest, compiler)
	for _, name := range s.Names() {
		fmt.Fprintf(digest, "%s\n%s", name, s[name])
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:12])
}

// Build writes the files to a new folder in the cache, which lasts until compile returns.
func (s Source) Build(cache string, compile func(dir string) error) error {
	dir, err := os.MkdirTemp(cache, "build-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // what is left is only cache
	for name, text := range s {
		name = filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, text, 0o666)); err != nil {
			return err
		}
	}
	return compile(dir)
}
