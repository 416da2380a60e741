package diagnose

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/proctree"
	"github.com/gcbench/gcbench/internal/measure/target"
)

// takeHistogram runs a Java program to its end once more, and takes a histogram
// halfway through, going by how long the first run took. A histogram costs a full collection, so the measured run has none.
func takeHistogram(ctx context.Context, p *command.Program, fork target.Fork, took time.Duration) (*profiles.File, error) {
	java, err := filepath.EvalSymlinks(p.Executable)
	if err != nil {
		return nil, errors.New("the JVM's launcher was not found")
	}
	jcmd, err := exec.LookPath(filepath.Join(filepath.Dir(java), "jcmd"))
	if err != nil {
		if jcmd, err = exec.LookPath("jcmd"); err != nil {
			return nil, errors.New("there is no jcmd beside java or on the PATH; install a full JDK")
		}
	}
	running, ended := context.WithCancel(ctx)
	go func() {
		defer ended()
		fork.Dir = ""
		_, _ = p.Run(ctx, target.Settings{}, fork) // only the histogram matters, and jcmd says if that failed
	}()
	defer func() { <-running.Done() }()
	// jcmd takes up to a second to start, beside a busy program.
	waited, cancel := context.WithTimeout(running, max(took/4, took/2-time.Second))
	defer cancel()
	<-waited.Done()

	pid := findProcess(java)
	if pid == 0 {
		return nil, errors.New("no JVM was found running; that takes Linux, and a program that runs for a few seconds")
	}
	ask := exec.CommandContext(running, jcmd, "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", strconv.Itoa(pid), "GC.class_histogram")
	// jcmd is a JVM too, and must not take the program's heap or agents.
	ask.Env = slices.DeleteFunc(os.Environ(), func(item string) bool {
		name, _, _ := strings.Cut(item, "=")
		return slices.Contains(command.CollectorVariables(), name)
	})
	output, err := ask.CombinedOutput()
	switch {
	case err != nil && findProcess(java) == 0:
		return nil, errors.New("the program ended first; give it more work")
	case err != nil:
		return nil, fmt.Errorf("jcmd failed (%w): %.200q", err, output)
	}
	return profiles.Read("jcmd's output", bytes.NewReader(output), profiles.Histogram)
}

// findProcess returns a descendant that runs that executable, or 0.
func findProcess(executable string) int {
	for _, pid := range proctree.Descendants(os.Getpid()) {
		if path, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid)); err == nil && path == executable {
			return pid
		}
	}
	return 0
}
