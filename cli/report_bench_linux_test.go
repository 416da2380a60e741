package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/gcbench/gcbench/internal/analyze/synthetic"
	"github.com/gcbench/gcbench/internal/record"
)

// writeLargeRun writes 80 cells of 10 forks, with as many figures in a row as
// Go's collector gives. It holds one curve at a time, as a child's peak memory counts its parent's.
func writeLargeRun(dir string, rows int) error {
	const figuresInRow = 35
	whole := synthetic.FortyCells()
	whole.Workloads = []string{"a", "b", "c", "d"}
	manifest := whole.Run(1).Manifest
	random := rand.New(rand.NewPCG(1, 1))
	return cmp.Or(manifest.Write(dir), record.WriteFile(filepath.Join(dir, record.JournalFile), func(w io.Writer) error {
		for i := 0; i < len(manifest.Cells); i += len(whole.HeapsMiB) {
			curve := whole
			curve.Workloads, curve.Collectors = []string{manifest.Cells[i].Workload}, []string{manifest.Cells[i].Collector}
			curve.Iterations = rows / len(manifest.Cells) / whole.Forks
			for _, fork := range curve.Run(uint64(i)).Forks {
				for j := range fork.Iterations {
					it := &fork.Iterations[j]
					it.Checksum = record.FormatChecksum(uint64(j))
					for _, m := range record.Metrics()[:figuresInRow] {
						if value := random.Float64() / 100; !it.Values.Has(m) {
							it.Values.Set(m, value)
						}
					}
				}
				if err := json.NewEncoder(w).Encode(fork); err != nil {
					return err
				}
			}
		}
		return nil
	}))
}

// BenchmarkReport times the whole command, from a run folder and from its bare CSV.
func BenchmarkReport(b *testing.B) {
	for _, rows := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint("rows=", rows), func(b *testing.B) {
			dir := b.TempDir()
			if err := writeLargeRun(dir, rows); err != nil {
				b.Fatal(err)
			}
			for _, from := range [][2]string{{"journal", dir}, {"csv", filepath.Join(dir, record.IterationsFile)}} {
				b.Run("from="+from[0], func(b *testing.B) {
					for b.Loop() {
						cmd := exec.Command("gcbench", "report", from[1])
						if out, err := cmd.CombinedOutput(); err != nil {
							b.Fatalf("%v\n%s", err, out)
						}
						if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
							b.ReportMetric(float64(usage.Maxrss)/1024, "peak-MiB")
						}
					}
				})
			}
		})
	}
}
