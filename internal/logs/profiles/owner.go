package profiles

import (
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

// standardRoots are the first elements of the standard library's paths. A module's need not have a dot.
const standardRoots = " archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag fmt go hash html " +
	"image index internal io iter log maps math mime net os path plugin reflect regexp runtime slices sort strconv strings structs sync syscall " +
	"testing text time unicode unique unsafe vendor weak "

// InRuntime reports whether a function is part of Go's runtime, or of the standard library's internals.
func InRuntime(function string) bool {
	return strings.HasPrefix(function, "runtime.") || strings.HasPrefix(function, "internal/")
}

func inStandardLibrary(function string) bool {
	end := strings.IndexAny(function, "/.")
	if end < 0 {
		return true // assembly
	}
	// The first element of go.uber.org/zap.New goes on past its dot.
	beforeTypes, _, _ := strings.Cut(function, "[")
	if slash := strings.IndexByte(beforeTypes, '/'); slash > end {
		return false
	}
	return strings.Contains(standardRoots, " "+function[:end]+" ")
}

// An Owner is the user's own module: the one that holds main.main. The zero Owner is one that was built from its own folder.
type Owner struct{ module string }

// OwnerOf returns the owner of a program whose main.main is in that file.
func OwnerOf(mainFile string) Owner { return Owner{moduleOf(mainFile)} }

// OwnerIn returns the owner of the program that wrote a profile.
func OwnerIn(p *profile.Profile) Owner {
	if i := slices.IndexFunc(p.Function, func(f *profile.Function) bool { return strings.HasPrefix(f.Name, "main.") }); i >= 0 {
		return OwnerOf(p.Function[i].Filename)
	}
	return Owner{}
}

// moduleOf returns what a file's path says of the module that it was fetched with, or "".
func moduleOf(file string) string {
	if strings.Contains(file, "/vendor/") {
		return "vendor"
	}
	if module, _, versioned := strings.Cut(file, "@v"); versioned {
		return module
	}
	return ""
}

// Blame returns the innermost frame in the user's module. Failing that, it is the
// innermost outside the standard library, and then the innermost outside the runtime.
func (o Owner) Blame(frames []Place) Place {
	if len(frames) == 0 {
		return Place{Name: "(no symbol)"}
	}
	for _, blamed := range []func(Place) bool{
		func(p Place) bool {
			return !inStandardLibrary(p.Name) && moduleOf(p.File) == o.module && !isMainOnly(p, frames)
		},
		func(p Place) bool { return !inStandardLibrary(p.Name) },
		func(p Place) bool { return !InRuntime(p.Name) },
	} {
		if i := slices.IndexFunc(frames, blamed); i >= 0 {
			return frames[i]
		}
	}
	return frames[0]
}

// isMainOnly reports whether a frame is a main.main that leaves the work to another module, and so says nothing.
func isMainOnly(p Place, frames []Place) bool {
	return p.Name == "main.main" && slices.ContainsFunc(frames, func(other Place) bool { return other.Name != p.Name && !inStandardLibrary(other.Name) })
}

// Caller is the line of a sample's stack that is to blame.
func (o Owner) Caller(s *profile.Sample) Place { return o.Blame(framesOf(s)) }

// isProfiler reports whether a stack is that of writing a profile. pprof.Do only labels the program's own work.
func isProfiler(frames []Place) bool {
	return slices.ContainsFunc(frames, func(p Place) bool {
		return strings.HasPrefix(p.Name, "net/http/pprof.") || strings.HasPrefix(p.Name, "runtime/pprof.") && !strings.HasPrefix(p.Name, "runtime/pprof.Do")
	})
}
