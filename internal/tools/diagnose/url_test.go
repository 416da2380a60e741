package diagnose

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
)

// program serves what one with 100 MiB live would, which allocates 1,000 MiB while it is profiled.
func program(t *testing.T, goalMiB, cycles int64) string {
	var profiled atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n := profiled.Load()
		switch r.URL.RequestURI() {
		case "/debug/pprof/profile?seconds=2":
			profiled.Add(1)
			_, _ = w.Write(cpuProfile(300, 50))
		case "/debug/pprof/heap":
			_, _ = w.Write(heapOf(5000+1000*n, 4096, 100))
		case "/debug/pprof/heap?debug=1":
			fmt.Fprintf(w, "\n# TotalAlloc = %d\n# Mallocs = 9\n# NextGC = %d\n# NumGC = %d\n# NumForcedGC = 3\n", (5000+1000*n)*units.MiB, goalMiB*units.MiB, 50+cycles*n)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAURLGivesWhatHappenedInTheInterval(t *testing.T) {
	for want, address := range map[Lever]string{
		FewerPointers: program(t, 200, 10),
		MoreMemory:    program(t, 110, 100) + "/debug/pprof/heap?gc=1",
	} {
		d, err := URL(t.Context(), address, 2*time.Second)
		if err != nil {
			t.Fatal(err)
		}
		sites := d.Allocation.ByBytes.Sites
		if d.Verdict.Lever != want || len(sites) != 1 || sites[0].Bytes != 1000*units.MiB || d.Allocation.Bytes.Value != 1000*units.MiB {
			t.Errorf("got %+v and %+v, want %s", d.Verdict, sites, want)
		}
	}
}

func TestAURLThatIsNotPprofIsExplained(t *testing.T) {
	for want, handler := range map[string]http.Handler{
		"must import net/http/pprof": http.NotFoundHandler(),
		"which is not followed":      http.RedirectHandler("/login", http.StatusFound),
		"is text":                    http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }),
		"is a CPU profile":           http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(cpuProfile(1, 1)) }),
		"is truncated":               http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(heapOf(1, 8, 1)[:40]) }),
		"the limit for a profile": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			for block, err := make([]byte, units.MiB), error(nil); err == nil; {
				_, err = w.Write(block)
			}
		}),
	} {
		server := httptest.NewServer(handler)
		_, err := URL(t.Context(), strings.Replace(server.URL, "//", "//me:secret@", 1)+"?token=secret", time.Second)
		server.Close()
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
