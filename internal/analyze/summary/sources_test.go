package summary

import (
	"testing"

	"github.com/gcbench/gcbench/internal/record"
)

func TestACellNamesEverySourceOfItsFigures(t *testing.T) {
	sampled := record.Outcome{Status: record.OK, GCCPUSource: record.FromSampler}
	estimated := record.Outcome{Status: record.OK, GCCPUSource: record.FromRuntime}
	failed := record.Outcome{Status: record.Timeout, GCCPUSource: record.FromRuntime}
	for want, outcomes := range map[string][]record.Outcome{
		"runtime_share+sampler": {sampled, estimated, sampled},
		"sampler":               {failed, sampled},
		"runtime_share":         {failed},
	} {
		run := &record.Run{}
		for i, o := range outcomes {
			run.Forks = append(run.Forks, &record.Fork{Fork: i, Outcome: o})
		}
		if got := Of(run)[0].GCCPUSource; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
