package gclog

import (
	"strings"
	"testing"
)

// fuzz starts from one reader's cases, and holds any input to what every event must satisfy.
func fuzz(f *testing.F, cases []formatCase) {
	for _, c := range cases {
		f.Add(c.log)
	}
	f.Fuzz(func(t *testing.T, log string) {
		inProcess := false
		// Random bytes can pass for a damaged archive, which is an error and no fault.
		_, _ = Read(t.Context(), []Input{{Name: "fuzz", Reader: strings.NewReader(log)}}, func(e *Event) {
			if e.Kind != Unread && inProcess == (e.Kind == Begin) {
				t.Errorf("%v out of place", e.Kind)
			}
			if e.Kind == Begin || e.Kind == End {
				inProcess = e.Kind == Begin
			}
			d := e.Duration.Value
			if d < 0 || e.Kind != Cycle && d > 3*maxEventDuration || e.ToSafepoint.Value < 0 || e.ToSafepoint.Value > d ||
				e.User.Value < 0 || e.Heap.BeforeBytes.Value < 0 || e.Heap.AfterBytes.Value < 0 {
				t.Errorf("impossible figures: %+v", e)
			}
		})
		if inProcess {
			t.Error("the last process has no end")
		}
	})
}

func FuzzGctrace(f *testing.F)    { fuzz(f, goCases) }
func FuzzUnified(f *testing.F)    { fuzz(f, unifiedCases) }
func FuzzLegacy(f *testing.F)     { fuzz(f, legacyCases) }
func FuzzSafepoints(f *testing.F) { fuzz(f, safepointCases) }

func FuzzEnvelopes(f *testing.F) {
	const line = "[1.000s][info][gc] GC(0) Pause Young 3M->1M(9M) 1.000ms"
	fuzz(f, []formatCase{
		{log: `{"log":"` + line + `\n","stream":"stdout","time":"2024-03-01T10:20:30.123456789Z"}`},
		{log: "2024-03-01T10:20:30.1+01:00 stdout P [1.0s]\n2024-03-01T10:20:30.2Z stdout F " + line},
		{log: "[pod/a/b] " + line + "\r\n\x1b[36ma-1 |\x1b[0m " + line + "\rMar 01 10:20:30 web java[8]: " + line},
		{log: gzipped(line)},
		{log: "\xff\xfeG\x00C\x00(\x000\x00)\x00"},
	})
}
