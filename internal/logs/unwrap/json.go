package unwrap

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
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
	// line is that of the byte at counted.
	data          []byte
	counted, line int64
}

// A node is a single value, what an object of labels says of the writer, or a field of CloudWatch's with its value.
type node struct{ value, writer, field, fieldValue string }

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
		return node{}, w.walkArray(depth)
	}
	return node{}, err
}

func (w *walker) walkObject(depth int) (node, error) {
	var names, values []string
	var labelled string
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
		if child.value != "" {
			names, values = append(names, name.value), append(values, child.value)
		}
		labelled = cmp.Or(labelled, child.writer)
	}
	own := recordOf(names, values)
	own.writer = cmp.Or(own.writer, labelled)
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
	if slices.Equal(names, []string{"field", "value"}) {
		return node{field: values[0], fieldValue: values[1]}, err
	}
	return node{writer: own.writer}, err
}

// walkArray takes Loki's [time, line] or a row of fields for a record, and each text of an outermost array.
func (w *walker) walkArray(depth int) error {
	var at moment
	var names, values []string
	for i := 0; w.More(); i++ {
		item, err := w.walk(depth + 1)
		switch {
		case err != nil:
			return err
		case item.field != "":
			names, values = append(names, item.field), append(values, item.fieldValue)
		case item.value == "":
		case depth == 0 && !json.Valid([]byte(item.value)):
			w.add(record{text: item.value})
		case i == 0:
			at = parseMoment(item.value)
		case i == 1 && at.unixNs > 0:
			w.add(record{text: item.value, at: at})
		}
	}
	if own := recordOf(names, values); own.text != "" {
		w.add(own)
	}
	_, err := w.Token()
	return err
}
