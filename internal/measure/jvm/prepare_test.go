package jvm

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
)

func wantRefusal(t *testing.T, name, options string, parts ...string) {
	t.Helper()
	c, err := configured(name, options)
	if err == nil {
		_, err = c.Prepare(t.Context(), nil)
	}
	if fault.ExitCode(err) != fault.ExitBadInput {
		t.Fatalf("%q is not refused as bad input: %v", options, err)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q is not in: %v", part, err)
		}
	}
}

// fakeJava makes a folder whose java only tells its version.
func fakeJava(t *testing.T, specification string) string {
	if runtime.GOOS == "windows" {
		t.Skip("the fake is a shell script")
	}
	home := t.TempDir()
	writeFile(t, filepath.Join(home, "bin", "java"), fmt.Sprintf(
		"#!/bin/sh\nprintf ' java.home = %s\\n java.specification.version = %s\\n java.version = %[2]s.0\\n' >&2\n", home, specification))
	return home
}

func TestUnusableJDK(t *testing.T) {
	jre := fakeJava(t, "21")
	for _, home := range []string{jre, jre + "/", jre + "/bin", jre + "/bin/java"} {
		wantRefusal(t, "g1", "java_home: "+home, "sweep.yaml:2: jvm/g1", "without a compiler", "install a JDK")
	}
	t.Setenv("HOME", filepath.Dir(jre))
	wantRefusal(t, "g1", "java_home: ~/"+filepath.Base(jre), "without a compiler")
	wantRefusal(t, "g1", "java_home: "+fakeJava(t, "1.8"), "JDK 1.8.0", "too old")
	wantRefusal(t, "g1", "java_home: "+t.TempDir(), "sweep.yaml:2", "java_home is", "no bin/java")

	t.Setenv("JAVA_HOME", t.TempDir())
	wantRefusal(t, "g1", "", "sweep.yaml:1", "JAVA_HOME is")
	wantRefusal(t, "g1", "java_home: "+jre, "without a compiler")
	t.Setenv("JAVA_HOME", "")
	t.Setenv("PATH", t.TempDir())
	wantRefusal(t, "g1", "", "sweep.yaml:1", "no JDK was found")
	if err := must(target.Find(Kinds(), "jvm/g1")).Available(); err == nil {
		t.Error("it is available with no JDK")
	}
}

func TestRefusedByTheJVM(t *testing.T) {
	t.Parallel()
	j := needJDK(t)
	wantRefusal(t, "g1", "flags: -XX:+AlwaysPretouch", "sweep.yaml:2", "Unrecognized VM option 'AlwaysPretouch'", "remove the flag")
	wantRefusal(t, "g1", "flags: -XX:+UseSerialGC", "Multiple garbage collectors")
	wantRefusal(t, "g1", "flags: -verbose:gc", "standard output")
	wantRefusal(t, "g1", "flags: -version", "never started")
	if j.release >= 14 {
		wantRefusal(t, "cms", "", "sweep.yaml:1", "UseConcMarkSweepGC", "JDK 14 removed it")
	}
}

func TestFlagsThatWouldBelieTheCell(t *testing.T) {
	wantRefusal(t, "g1", "flags: [-Xmn8m, -Xmx1g]", "sweep.yaml:2", "-Xmx1g", "give the size in heaps")
	wantRefusal(t, "g1", "flags: -Xmn8m -XX:+DisableExplicitGC", "set-up")
	wantRefusal(t, "g1", "flags: -XX:-UseG1GC", "chooses the collector")
	wantRefusal(t, "g1", "flags: XX:+AlwaysPreTouch", "hyphen")
}

func TestFlagsAsPeopleWriteThem(t *testing.T) {
	want := []string{"-Xmn8m", "-Dname=a b", "--add-opens=a/b=c", "-XX:-UseCompressedOops"}
	for _, options := range []string{
		"flags: -Xmn8m  -Dname=a b --add-opens a/b=c -XX:-UseCompressedOops",
		"flags: [-Xmn8m -Dname=a b, --add-opens=a/b=c, -XX:-UseCompressedOops]",
		"flags: |\n  -Xmn8m -Dname=a b\n  --add-opens a/b=c\n  -XX:-UseCompressedOops\n",
	} {
		if c := must(configured("g1", options)); !slices.Equal(c.flags, want) || c.Format(0) != program.JVMWide {
			t.Errorf("%q gives %q", options, c.flags)
		}
	}
}
