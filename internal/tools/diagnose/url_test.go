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
	"github.com/gcbench/gcbench/internal/tools/intake"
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
		d, err := diagnoseURL(t, address, 2*time.Second)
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
		_, err := diagnoseURL(t, strings.Replace(server.URL, "//", "//me:secret@", 1)+"?token=secret", time.Second)
		server.Close()
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func diagnoseURL(t *testing.T, address string, interval time.Duration) (*Diagnosis, error) {
	sources, err := intake.URL(t.Context(), address, interval)
	if err != nil {
		return nil, err
	}
	return Of(t.Context(), sources)
}

func TestAProfilerThatIsRunningLeavesTheRest(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/profile") {
			http.Error(w, "Could not enable CPU profiling: cpu profiling already in use", http.StatusInternalServerError)
			return
		}
		_, _ = w.Write(heapOf(1000*calls.Add(1), 4096, 100))
	}))
	defer server.Close()
	d, err := diagnoseURL(t, server.URL, time.Second)
	if err != nil || d.CPU.Share != nil || d.Allocation.ByBytes == nil || !strings.Contains(strings.Join(d.Warnings, ""), "already in use") {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestMetricsAreFoundAndWatched(t *testing.T) {
	for _, page := range []string{"", "/metrics"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			var scrapes atomic.Int64
			mux := http.NewServeMux()
			mux.HandleFunc("/metrics", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(goScrape(scrapes.Add(1), true)) })
			server := httptest.NewServer(mux)
			defer server.Close()
			d, err := diagnoseURL(t, server.URL+page, time.Second)
			if err != nil || !near(d.CPU.Share.or(0), 0.25) || d.CPU.Cycles.or(0) != 20 {
				t.Errorf("got %+v, %v", d, err)
			}
		})
	}
}
