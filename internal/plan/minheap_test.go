package plan

import (
	"errors"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

func TestBisectFindsTheEdge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		edge := rapid.Int64Range(units.MiB, 4*units.GiB).Draw(t, "edge")
		trials, step := 0, rapid.SampledFrom([]int64{searchStepBytes, 2 * units.MiB}).Draw(t, "step")
		found, err := bisect(rapid.Int64Range(units.MiB, 4*units.GiB).Draw(t, "guess"), 8*units.GiB, step, func(bytes int64) (record.Status, error) {
			trials++
			if bytes < edge {
				return record.OOM, nil
			}
			return record.OK, nil
		})
		if err != nil || found.Bytes < edge || found.Bytes-edge > max(step, found.Bytes/searchParts) || found.Bytes%step != 0 || found.FailedBytes >= edge || trials > 25 {
			t.Fatalf("found %+v in %d trials (error: %v)", found, trials, err)
		}
	})
	if _, err := bisect(units.MiB, units.GiB, searchStepBytes, func(int64) (record.Status, error) { return record.Timeout, nil }); !errors.Is(err, errNeverFits) {
		t.Errorf("got %v", err)
	}
}
