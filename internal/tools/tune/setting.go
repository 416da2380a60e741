package tune

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/jvm"
	"github.com/gcbench/gcbench/internal/measure/target"
)

// setting is one way to run the program.
type setting struct {
	target.Settings
	// collector and heap name its cell in a run folder.
	collector, heap string
	// text is what a user pastes: Go's variables, or the JVM's flags.
	text string
}

const defaultName = "default"

func defaultSetting(runtime command.Runtime) setting {
	return setting{collector: string(runtime), heap: defaultName, text: defaultName}
}

// goSetting takes 0 for either value to leave it alone.
func goSetting(gogc int, limitBytes float64) setting {
	s := setting{collector: string(command.Go)}
	s.GOGC = gogc
	var words, labels []string
	switch {
	case gogc == target.GOGCOff:
		words = append(words, "GOGC=off")
	case gogc > 0:
		words, labels = append(words, fmt.Sprint("GOGC=", gogc)), append(labels, fmt.Sprint("gogc=", gogc))
	}
	if limitBytes > 0 {
		mib := roundMiB(limitBytes)
		s.MemoryLimitBytes, s.HeapBytes = mib*units.MiB, mib*units.MiB
		words, labels = append(words, fmt.Sprintf("GOMEMLIMIT=%dMiB", mib)), append(labels, fmt.Sprintf("limit=%dMiB", mib))
	}
	s.text, s.heap = strings.Join(words, " "), strings.Join(labels, " ")
	return s
}

// jvmSetting fixes both ends of the heap: the program's own -Xms may be above a new -Xmx.
func jvmSetting(c jvm.Choice, heapBytes float64) setting {
	mib := roundMiB(heapBytes)
	s := setting{collector: c.Name, heap: fmt.Sprintf("%dMiB", mib)}
	s.HeapBytes = mib * units.MiB
	s.JVMFlags = slices.Concat(c.Flags, []string{fmt.Sprintf("-Xms%dm", mib), fmt.Sprintf("-Xmx%dm", mib)})
	s.text = strings.Join(s.JVMFlags, " ")
	return s
}

// roundMiB rounds down to two digits, as a person would write the size.
func roundMiB(bytes float64) int64 {
	mib := max(1, math.Floor(bytes/units.MiB))
	step := math.Pow10(max(0, len(fmt.Sprint(int64(mib)))-2))
	return int64(math.Floor(mib/step) * step)
}
