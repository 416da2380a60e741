package unwrap

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

type header struct {
	names     []string
	separator rune
	// lines counts those up to it, and bytes their length.
	lines, bytes int
}

func csvReader(data []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(data))
	r.Comma, r.LazyQuotes, r.FieldsPerRecord = separator, true, -1
	return r
}

// findHeader looks for a row that names a column of text. Below a title it must name the time too, or a program's own line could pass for it.
func findHeader(data []byte) (h header, found bool) {
	const maxTitleLines, maxHeaderBytes = 8, 4096
	for line := range bytes.Lines(data) {
		h.lines++
		h.bytes += len(line)
		if h.lines > maxTitleLines || len(line) > maxHeaderBytes {
			break
		}
		for _, h.separator = range ",;\t" {
			h.names, _ = csvReader(line, h.separator).Read() // a line that is no row has no names
			if best(h.names, textNames, strings.EqualFold) >= 0 && (h.lines == 1 || best(h.names, timeNames, strings.EqualFold) >= 0) {
				return h, true
			}
		}
	}
	return h, false
}

func readCSV(data []byte) (records []record, err error) {
	h, _ := findHeader(data)
	r, column := csvReader(data[h.bytes:], h.separator), best(h.names, textNames, strings.EqualFold)
	for {
		fields, err := r.Read()
		if errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return records, err
		}
		// Text that holds the separator is not always quoted.
		if extra := len(fields) - len(h.names); extra > 0 {
			fields = slices.Replace(fields, column, column+extra+1, strings.Join(fields[column:column+extra+1], string(h.separator)))
		}
		line, _ := r.FieldPos(0)
		entry := recordOf(h.names, fields)
		if len(fields) <= column {
			entry.text = strings.Join(fields, string(h.separator))
		}
		entry.line = int64(h.lines + line)
		records = append(records, entry)
	}
}
