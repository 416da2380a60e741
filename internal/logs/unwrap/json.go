package unwrap

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// isJSONDocument tells one that holds many records from a log with one on each line, which can be read as it comes.
func isJSONDocument(head []byte) bool {
	head = bytes.TrimSpace(head)
	if !bytes.HasPrefix(head, []byte("{")) && !bytes.HasPrefix(head, []byte("[")) {
		return false
	}
	if first, _, _ := bytes.Cut(head, []byte("\n")); first[0] == '{' && json.Valid(first) {
		if records, _ := readJSON(first); len(records) < 2 && !needsRecords(head) {
			return false
		}
	}
	records, err := readJSON(head)
	return len(records) > 0 && (err == nil || errors.Is(err, io.ErrUnexpectedEOF))
}

// needsRecords reports whether JSON lines come from several writers, or hold several lines of a log each, as a stack trace does not.
func needsRecords(head []byte) bool {
	records, _ := readJSON(head)
	joined := regexp.MustCompile(`\n(\[|\d|gc )`)
	return slices.ContainsFunc(records, func(r record) bool { return r.writer != records[0].writer || joined.MatchString(r.text) })
}

// readJSON finds the records anywhere in some documents. It keeps those before a fault.
func readJSON(data []byte) ([]record, error) {
	w := walker{Decoder: json.NewDecoder(bytes.NewReader(data)), data: data, line: 1}
	w.UseNumber()
	for w.More() {
		if _, err := w.walk(0); errors.Is(err, io.EOF) {
			return w.records, io.ErrUnexpectedEOF
		} else if err != nil {
			return w.records, err
		}
	}
	return w.records, nil
}

type walker struct {
	*json.Decoder
	records []record
	// columns name the items of the rows that follow.
	columns []string
	// line is that of the byte at counted.
	data          []byte
	counted, line int64
}

// A node is a single value, or the named values of something that holds no record, such as an object of labels.
type node struct {
	value         string
	names, values []string
	// items are an array's values, or the names of its objects, in their places.
	items []string
}

func (n *node) set(name, value string) {
	n.names, n.values = append(n.names, name), append(n.values, value)
}

// pair returns the one named value that CloudWatch or OpenTelemetry spell out as two.
func (n *node) pair() (name, value string, found bool) {
	if slices.Equal(n.names, []string{"field", "value"}) || slices.Equal(n.names, []string{"key", "value.stringValue"}) {
		return n.values[0], n.values[1], true
	}
	return "", "", false
}

func (w *walker) add(r record) {
	w.line += int64(bytes.Count(w.data[w.counted:w.InputOffset()], []byte("\n")))
	w.counted, r.line = w.InputOffset(), w.line
	w.records = append(w.records, r)
}

func (w *walker) walk(depth int) (node, error) {
	const maxDepth = 32
	if depth > maxDepth {
		return node{}, errors.New("it is nested too deeply")
	}
	token, err := w.Token()
	switch token := token.(type) {
	case string:
		return node{value: token}, nil
	case json.Number:
		return node{value: token.String()}, nil
	case json.Delim:
		if token == '{' {
			return w.walkObject(depth)
		}
		return w.walkArray(depth)
	}
	return node{}, err
}

// listed ends the name of a value that stood alone in an array.
const listed = "[]"

func (w *walker) walkObject(depth int) (node, error) {
	var fields node
	first := len(w.records)
	for w.More() {
		name, err := w.walk(depth + 1)
		if err != nil {
			return node{}, err
		}
		child, err := w.walk(depth + 1)
		if err != nil {
			return node{}, err
		}
		switch {
		case child.value != "":
			fields.set(name.value, child.value)
		case len(child.items) > 1 && (name.value == "columns" || name.value == "fields"):
			w.columns = child.items
		case len(child.items) == 1:
			fields.set(name.value+listed, child.items[0])
		}
		for i, inner := range child.names {
			// Elasticsearch puts each of a record's fields in an array. It does so with its highlights too, which are copies.
			if own, isListed := strings.CutSuffix(inner, listed); isListed && name.value == "fields" {
				fields.set(own, child.values[i])
			} else {
				fields.set(name.value+"."+inner, child.values[i])
			}
		}
	}
	own := recordOf(fields.names, fields.values)
	if own.text != "" && len(w.records) == first {
		w.add(own)
	}
	for i := first; i < len(w.records); i++ {
		w.records[i].writer = cmp.Or(w.records[i].writer, own.writer)
		w.records[i].at = cmp.Or(w.records[i].at, own.at)
	}
	_, err := w.Token()
	if len(w.records) > first {
		return node{}, err
	}
	return fields, err
}

// walkArray takes a table's row, Loki's [time, line] or a row of named fields for a record, and so each text of an outermost array.
func (w *walker) walkArray(depth int) (node, error) {
	var row node
	for w.More() {
		item, err := w.walk(depth + 1)
		if err != nil {
			return node{}, err
		}
		name, value, isPair := item.pair()
		if !isPair {
			name, value, _ = strings.Cut(item.value, ":") // Datadog's tags
			isPair = slices.Contains(podNames, name)
		}
		if i := slices.Index(item.names, "name"); i >= 0 {
			row.items = append(row.items, item.values[i])
		} else {
			row.items = append(row.items, item.value)
		}
		if depth == 0 && item.value != "" && !json.Valid([]byte(item.value)) {
			w.add(record{text: item.value})
		} else if isPair {
			row.set(name, value)
		}
	}
	_, err := w.Token()
	own := recordOf(row.names, row.values)
	switch {
	case own.text != "" || depth == 0 || len(row.items) < 2:
	case len(row.items) == len(w.columns) && !slices.Equal(row.items, w.columns):
		own = recordOf(w.columns, row.items)
	case parseMoment(row.items[0]).unixNs > 0:
		own = record{text: row.items[1], at: parseMoment(row.items[0])}
	}
	if own.text != "" {
		w.add(own)
		return node{}, err
	}
	return row, err
}
