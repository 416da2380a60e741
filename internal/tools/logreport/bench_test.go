package logreport

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// longLog repeats a fixture, with its clocks and numbers running on, as one process.
func longLog(b *testing.B, name string, minBytes int) []byte {
	content, err := os.ReadFile(fixture(name))
	if err != nil {
		b.Fatal(err)
	}
	body := regexp.MustCompile(`(?m)^.*(Using [A-Z]|app: ).*\n`).ReplaceAllString(string(content), "")
	moving := regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]{8}|\b\d+\.\d{3}(s\]|s \d|: )|GC\(\d+|gc \d+`)
	fixed, fields := moving.Split(body, -1), moving.FindAllString(body, -1)
	const dateLayout, secondsPerRound, idsPerRound = "2006-01-02T15:04:05", 2, 100
	var log bytes.Buffer
	for round, cycle := 0, 0; log.Len() < minBytes; round++ {
		for i, field := range fields {
			log.WriteString(fixed[i])
			if date, err := time.Parse(dateLayout, field); err == nil {
				log.WriteString(date.Add(time.Duration(round*secondsPerRound) * time.Second).Format(dateLayout))
			} else if id, ok := strings.CutPrefix(field, "GC("); ok {
				n, _ := strconv.Atoi(id)
				fmt.Fprint(&log, "GC(", n+round*idsPerRound)
			} else if whole, rest, ok := strings.Cut(field, "."); ok {
				n, _ := strconv.Atoi(whole)
				fmt.Fprintf(&log, "%d.%s", n+round*secondsPerRound, rest)
			} else {
				cycle++
				fmt.Fprint(&log, "gc ", cycle)
			}
		}
		log.WriteString(fixed[len(fields)])
	}
	return log.Bytes()
}

// BenchmarkAnalyse covers reading and analysis. The fixtures hold little but
// events, which makes them slower by the byte than most real logs.
func BenchmarkAnalyse(b *testing.B) {
	for _, name := range []string{"go1.26", "jdk8-cms", "jdk8-g1", "jdk8-parallel", "jdk11-cms", "jdk17-shenandoah", "jdk21-genzgc", "jdk25-g1"} {
		b.Run(name, func(b *testing.B) {
			log := longLog(b, name, 16<<20)
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				if _, err := Analyse(b.Context(), []gclog.Input{{Name: name, Reader: bytes.NewReader(log)}}, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkGigabyte reports all the memory that the process took from the
// system, with the 16 MiB of its input. Run it alone.
func BenchmarkGigabyte(b *testing.B) {
	log := longLog(b, "jdk25-g1", 16<<20)
	const repeats = 64
	b.SetBytes(int64(repeats * len(log)))
	for b.Loop() {
		var parts []io.Reader
		for range repeats {
			parts = append(parts, bytes.NewReader(log))
		}
		if _, err := Analyse(b.Context(), []gclog.Input{{Name: "gc.log", Reader: io.MultiReader(parts...)}}, Options{Target: time.Microsecond}); err != nil {
			b.Fatal(err)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/(1<<20), "MiB-taken")
}
