package jvm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gcbench/gcbench/internal/measure/child"
)

const (
	// oldestRelease is the first long-term release with unified logging.
	oldestRelease = 11
	// toolTimeout ends a JVM that waits for something, such as a debugger.
	toolTimeout = time.Minute
	installFix  = "install a JDK, version 11 or later, and name its folder in java_home or JAVA_HOME, or put its java on PATH"
)

// jdk is an installed Java.
type jdk struct {
	home, version string
	// release is the first number of the version, such as 17.
	release int
}

func (j *jdk) String() string { return fmt.Sprintf("JDK %s in %s", j.version, j.home) }

func (j *jdk) tool(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(j.home, "bin", name)
}

// command returns a command that takes paths in any script, which a JVM in the C locale cannot.
func command(path string, args ...string) child.Command {
	return child.Command{Path: path, Args: args, Env: []string{"LC_ALL=C.UTF-8"}}
}

// runTool runs a JDK's program to its end. Its error is the program's own message, on one line.
func runTool(ctx context.Context, path string, args ...string) (stdout, stderr string, err error) {
	limited, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	stdout, stderr, err = child.Output(command(path, args...).Cmd(limited))
	switch {
	case err == nil:
		return stdout, stderr, nil
	case ctx.Err() != nil:
		return "", "", ctx.Err()
	case limited.Err() != nil:
		return "", "", fmt.Errorf("it did not end in %s", toolTimeout)
	}
	return "", "", errors.New(cmp.Or(oneLine(stderr+"\n"+stdout), err.Error()))
}

// oneLine joins the first lines of a JVM's message, without the launcher's stock ending.
func oneLine(text string) string {
	const maxLines = 4
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(strings.TrimSpace(line), ".")
		stock := strings.HasPrefix(line, "Error: Could not create the Java") || strings.HasPrefix(line, "Error: A fatal exception")
		if line != "" && !stock && len(lines) < maxLines {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, ". ")
}

// findJava returns the java of a folder that the sweep names, else of JAVA_HOME, else on PATH.
func findJava(javaHome string) (string, error) {
	place, where := javaHome, "java_home"
	if place == "" {
		place, where = os.Getenv("JAVA_HOME"), "JAVA_HOME"
	}
	if place == "" {
		path, err := exec.LookPath("java")
		if err != nil {
			return "", errors.New("no JDK was found; " + installFix)
		}
		return path, nil
	}
	place, err := filepath.Abs(place)
	if err != nil {
		return "", err
	}
	// People name the JDK, its bundle on macOS, its bin folder, or java itself.
	for _, below := range []string{"bin/java", "Contents/Home/bin/java", "java", ""} {
		if path, err := exec.LookPath(filepath.Join(place, below)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is %s, which has no bin/java; set it to the folder of a JDK, version 11 or later", where, place)
}

// knownJDKs saves starting one java again for each of its collectors.
var knownJDKs = struct {
	sync.Mutex
	byPath map[string]*jdk
}{byPath: map[string]*jdk{}}

// findJDK returns a JDK that can build and run the driver.
func findJDK(ctx context.Context, javaHome string) (*jdk, error) {
	path, err := findJava(javaHome)
	if err != nil {
		return nil, err
	}
	knownJDKs.Lock()
	defer knownJDKs.Unlock()
	if j := knownJDKs.byPath[path]; j != nil {
		return j, nil
	}
	// Only java itself knows its home: the one on PATH may be a version manager's script.
	_, settings, err := runTool(ctx, path, "-XshowSettings:properties", "-version")
	if err != nil {
		return nil, fmt.Errorf("%s does not run: %w; %s", path, err, installFix)
	}
	j := &jdk{home: property(settings, "java.home"), version: property(settings, "java.version")}
	j.release, _ = strconv.Atoi(property(settings, "java.specification.version")) // that of JDK 8 is 1.8, and stays 0
	if j.home == "" {
		return nil, fmt.Errorf("%s does not answer as a JVM does; %s", path, installFix)
	}
	if j.release < oldestRelease {
		return nil, fmt.Errorf("%s is too old; %s", j, installFix)
	}
	if _, err := os.Stat(j.tool("javac")); err != nil {
		return nil, fmt.Errorf("the Java in %s is a runtime without a compiler, as it has no bin/javac; %s", j.home, installFix)
	}
	knownJDKs.byPath[path] = j
	return j, nil
}

func property(settings, name string) string {
	_, rest, _ := strings.Cut(settings, " "+name+" = ")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(value)
}
