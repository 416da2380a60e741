package logreport

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/gcbench/gcbench/internal/logs/gclog"
)

func fixture(name string) string {
	return filepath.Join("..", "..", "logs", "gclog", "testdata", name+".log")
}

// failer is what a test and a property's run share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func analyse(t failer, log string, options Options) *Report {
	t.Helper()
	return analyseInput(t, gclog.Input{Name: "gc.log", Reader: strings.NewReader(log)}, options)
}

func analyseInput(t failer, input gclog.Input, options Options) *Report {
	t.Helper()
	r, err := Analyse(context.Background(), []gclog.Input{input}, options)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return r
}

func moment(t failer, text string) Moment {
	t.Helper()
	m, err := ParseMoment(text)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return m
}

func (r *Report) finding(id string) string {
	for _, f := range r.Findings {
		if f.ID == id {
			return f.Text
		}
	}
	return ""
}
