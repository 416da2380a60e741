package compare

import (
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/record"
)

// Options say what to gate on.
type Options struct {
	Metrics []record.Metric
	// Threshold is the least change that matters, as a fraction.
	Threshold float64
}

// DefaultThreshold is the least change that matters, unless the user says.
const DefaultThreshold = 0.05

// DefaultMetrics are CPU times, which a shared host disturbs far less than wall time.
func DefaultMetrics() []record.Metric { return []record.Metric{record.ProcessCPU, record.GCCPU} }

// Columns returns the metrics' names.
func Columns(metrics []record.Metric) (names []string) {
	for _, m := range metrics {
		names = append(names, m.String())
	}
	return names
}

// ParseMetrics returns the metric of each column that a user named, once.
func ParseMetrics(columns []string) (metrics []record.Metric, err error) {
	if len(columns) == 0 {
		return nil, fault.Inputf("--metric is empty; name a column such as %s", record.ProcessCPU)
	}
	for _, name := range columns {
		m, found := record.MetricNamed(strings.ToLower(strings.TrimSpace(name)))
		if !found {
			return nil, fault.Inputf("--metric: %s", suggest.Unknown("metric", name, Columns(record.Metrics())))
		}
		if !slices.Contains(metrics, m) {
			metrics = append(metrics, m)
		}
	}
	return metrics, nil
}

// MetricNames lists the metrics with commas, and a conjunction before the last.
func (o Options) MetricNames(conjunction string) string {
	names := Columns(o.Metrics)
	if last := len(names) - 1; last > 1 {
		names = []string{strings.Join(names[:last], ", "), names[last]}
	}
	return strings.Join(names, conjunction)
}
