package reports

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// benchUnits are the figures of bench.txt. An op is one iteration, or one of a Go benchmark's own.
var benchUnits = []struct {
	unit   string
	metric record.Metric
	scale  float64
}{
	{"ns/op", record.Wall, 1e9}, {"cpu-ns/op", record.ProcessCPU, 1e9}, {"gc-cpu-ns/op", record.GCCPU, 1e9},
	{"pause-ns/op", record.PauseTotal, 1e9}, {"gc-cycles/op", record.GCCycles, 1},
	{"B/op", record.AllocBytes, 1}, {"allocs/op", record.AllocObjects, 1},
	{"peak-RSS-B", record.PeakRSS, 1}, {"p99-ns", record.LatencyP99, 1e9},
}

// benchWord makes text one word of a benchmark's name, where a slash would start the next key.
func benchWord(text string) string {
	var word strings.Builder
	for _, r := range text {
		switch {
		case r == '/':
			word.WriteByte(':')
		case unicode.IsSpace(r) || !unicode.IsPrint(r) || strings.ContainsRune("%:=", r):
			for _, b := range []byte(string(r)) {
				fmt.Fprintf(&word, "%%%02X", b)
			}
		default:
			word.WriteRune(r)
		}
	}
	return word.String()
}

// writeBench writes Go's benchmark format, with a line for each fork that ran to the end.
func (r *report) writeBench(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "format_version: %d\n", record.FormatVersion)
	config := ""
	for _, c := range r.Cells {
		name := fmt.Sprintf("BenchmarkGC/workload=%s/collector=%s/heap=%s", benchWord(c.Workload), benchWord(c.Collector), benchWord(c.Heap))
		name += strings.Join(lists.Map(c.Vary, func(s record.Setting) string { return "/" + benchWord(s.Key) + "=" + benchWord(s.Value) }), "")
		// benchstat gives each configuration a table of its own, so its geomean mixes neither.
		if own := fmt.Sprintf("basis: %s\nstatus: %s\n", cmp.Or(c.Basis, "unknown"), c.Status); own != config && len(c.Forks) > 0 {
			config = own
			out.WriteString("\n" + config)
		}
		for _, fork := range c.Forks {
			var figures []string
			iterations := 1
			for _, u := range benchUnits {
				if value := summary.ForkValue(fork, u.metric); !math.IsNaN(value) {
					text := strconv.FormatFloat(math.Round(value*u.scale*1e3)/1e3, 'f', -1, 64)
					if perOperation := c.ForkScaleTo(1, u.metric)(fork); perOperation != 1 {
						text = units.Digits(value*u.scale*perOperation, 6)
					}
					figures = append(figures, text+" "+u.unit)
					iterations = max(iterations, len(fork.Measured(u.metric))*max(1, int(c.BenchmarkN())))
				}
			}
			if len(figures) > 0 {
				// With cpus last, no name ends as a suffix for GOMAXPROCS does.
				fmt.Fprintf(&out, "%s/cpus=%d\t%d\t%s\n", name, c.CPUs, iterations, strings.Join(figures, "\t"))
			}
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
