package jvm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/measure/target"
)

const mainClass = "gcbench.Driver"

//go:embed driver/*.java
var embedded embed.FS

func driverSource() (map[string][]byte, error) {
	files := map[string][]byte{"Nodes.java": nodesSource()}
	names, err := fs.Glob(embedded, "driver/*.java")
	for _, name := range names {
		if err == nil {
			files[path.Base(name)], err = embedded.ReadFile(name)
		}
	}
	return files, err
}

// driver compiles the driver, or finds it in the cache, and returns its class path.
func (j *jdk) driver(ctx context.Context) (string, error) {
	cache, err := target.CacheDir("java-driver")
	if err != nil {
		return "", err
	}
	if strings.ContainsRune(cache, os.PathListSeparator) {
		return "", fault.Inputf("a JVM cannot load the driver from %s, as %q would split its class path; set XDG_CACHE_HOME to another folder", cache, os.PathListSeparator)
	}
	files, err := driverSource()
	if err != nil {
		return "", err
	}
	names := slices.Sorted(maps.Keys(files))
	digest := sha256.New()
	fmt.Fprintln(digest, j)
	for _, name := range names {
		fmt.Fprintf(digest, "%s\n%s", name, files[name])
	}
	classes := filepath.Join(cache, fmt.Sprintf("%x", digest.Sum(nil)[:12]))
	if _, err := os.Stat(classes); err == nil {
		return classes, nil
	}

	dir, err := os.MkdirTemp(cache, "build-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }() // what is left is only cache
	built := filepath.Join(dir, "classes")
	// Joining strings the old way spares each fork the method handles of the new, in time and in heap.
	args := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-XDstringConcat=inline", "-proc:none", "-cp", dir, "-d", built}
	for _, name := range names {
		args = append(args, filepath.Join(dir, name))
		if err := os.WriteFile(filepath.Join(dir, name), files[name], 0o666); err != nil {
			return "", err
		}
	}
	if _, _, err := runTool(ctx, j.tool("javac"), args...); err != nil {
		return "", cmp.Or(ctx.Err(), fault.Inputf("%s cannot compile the driver: %w; %s", j, err, installFix))
	}
	// The rename fails if another gcbench has just done the same.
	if err := os.Rename(built, classes); err != nil {
		if _, statErr := os.Stat(classes); statErr != nil {
			return "", err
		}
	}
	return classes, nil
}
