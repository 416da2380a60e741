package sites

import (
	"debug/buildinfo"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/record"
)

// Source is the repository that a program was built from.
type Source struct {
	root string
	// module is set for a build with -trimpath, whose files start with that. moduleDir is its folder, from root.
	module, moduleDir string
	// own holds each file's path from root, or "" if it is not the user's.
	own   map[string]string
	lines map[string][]string
}

// NewSource returns the source of a Go executable that was built under root.
func NewSource(root, executable string) *Source {
	s := &Source{root: resolved(root), own: map[string]string{}, lines: map[string][]string{}}
	// Without build information, the paths are taken to be whole.
	if info, err := buildinfo.ReadFile(executable); err == nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-trimpath", Value: "true"}) {
		s.findModule(info.Main.Path)
	}
	return s
}

func resolved(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

func (s *Source) findModule(module string) {
	declares := regexp.MustCompile(`(?m)^\s*module\s+"?` + regexp.QuoteMeta(module) + `"?\s*(//.*)?$`)
	root := os.DirFS(s.root)
	// What cannot be read was not built from.
	_ = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || isDependency(name+"/")) {
			return fs.SkipDir
		}
		if path.Base(name) == "go.mod" {
			if text, _ := fs.ReadFile(root, name); declares.Match(text) {
				s.module = module
				s.moduleDir = path.Dir(name)
				return fs.SkipAll
			}
		}
		return nil
	})
}

// isDependency reports whether a path in the repository is vendored, or in a module cache that CI keeps there.
func isDependency(name string) bool {
	return strings.Contains("/"+name, "/vendor/") || strings.Contains(name, "@v")
}

// ownPath returns a file's path from the root, or "" if it is not the user's. Files
// decide it and not functions, as a library's closure takes the name of whoever inlines it.
func (s *Source) ownPath(file string) string {
	if own, found := s.own[file]; found {
		return own
	}
	own := ""
	if rest, trimmed := strings.CutPrefix(file, s.module+"/"); trimmed && s.module != "" {
		own = path.Join(s.moduleDir, rest)
	} else if relative, err := filepath.Rel(s.root, resolved(file)); err == nil && filepath.IsAbs(file) && filepath.IsLocal(relative) {
		own = filepath.ToSlash(relative)
	}
	if isDependency(own) {
		own = ""
	}
	s.own[file] = own
	return own
}

// place gives the user's own frames their paths from the root, and returns the first of them too.
func (s *Source) place(stack []profiles.Place) (frames []profiles.Place, site profiles.Place) {
	frames = slices.Clone(stack)
	site = profiles.Place{Name: record.InOtherCode}
	for i, frame := range slices.Backward(frames) {
		// Go itself may lie in the repository.
		if own := s.ownPath(frame.File); own != "" && !strings.HasPrefix(frame.Name, "runtime.") && !strings.HasPrefix(frame.Name, "testing.") {
			frames[i].File = own
			site = frames[i]
		}
	}
	return frames, site
}

// text returns a site's line without its spaces, or "" if it cannot be read.
func (s *Source) text(site profiles.Place) string {
	lines, found := s.lines[site.File]
	if !found {
		text, _ := os.ReadFile(filepath.Join(s.root, site.File)) // then it has no lines
		lines = strings.Split(string(text), "\n")
		s.lines[site.File] = lines
	}
	if site.Line < 1 || site.Line > int64(len(lines)) {
		return ""
	}
	return strings.Join(strings.Fields(lines[site.Line-1]), "")
}

// declared returns the function that a symbol is part of. Type arguments and the
// numbers of closures are left out, since an edit elsewhere changes them.
func declared(symbol string) string {
	if open, end := strings.Index(symbol, "["), strings.LastIndex(symbol, "]"); open >= 0 && end > open {
		symbol = symbol[:open] + symbol[end+1:]
	}
	return closureSuffix().ReplaceAllString(symbol, "$1")
}

var closureSuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\.[^./]+?)(?:\.(?:func|gowrap|deferwrap)?\d+|-range\d+)+$`)
})
