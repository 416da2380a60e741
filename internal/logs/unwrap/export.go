package unwrap

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
)

// The names that log stores give to the parts of a record, in lower case and the best first.
var (
	textNames = []string{"line", "log", "message", "@message", "textpayload", "_raw", "content", "body", "body.stringvalue", "logmessage", "logentry", "msg"}
	timeNames = []string{"tsns", "@timestamp", "timestamp", "_time", "time", "timeunixnano", "date", "timegenerated"}
	// A writer's name may stand under others, as in kubernetes.pod.name.
	podNames = []string{"@logstream", "logstreamname", "pod", "pod_name", "pod.name", "podname"}
	// Without a pod, it takes all of these to tell processes apart.
	hostNames = [][]string{{"hostname", "_hostname", "host", "host.name"}, {"instance"}, {"_pid"}}
)

// Text is a log as the program wrote it.
type Text struct {
	io.Reader
	// Numbers gives each line's number in the file. It is nil where they are as they come.
	Numbers []int64
	// Repeats counts the records that an export had twice. Damage says what it lacks, or is empty.
	Repeats int64
	Damage  string
}

// A record is one entry of an export.
type record struct {
	text, writer string
	at           moment
	line         int64
}

// A moment is 0 where it is unknown. A fine one can place a pause.
type moment struct {
	unixNs int64
	fine   bool
}

// Lines decodes a file. If it is the export of a log store, as a JSON document or as CSV, it
// returns each writer's lines in order of time, behind the prefixes that kubectl would give them.
func Lines(r io.Reader) (Text, error) {
	const sniffBytes = 64 * units.KiB
	head, rest := Peek(textfile.Decode(r), sniffBytes)
	whole, read := io.MultiReader(bytes.NewReader(head), rest), readJSON
	if !isJSONDocument(head) {
		if _, found := findHeader(head); !found {
			return Text{Reader: whole}, nil
		}
		read = readCSV
	}
	data, err := readAll(whole)
	if errors.Is(err, errTooLarge) {
		return Text{}, fmt.Errorf("the export is over %s, which is the limit; export a shorter time, or plain text", units.Bytes(MaxBytes))
	}
	records, damage := read(data)
	text := linesOf(records)
	if damage != nil {
		text.Damage = fmt.Sprintf("the export is cut short or damaged after %s (%v)", units.Count(len(records), "record"), damage)
	}
	if err != nil {
		text.Reader = io.MultiReader(text.Reader, failing{err})
	}
	return text, nil
}

func linesOf(records []record) (text Text) {
	var out bytes.Buffer
	seen := map[record]bool{}
	for _, own := range lists.GroupBy(records, func(r record) string { return r.writer }) {
		if !slices.ContainsFunc(own, func(r record) bool { return r.at.unixNs == 0 }) {
			// Those that share a stamp keep their order, so that must be the right way round first.
			if own[0].at.unixNs > own[len(own)-1].at.unixNs {
				slices.Reverse(own)
			}
			slices.SortStableFunc(own, func(a, b record) int { return cmp.Compare(a.at.unixNs, b.at.unixNs) })
		}
		for _, r := range own {
			// The pages of an export may overlap.
			if key := (record{text: r.text, writer: r.writer, at: r.at}); r.at.fine && seen[key] {
				text.Repeats++
				continue
			} else if r.at.fine {
				seen[key] = true
			}
			for line := range strings.FieldsFuncSeq(r.text, func(c rune) bool { return c == '\n' || c == '\r' }) {
				out.WriteString(r.prefix(line) + line + "\n")
				text.Numbers = append(text.Numbers, r.line)
			}
		}
	}
	text.Reader = &out
	return text
}

func (r record) prefix(line string) (prefix string) {
	if strings.HasPrefix(line, "{") {
		return "" // it has an envelope of its own
	}
	if r.writer != "" {
		prefix = "[pod/" + strconv.Quote(strings.ReplaceAll(r.writer, "]", ")")) + "] "
	}
	if r.at.fine {
		prefix += time.Unix(0, r.at.unixNs).UTC().Format("2006-01-02T15:04:05.000000000Z ")
	}
	return prefix
}

// parseMoment reads a date, in UTC if it has no zone, or a count of seconds, ms, µs or ns since 1970.
func parseMoment(text string) moment {
	text = strings.TrimSpace(text)
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		// From 2001 to 2255, each unit gives another number of digits.
		const leastNs, mostNs = 1e18, 9e18
		for scale := int64(1); scale <= 1e9; scale *= 1000 {
			if n >= leastNs/scale && n < mostNs/scale {
				return moment{n * scale, scale < 1e9}
			}
		}
		return moment{}
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"} {
		if t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil && t.Unix() > 0 && t.Year() < 2250 {
			return moment{t.UnixNano(), strings.ContainsAny(text, ".,")}
		}
	}
	return moment{}
}

// best returns the place, among some names, of the one that comes first in a list, or -1.
func best(names, wanted []string, matches func(have, want string) bool) int {
	for _, want := range wanted {
		if i := slices.IndexFunc(names, func(have string) bool { return matches(strings.TrimSpace(have), want) }); i >= 0 {
			return i
		}
	}
	return -1
}

// endsInName reports whether a name, or its last parts, is the one wanted.
func endsInName(have, want string) bool {
	above := len(have) - len(want)
	return above >= 0 && strings.EqualFold(have[above:], want) && (above == 0 || have[above-1] == '.')
}

// recordOf picks a record's parts from some named values.
func recordOf(names, values []string) record {
	pick := func(wanted []string, matches func(have, want string) bool) string {
		if i := best(names, wanted, matches); i >= 0 && i < len(values) {
			return values[i]
		}
		return ""
	}
	parts := lists.Distinct(hostNames, func(part []string) string { return pick(part, endsInName) })
	return record{text: pick(textNames, strings.EqualFold), writer: cmp.Or(pick(podNames, endsInName), strings.Join(parts, " ")), at: parseMoment(pick(timeNames, strings.EqualFold))}
}
