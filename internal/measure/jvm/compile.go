package jvm

import (
	"cmp"
	"context"
	"embed"
	"os"
	"path/filepath"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/measure/target"
)

const mainClass = "gcbench.Driver"

//go:embed driver/*.java
var embedded embed.FS

func driverSource() (target.Source, error) {
	files := target.Source{"Nodes.java": nodesSource()}
	return files, files.Add(".", embedded, "driver/*.java")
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
	classes := filepath.Join(cache, files.Digest(j.String()))
	if _, err := os.Stat(classes); err == nil {
		return classes, nil
	}

	dir, remove, err := files.Unpack(cache)
	if err != nil {
		return "", err
	}
	defer remove()
	built := filepath.Join(dir, "classes")
	// Joining strings the old way spares each fork the method handles of the new, in time and in heap.
	args := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-XDstringConcat=inline", "-proc:none", "-cp", dir, "-d", built}
	for _, name := range files.Names() {
		args = append(args, filepath.Join(dir, name))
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
