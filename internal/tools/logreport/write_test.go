package logreport

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/logs/gclog"
)

func TestALogsTextStaysText(t *testing.T) {
	const thread = "=1+1<script>\x07caf\xe9"
	var table, text, page strings.Builder
	events := NewCSV(&table)
	r := analyse(t, "[1.000s] Allocation Stall ("+thread+") 5ms", Options{Events: events})
	for _, err := range []error{events.Close(), r.WriteText(&text), r.WriteHTML(&page)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for output, want := range map[string]string{
		table.String(): ",'=1+1<script> café,", text.String(): "=1+1<script> café", page.String(): "1&lt;script&gt;",
	} {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
}

func TestCSVHasARowForEachEvent(t *testing.T) {
	var table strings.Builder
	events := NewCSV(&table)
	r := analyseInput(t, gclog.Input{Name: fixture("jdk25-g1")}, Options{Events: events})
	if err := events.Close(); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(table.String())).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	column := func(name string) int { return slices.Index(rows[0], name) }
	got := map[string]*Totals{"pause": {}, "safepoint": {}, "concurrent": {}}
	for _, row := range rows[1:] {
		d, err := time.ParseDuration(row[column("duration_ms")] + "ms")
		if totals := got[row[column("kind")]]; totals != nil && err == nil && row[column("nested")] != "true" {
			totals.add(d)
		}
	}
	for kind, want := range map[string]Totals{"pause": r.Pauses.Totals, "safepoint": r.Safepoints.Totals, "concurrent": r.Concurrent.Totals} {
		if *got[kind] != want {
			t.Errorf("%s rows add up to %+v, want %+v", kind, *got[kind], want)
		}
	}
}

func TestPageHasItsPlots(t *testing.T) {
	var page strings.Builder
	if err := analyse(t, goLog(100), Options{Target: time.Millisecond}).WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	if plots := strings.Count(page.String(), `src="data:image/svg`); plots != 3 {
		t.Errorf("%d plots, want 3", plots)
	}
	if strings.Contains(page.String(), "<script") || strings.Contains(page.String(), "<button") {
		t.Error("the page has a script, or a button that needs one")
	}
}

// FuzzReport holds that any log that is accepted can be written in every format.
func FuzzReport(f *testing.F) {
	for _, name := range []string{"go1.26", "jdk8-serial-timeout", "jdk17-zgc", "jdk11-cms"} {
		content, err := os.ReadFile(fixture(name))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(content[:min(len(content), 2000)]), uint16(0))
	}
	f.Fuzz(func(t *testing.T, log string, sinceMillis uint16) {
		options := Options{Target: time.Millisecond, Events: NewCSV(io.Discard)}
		if sinceMillis > 0 {
			options.Since = moment(t, (time.Duration(sinceMillis) * time.Millisecond).String())
		}
		r, err := Analyse(t.Context(), []gclog.Input{{Name: "fuzz", Reader: strings.NewReader(log)}}, options)
		if err != nil {
			return
		}
		var object strings.Builder
		for _, err := range []error{r.WriteJSON(&object), r.WriteText(io.Discard), r.WriteHTML(io.Discard), options.Events.Close()} {
			if err != nil {
				t.Fatal(err)
			}
		}
		if !json.Valid([]byte(object.String())) {
			t.Error("the JSON is not valid")
		}
		if s := r.Stopped; s != nil && s.Share != nil && (*s.Share < 0 || *s.Share > 1) {
			t.Errorf("stopped for a share of %v", *s.Share)
		}
	})
}
