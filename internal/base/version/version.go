// Package version names this build of gcbench. It is a leaf.
package version

import (
	"cmp"
	_ "embed" // for archived
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

const (
	modulePath = "github.com/gcbench/gcbench"
	// untraced is Go's word for a build of no known commit.
	untraced = "(devel)"
)

// archived is a placeholder in a clone. In an archive, git has replaced it with
// the commit's hash, its time and its description, as .gitattributes asks.
//
//go:embed archived.txt
var archived string

// String returns the version of gcbench's module, whether it is the main one or a plug-in's dependency.
func String() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(archivedVersion(archived), builtVersion(info), untraced)
}

// archivedVersion returns the version that Go would give a clone of the same commit, or "".
func archivedVersion(stamp string) string {
	const hashDigits = 12
	hash, rest, _ := strings.Cut(strings.TrimSpace(stamp), " ")
	seconds, tag, _ := strings.Cut(rest, " ")
	unix, err := strconv.ParseInt(seconds, 10, 64)
	if err != nil || len(hash) < hashDigits {
		return ""
	}
	// Past a tag, git describes a commit as TAG-COUNT-gHASH.
	if at := strings.LastIndex(tag, "-g"); at >= 0 && strings.HasPrefix(hash, tag[at+len("-g"):]) {
		tag = tag[:max(0, strings.LastIndex(tag[:at], "-"))]
	} else if semver.IsValid(tag) {
		return tag
	}
	return module.PseudoVersion("", tag, time.Unix(unix, 0), hash[:hashDigits])
}

func builtVersion(info *debug.BuildInfo) string {
	if info == nil {
		return ""
	}
	for _, m := range append(info.Deps, &info.Main) {
		if m.Path == modulePath {
			// The version that a replace directive sets aside says nothing of the code.
			return cmp.Or(m.Replace, m).Version
		}
	}
	return ""
}
