package command

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/marks"
	"github.com/gcbench/gcbench/internal/measure/target"
)

// CollectorVariables are those of the user's environment that would change a
// cell. The measured program gets them only through Spec.Env.
func CollectorVariables() []string {
	return []string{"GOGC", "GOMEMLIMIT", "GOMAXPROCS", "GODEBUG", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"}
}

// Getenv returns a variable's first value among some NAME=value items, or "".
func Getenv(items []string, name string) string {
	for _, item := range items {
		if value, found := strings.CutPrefix(item, name+"="); found {
			return value
		}
	}
	return ""
}

// environment holds NAME=value items, with each name once.
type environment []string

func (e environment) without(names ...string) environment {
	return slices.DeleteFunc(slices.Clone(e), func(item string) bool {
		name, _, _ := strings.Cut(item, "=")
		return slices.Contains(names, name)
	})
}

func (e environment) with(items ...string) environment {
	for _, item := range items {
		name, _, _ := strings.Cut(item, "=")
		e = append(e.without(name), item)
	}
	return e
}

// plainEnvironment is that of the commands around the program, less those variables.
func (s *Spec) plainEnvironment(less ...string) environment {
	env := environment(os.Environ()).without(append(less, child.RoleVariable, marks.Variable)...)
	if dir, err := filepath.Abs(s.Dir); err == nil && s.Dir != "" {
		env = env.with("PWD=" + dir)
	}
	return env.with(s.Env...)
}

// The files that a fork writes to its temporary folder. The JVM puts its process's number for %p.
const (
	traceFile  = "gctrace"
	marksFile  = "marks"
	jvmLogFile = "jvm-%p.log"
	crashFile  = "crash-%p.log"
)

func (p *Program) environment(s target.Settings, cpus int, scratch string) environment {
	env := p.plainEnvironment(CollectorVariables()...)
	if p.Runtime == JVM {
		// This variable is read after the command line, so its flags win.
		return env.with("_JAVA_OPTIONS=" + strings.TrimSpace(Getenv(env, "_JAVA_OPTIONS")+" "+p.jvmOptions(s, cpus, scratch)))
	}
	// The last of two settings wins, so Spec.Env can turn the trace off.
	env = env.with("GODEBUG="+strings.TrimSuffix("gctrace=1,"+Getenv(env, "GODEBUG"), ","), marks.Variable+"="+filepath.Join(scratch, marksFile))
	return env.with(s.GoVariables(cpus)...)
}

// The first JDKs with unified logging, and that state every collector's heap under gc+init.
const unifiedLogRelease, initLogRelease = 9, 15

func (p *Program) jvmOptions(s target.Settings, cpus int, scratch string) string {
	log := filepath.Join(scratch, jvmLogFile)
	flags := []string{"-Xloggc:" + log, "-XX:+PrintGCDetails", "-XX:+PrintGCApplicationStoppedTime"}
	if p.jdkRelease() >= unifiedLogRelease {
		tags := "gc,gc+init,gc+cpu,gc+heap,safepoint"
		if p.jdkRelease() < initLogRelease {
			tags += ",gc+heap+coops"
		}
		// ZGC alone logs its pauses under this tag, which would add lines, and so time, to each of the others'.
		if chosen := p.chosenCollectors(s); len(chosen) > 0 && chosen[len(chosen)-1] == "UseZGC" {
			tags += ",gc+phases"
		}
		flags = []string{fmt.Sprintf(`-Xlog:%s:file="%s":timenanos,uptimenanos,level,tags:filecount=0`, tags, log)}
	}
	flags = append(flags, "-XX:ErrorFile="+filepath.Join(scratch, crashFile))
	if !host.CanPin && cpus > 0 {
		flags = append(flags, fmt.Sprint("-XX:ActiveProcessorCount=", cpus))
	}
	// A JVM refuses two collectors, so the program's own choice is taken back first.
	if len(collectorsIn(s.JVMFlags)) > 0 {
		for _, name := range slices.Concat([]string{"UseSerialGC", "UseParallelGC", "UseG1GC"}, p.chosenCollectors(target.Settings{})) {
			flags = append(flags, "-XX:-"+name)
		}
	}
	flags = append(flags, s.JVMFlags...)
	for i, flag := range flags {
		if strings.ContainsAny(flag, " \t\n\"'") {
			flags[i] = "'" + strings.ReplaceAll(flag, "'", `'"'"'`) + "'"
		}
	}
	return strings.Join(flags, " ")
}

// chosenCollectors lists the collectors that the program's flags name, and then those of the settings.
func (p *Program) chosenCollectors(s target.Settings) []string {
	return collectorsIn(slices.Concat(p.Env, p.seenArgs, s.JVMFlags))
}

func collectorsIn(texts []string) (names []string) {
	choice := regexp.MustCompile(`-XX:\+(Use(?:Serial|Parallel|G1|Z|Shenandoah|Epsilon|ConcMarkSweep)GC)\b`)
	for _, match := range choice.FindAllStringSubmatch(strings.Join(texts, " "), -1) {
		names = append(names, match[1])
	}
	return names
}
