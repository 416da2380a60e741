package summary

import (
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/record"
)

func messageOf(outcome record.Outcome, code string) string {
	for _, w := range Of(&record.Run{Forks: []*record.Fork{{Outcome: outcome}}})[0].Warnings {
		if w.Code == code {
			return w.Message
		}
	}
	return ""
}

func TestAFailuresWarningKeepsAllOfItsReason(t *testing.T) {
	for reason, want := range map[string]string{
		"app ended with exit status 2; its error output ends:\n    panic: boom\n    main.main()": "app ended with exit status 2; its error output ends: panic: boom | main.main()",
		"Error occurred during initialization of VM\n\nToo small maximum heap":                   "Error occurred during initialization of VM | Too small maximum heap",
	} {
		if got := messageOf(record.Outcome{Status: record.Crashed, Reason: reason}, "crashed"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestGCsShareIsAlsoGivenWithoutTheCompilerWhereThatDiffers(t *testing.T) {
	for _, c := range []struct {
		gc, jit float64
		want    string
	}{{2, 5, "share of 20% is of all the CPU, 50% of which went to the JIT compiler; without that it is 40%"}, {2, 0.1, ""}, {0.05, 2, ""}} {
		var it record.Iteration
		it.Values.Set(record.ProcessCPU, 10)
		it.Values.Set(record.GCCPU, c.gc)
		it.Values.Set(record.JITCPU, c.jit)
		it.Values.Derive(nil)
		got := messageOf(record.Outcome{Status: record.OK, Iterations: []record.Iteration{it}}, "jit_in_share")
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
