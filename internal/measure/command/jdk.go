package command

import (
	"context"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/measure/child"
)

// jdkOfTool returns the JDK that an executable is a tool of: one in its bin folder, or in JDK 8 in jre/bin.
func jdkOfTool(ctx context.Context, path string) (version string, found bool) {
	path, _ = filepath.EvalSymlinks(path) // a broken link is no JDK
	bin := filepath.Dir(path)
	if filepath.Base(bin) != "bin" {
		return "", false
	}
	home := filepath.Dir(bin)
	for _, dir := range []string{home, filepath.Dir(home)} {
		if version := statedVersion(dir); version != "" {
			return version, true
		}
	}
	// Some packages leave the release file out. They may share their bin folder with other programs, too.
	if strings.TrimSuffix(filepath.Base(path), ".exe") == "java" && hasJVMLibrary(home) {
		return askedVersion(ctx, path), true
	}
	return "", false
}

func hasJVMLibrary(home string) bool {
	return slices.ContainsFunc([]string{"lib/*/libjvm.*", "lib/*/*/libjvm.*", "jre/lib/*/libjvm.*", "jre/lib/*/*/libjvm.*", "bin/*/jvm.dll", "jre/bin/*/jvm.dll"},
		func(pattern string) bool {
			matches, _ := fs.Glob(os.DirFS(home), pattern) // the patterns are sound
			return len(matches) > 0
		})
}

// jdkOfLibrary returns the version of the JDK that a libjvm belongs to, or "".
func jdkOfLibrary(ctx context.Context, path string) string {
	// The deepest is JDK 8's jre/lib/amd64/server/libjvm.so.
	const maxDepth = 4
	for range maxDepth {
		path = filepath.Dir(path)
		if version := statedVersion(path); version != "" {
			return version
		}
		if version := askedVersion(ctx, filepath.Join(path, "bin", "java")); version != "" {
			return version
		}
	}
	return ""
}

func statedVersion(home string) string {
	text, _ := os.ReadFile(filepath.Join(home, "release")) // a folder without one states nothing
	return versionAfter(`JAVA_VERSION=`, string(text))
}

func askedVersion(ctx context.Context, java string) string {
	limited, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	_, banner, _ := child.Output(child.Command{Path: java, Args: []string{"-version"}}.Cmd(limited)) // one that fails says nothing
	return versionAfter(` version `, banner)
}

func versionAfter(key, text string) string {
	_, rest, found := strings.Cut(text, key+`"`)
	if !found {
		return ""
	}
	number, _, _ := strings.Cut(rest, `"`)
	return "JDK " + number
}

// jdkRelease returns the number of the JVM's release, such as 8 or 17. One of unknown version is taken to be new.
func (p *Program) jdkRelease() int {
	match := regexp.MustCompile(`^JDK (?:1\.)?(\d+)`).FindStringSubmatch(p.Version)
	if match == nil {
		return math.MaxInt
	}
	release, _ := strconv.Atoi(match[1]) // it is all digits
	return release
}
