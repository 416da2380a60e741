package version

import (
	"runtime/debug"
	"testing"
)

func TestAnArchiveHasTheVersionOfItsCommit(t *testing.T) {
	const commit = "0123456789abcdef0123456789abcdef01234567 1700000000 "
	for stamp, want := range map[string]string{
		"$Format:%H %ct %(describe)$\n":  "",
		commit + "\n":                    "v0.0.0-20231114221320-0123456789ab",
		commit + "v1.2.0\r\n":            "v1.2.0",
		commit + "v1.2.0-gamma":          "v1.2.0-gamma",
		commit + "v1.2.0-3-g0123456":     "v1.2.1-0.20231114221320-0123456789ab",
		commit + "v1.2.0-rc.1-3-g012345": "v1.2.0-rc.1.0.20231114221320-0123456789ab",
		commit + "%(describe:tags=true)": "v0.0.0-20231114221320-0123456789ab", // an old git
	} {
		if got := archivedVersion(stamp); got != want {
			t.Errorf("%q gives %q, want %q", stamp, got, want)
		}
	}
}

func TestAPlugInHasTheVersionOfTheGcbenchInIt(t *testing.T) {
	required := &debug.Module{Path: modulePath, Version: "v1.2.0"}
	info := &debug.BuildInfo{Main: debug.Module{Path: "example.com/mine", Version: "v9.0.0"}, Deps: []*debug.Module{required}}
	if got := builtVersion(info); got != "v1.2.0" {
		t.Errorf("got %q", got)
	}
	required.Replace = &debug.Module{Path: "../gcbench", Version: "(devel)"}
	if got := builtVersion(info); got != "(devel)" {
		t.Errorf("with a replace directive, got %q", got)
	}
}
