package benchfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/record"
)

// jmhResult is an item of the array that JMH's JSONResultFormat writes.
type jmhResult struct {
	Benchmark            string               `json:"benchmark"`
	Mode                 string               `json:"mode"`
	Threads              int                  `json:"threads"`
	MeasurementBatchSize int                  `json:"measurementBatchSize"`
	Params               map[string]string    `json:"params"`
	VMName               string               `json:"vmName"`
	VMVersion            string               `json:"vmVersion"`
	JVMArgs              []string             `json:"jvmArgs"`
	PrimaryMetric        jmhMetric            `json:"primaryMetric"`
	SecondaryMetrics     map[string]jmhMetric `json:"secondaryMetrics"`
}

type jmhMetric struct {
	Score     *jmhNumber `json:"score"`
	ScoreUnit string     `json:"scoreUnit"`
	// RawData has a score for each fork and iteration. In mode sample, RawDataHistogram has pairs of a time and a count instead.
	RawData          [][]jmhNumber      `json:"rawData"`
	RawDataHistogram [][][][2]jmhNumber `json:"rawDataHistogram"`
}

// jmhNumber is NaN where JMH wrote "NaN", "+INF" or "-INF".
type jmhNumber float64

func (n *jmhNumber) UnmarshalJSON(data []byte) error {
	text := strings.Trim(string(data), `"`)
	if slices.Contains([]string{"NaN", "+INF", "-INF", "null"}, text) {
		*n = jmhNumber(math.NaN())
		return nil
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return fmt.Errorf("the score %.40s is not a number", data)
	}
	*n = jmhNumber(value)
	return nil
}

func readJMH(path, text string) (*record.Run, error) {
	var results []jmhResult
	if err := json.Unmarshal([]byte(text), &results); err != nil {
		return nil, explainJSON(path, text, err)
	}
	var processes []*process
	var setups []string
	for i, r := range results {
		own, err := r.processes()
		if err != nil {
			return nil, fmt.Errorf("%s: result %d: %w; give the file as JMH's -rf json wrote it", path, i+1, err)
		}
		processes = append(processes, own...)
		if r.VMVersion != "" {
			setups = append(setups, strings.Join(append([]string{r.VMName, r.VMVersion}, r.JVMArgs...), " "))
		}
	}
	if len(processes) == 0 {
		return nil, fmt.Errorf("%s: it has no result, as when every benchmark of JMH fails; see JMH's output, and run it again", path)
	}
	return assemble(path, &record.Imported{Tool: "JMH", Setup: joinDistinct(setups)}, processes, remedies{
		processes: "run JMH with -f 3 or more",
		bytes:     "run JMH with -prof gc",
	}), nil
}

func explainJSON(path, text string, err error) error {
	lineAt := func(offset int64) int { return 1 + strings.Count(text[:min(int(offset), len(text))], "\n") }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		path = fmt.Sprintf("%s:%d", path, lineAt(syntax.Offset))
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		path = fmt.Sprintf("%s:%d", path, lineAt(mistyped.Offset))
		err = fmt.Errorf("%s cannot be a %s", cmp.Or(mistyped.Field, "a result"), mistyped.Value)
	}
	return fmt.Errorf("%s: JMH's JSON is torn or was changed (%w); run JMH again with -rf json", path, err)
}

// cell writes parameters as Go's sub-benchmarks have them, so that none can be taken for a key of gcbench's.
func (r *jmhResult) cell() record.Cell {
	const classAndMethod = 2
	parts := strings.Split(r.Benchmark, ".")
	at := max(0, len(parts)-classAndMethod)
	levels := []string{strings.Join(parts[at:], ".")}
	for _, key := range slices.Sorted(maps.Keys(r.Params)) {
		levels = append(levels, key+"="+r.Params[key])
	}
	cell := cellOf("jvm", strings.Join(parts[:at], "."), strings.Join(levels, "/"), max(1, r.Threads))
	cell.Vary = append(cell.Vary, record.Setting{Key: "mode", Value: r.Mode})
	// A batch counts as one operation, so those of another size are another benchmark.
	if r.MeasurementBatchSize > 1 {
		cell.Vary = append(cell.Vary, record.Setting{Key: "batch", Value: strconv.Itoa(r.MeasurementBatchSize)})
	}
	return cell
}

func (r *jmhResult) processes() ([]*process, error) {
	if r.Benchmark == "" || r.PrimaryMetric.Score == nil {
		return nil, errors.New("it lacks its benchmark or its primaryMetric's score")
	}
	seconds, err := r.secondsPerOperation()
	if err != nil {
		return nil, err
	}
	scores := r.PrimaryMetric.scores()
	norm, rate := r.secondary("gc.alloc.rate.norm"), r.secondary("gc.alloc.rate")
	// With -Djmh.json.rawData=false there are only the means.
	if len(scores) == 0 {
		scores = r.PrimaryMetric.mean()
		norm.RawData = norm.mean()
		rate.RawData = rate.mean()
	}
	var processes []*process
	for fork, iterations := range scores {
		p := &process{cell: r.cell()}
		bytes := bytesPerOperation(len(iterations), norm.ofFork(fork), rate.ofFork(fork))
		for i, score := range iterations {
			p.samples = append(p.samples, newSample(seconds(float64(score)), bytes[i], math.NaN()))
		}
		processes = append(processes, p)
	}
	return processes, nil
}

// secondary finds a profiler's metric. Older releases of JMH put a middle dot before its name.
func (r *jmhResult) secondary(name string) jmhMetric {
	for key, m := range r.SecondaryMetrics {
		// The dot comes out in many ways, as JMH writes in the platform's encoding.
		if strings.TrimLeftFunc(key, func(c rune) bool { return c < 'a' || c > 'z' }) == name {
			return m
		}
	}
	return jmhMetric{}
}

// secondsPerOperation returns the function that turns a score into wall time.
func (r *jmhResult) secondsPerOperation() (func(score float64) float64, error) {
	lengths := map[string]float64{"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1, "min": 60, "hr": 3600, "day": 86400}
	switch over, under, _ := strings.Cut(r.PrimaryMetric.ScoreUnit, "/"); {
	case under == "op" && lengths[over] > 0:
		return func(score float64) float64 { return score * lengths[over] }, nil
	case over == "ops" && lengths[under] > 0:
		// Throughput is summed over the threads, and the other modes give the time that one of them takes.
		return func(score float64) float64 { return float64(max(1, r.Threads)) * lengths[under] / score }, nil
	}
	return nil, fmt.Errorf("the unit %q of %s is neither a time for an operation nor a throughput", r.PrimaryMetric.ScoreUnit, r.Benchmark)
}

// scores returns one for each fork and iteration.
func (m jmhMetric) scores() [][]jmhNumber {
	scores := slices.Clone(m.RawData)
	for _, fork := range m.RawDataHistogram {
		var means []jmhNumber
		for _, histogram := range fork {
			var sum, count jmhNumber
			for _, bucket := range histogram {
				sum += bucket[0] * bucket[1]
				count += bucket[1]
			}
			means = append(means, sum/count)
		}
		scores = append(scores, means)
	}
	return scores
}

// mean returns the score as if it were that of the only iteration.
func (m jmhMetric) mean() [][]jmhNumber {
	if m.Score == nil {
		return nil
	}
	return [][]jmhNumber{{*m.Score}}
}

func (m jmhMetric) ofFork(fork int) []jmhNumber {
	if fork < len(m.RawData) {
		return m.RawData[fork]
	}
	return nil
}

// bytesPerOperation returns a figure or NaN for each iteration of a fork. JMH leaves
// the figure out where nothing was allocated, which only the rate of 0 then shows.
func bytesPerOperation(iterations int, norms, rates []jmhNumber) []float64 {
	hasGaps := len(norms) < iterations
	bytes := make([]float64, iterations)
	for i := range bytes {
		switch {
		case hasGaps && i < len(rates) && rates[i] == 0:
		case len(norms) == 0:
			bytes[i] = math.NaN()
		default:
			// JMH's own allocation adds a fraction of a byte, which would be all of a benchmark that has none.
			bytes[i] = math.Round(float64(norms[0]))
			norms = norms[1:]
		}
	}
	return bytes
}
