package inspect

import (
	"debug/dwarf"
	"debug/elf"
	"errors"
	"go/version"
	"slices"
	"strings"
)

// The fields of the runtime that are read: those of gcControllerState, and then those of mstats.
const (
	gcPercent = iota
	memoryLimit
	heapMinimum
	gcPercentHeapGoal
	lastHeapGoal
	lastHeapScan
	lastStackScan
	globalsScan
	heapMarked
	totalAlloc

	lastGCUnix
	pauseTotalNs
	pauseEnd
	numGC
	numForcedGC
	lastGCNanotime
	fieldCount
)

var fieldNames = [fieldCount]string{
	"gcPercent", "memoryLimit", "heapMinimum", "gcPercentHeapGoal", "lastHeapGoal", "lastHeapScan", "lastStackScan", "globalsScan", "heapMarked", "totalAlloc",
	"last_gc_unix", "pause_total_ns", "pause_end", "numgc", "numforcedgc", "last_gc_nanotime",
}

// A layout has each field's offset: from the start of gcController, or from memstats.last_gc_nanotime.
type layout [fieldCount]int64

// layouts are for programs without DWARF, on 64-bit processors. TestTheTableOfLayouts prints the row of any toolchain that runs it.
var layouts = map[string]layout{
	"go1.19": {0, 8, 16, 104, 128, 152, 160, 176, 184, 328, -4128, -4120, -2064, -16, -12, 0},
	"go1.20": {0, 8, 16, 48, 72, 96, 104, 120, 128, 272, -4128, -4120, -2064, -16, -12, 0},
	"go1.21": sinceGo121, "go1.22": sinceGo121, "go1.23": sinceGo121, "go1.24": sinceGo121, "go1.25": sinceGo121, "go1.26": sinceGo121,
}

var sinceGo121 = layout{0, 8, 16, 72, 96, 120, 128, 144, 152, 296, -4128, -4120, -2064, -16, -12, 0}

// layoutOf prefers the table, which is quicker to read than DWARF.
func layoutOf(f *elf.File, goVersion string) (layout, error) {
	release, _, _ := strings.Cut(goVersion, " ")
	if l, found := layouts[version.Lang(release)]; found {
		return l, nil
	}
	return layoutFromDWARF(f)
}

func layoutFromDWARF(f *elf.File) (l layout, err error) {
	errUnknown := errors.New("gcbench does not know where this version of Go keeps them")
	data, err := f.DWARF()
	if err != nil {
		return l, errUnknown
	}
	found := 0
	for entries := data.Reader(); found < fieldCount; {
		entry, err := entries.Next()
		if entry == nil || err != nil {
			return l, errUnknown
		}
		if name := entry.Val(dwarf.AttrName); entry.Tag != dwarf.TagStructType || name != "runtime.gcControllerState" && name != "runtime.mstats" {
			continue
		}
		described, _ := data.Type(entry.Offset) // one that cannot be read is no struct
		if structure, ok := described.(*dwarf.StructType); ok {
			for _, field := range structure.Field {
				if i := slices.Index(fieldNames[:], field.Name); i >= 0 {
					l[i] = field.ByteOffset
					found++
				}
			}
		}
	}
	for i := lastGCUnix; i < fieldCount; i++ {
		l[i] -= l[lastGCNanotime]
	}
	return l, nil
}
