package record

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
)

const (
	// maxTitleLines is how far down the header is looked for.
	maxTitleLines = 50
	maxLineBytes  = 1 << 20
)

// requiredColumns identify a row, and so the header too.
var requiredColumns = []string{"workload", "collector", "heap", "cpus", "fork", "iteration"}

// sheet reads a table as spreadsheets save it: with any separator and decimal
// mark, with title and blank rows, and with its header in any letter case.
type sheet struct {
	path       string
	headerLine int
	// header holds the columns' names as written, and names their folded forms.
	header, names []string
	// places holds the first column of each name.
	places map[string]int
	rows   *csv.Reader
	// decimalMark is '.' or ',' once a number has shown which, on markLine.
	decimalMark byte
	markLine    int
	// firstDoubt is the first number, such as 1,250, that was read before then.
	firstDoubt struct {
		text string
		line int
	}
	// line and fields are those of the current row.
	line   int
	fields []string
}

func foldColumn(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(clean(name), "-", " ")), "_"))
}

func clean(field string) string {
	return escape.UnCSV(strings.TrimFunc(textfile.Valid(field), func(r rune) bool {
		return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' || r == 0x1a
	}))
}

func newCSVReader(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

func openSheet(path string, r io.Reader) (*sheet, error) {
	text := bufio.NewReader(&lineEnds{source: bufio.NewReader(textfile.Decode(r))})
	s := &sheet{path: path}
	missing, nearestLine := requiredColumns, 1
	for s.headerLine = 1; s.headerLine <= maxTitleLines; s.headerLine++ {
		line, readErr := text.ReadString('\n')
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return nil, textfile.Explain(path, readErr)
		}
		for _, separator := range ",;\t|" {
			s.header, _ = newCSVReader(strings.NewReader(strings.TrimLeft(line, "#\ufeff")), separator).Read() // a title need not parse
			s.names, s.places = s.names[:0], map[string]int{}
			for i, name := range s.header {
				s.names = append(s.names, foldColumn(name))
				if s.column(s.names[i]) < 0 {
					s.places[s.names[i]] = i
				}
			}
			absent := slices.DeleteFunc(slices.Clone(requiredColumns), func(name string) bool { return s.column(name) >= 0 })
			if len(absent) == 0 {
				s.rows = newCSVReader(text, separator)
				return s, s.checkHeader()
			}
			if len(absent) < len(missing) {
				missing, nearestLine = absent, s.headerLine
			}
		}
	}
	return nil, fmt.Errorf("%s:%d: no column is named %s; an %s needs %s and at least one metric",
		path, nearestLine, strings.Join(missing, " or "), IterationsFile, strings.Join(requiredColumns, ", "))
}

func (s *sheet) checkHeader() error {
	for i, name := range s.names {
		if name != "" && s.column(name) != i {
			return fmt.Errorf("%s:%d: two columns are named %s; remove or rename one", s.path, s.headerLine, name)
		}
	}
	return nil
}

// column returns the index of a column, or −1.
func (s *sheet) column(name string) int {
	if i, found := s.places[name]; found {
		return i
	}
	return -1
}

// next moves to the next row that holds data. It returns io.EOF after the last.
func (s *sheet) next() error {
	for {
		fields, err := s.rows.Read()
		if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("%s:%d: %w; mend the quotes on this line", s.path, s.headerLine+parseErr.StartLine, parseErr.Err)
		}
		if errors.Is(err, io.EOF) {
			return cmp.Or(s.settleDoubt(), err)
		}
		if err != nil {
			return textfile.Explain(s.path, err)
		}
		line, _ := s.rows.FieldPos(0)
		s.line, s.fields = s.headerLine+line, fields
		last := len(fields) - 1
		for last >= 0 && clean(fields[last]) == "" {
			last--
		}
		switch {
		case last < 0, last == 0 && strings.HasPrefix(fields[0], "#"):
		case last >= len(s.names):
			return s.errorf("the row has %d fields and the header %d; quote any field that holds a separator or a decimal comma", last+1, len(s.names))
		case foldColumn(s.text(s.column("fork"))) == "fork":
			// Files joined end to end repeat their header.
			if !slices.EqualFunc(fields[:last+1], s.names[:last+1], func(a, b string) bool { return foldColumn(a) == b }) {
				return s.errorf("a header with other columns starts here; save each table as its own file")
			}
		default:
			return nil
		}
	}
}

func (s *sheet) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", s.path, s.line, fmt.Errorf(format, args...))
}

// text returns a field of the current row, or "" if there is no such column.
func (s *sheet) text(column int) string {
	if column < 0 || column >= len(s.fields) || s.fields[column] == "" {
		return ""
	}
	return clean(s.fields[column])
}

// unknownWords are how other tools write a missing value.
var unknownWords = []string{"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "unavailable"}

// number returns a field as a number, or NaN if it is empty. whole says that
// the column counts things, so that 1,250 can only be thousands.
func (s *sheet) number(column int, whole bool) (float64, error) {
	if column < 0 || column >= len(s.fields) || s.fields[column] == "" {
		return math.NaN(), nil
	}
	// Once the mark is known to be a point, a plain number needs none of what follows.
	if field := s.fields[column]; s.decimalMark == '.' && field[0] >= '0' && field[0] <= '9' {
		if n, err := strconv.ParseFloat(field, 64); err == nil {
			return n, nil
		}
	}
	text := s.text(column)
	if text == "" || slices.Contains(unknownWords, strings.ToLower(text)) {
		return math.NaN(), nil
	}
	digits, percent := strings.CutSuffix(text, "%")
	digits = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '\'' || r == '’' {
			return -1
		}
		return r
	}, digits)
	digits, err := s.withPoint(digits, whole)
	if err != nil {
		return 0, s.errorf("%s: %w", s.names[column], err)
	}
	n, err := strconv.ParseFloat(digits, 64)
	if err != nil || math.IsInf(n, 0) || n < 0 {
		return 0, s.errorf("%s: %q is not a number from 0 up; correct it or leave the field empty", s.names[column], text)
	}
	if percent {
		n /= 100
	}
	return n, nil
}

// withPoint rewrites a number with a decimal point and no marks for thousands.
func (s *sheet) withPoint(text string, whole bool) (string, error) {
	at := strings.LastIndexAny(text, ".,")
	if at < 0 {
		return text, nil
	}
	mark := text[at]
	other := string('.' + ',' - mark)
	switch {
	case units.Grouped(text, string(mark)):
		several := strings.Count(text, string(mark)) > 1
		if several || s.decimalMark != mark && (whole || s.decimalMark != 0) {
			return strings.ReplaceAll(text, string(mark), ""), nil
		}
		if s.decimalMark == 0 && s.firstDoubt.line == 0 {
			s.firstDoubt.text, s.firstDoubt.line = text, s.line
		}
	case s.decimalMark == 0:
		s.decimalMark, s.markLine = mark, s.line
	case s.decimalMark != mark:
		return "", fmt.Errorf("%s has another decimal mark than line %d; save the file with one", text, s.markLine)
	}
	return strings.ReplaceAll(text[:at], other, "") + "." + text[at+1:], nil
}

// settleDoubt refuses a file in which an early 1,250 was read as 1.25 and the
// rest did not bear that out. A point among commas needs no such proof.
func (s *sheet) settleDoubt() error {
	doubt := s.firstDoubt
	if doubt.line == 0 || s.decimalMark != 0 && strings.IndexByte(doubt.text, s.decimalMark) >= 0 {
		return nil
	}
	if s.decimalMark == 0 && s.rows.Comma != ';' && strings.Contains(doubt.text, ".") {
		return nil
	}
	return fmt.Errorf("%s:%d: %s is ambiguous, as its mark could be a decimal one or separate thousands; save the numbers with a decimal point and no separators",
		s.path, doubt.line, doubt.text)
}

// lineEnds turns CR and CRLF into LF, and stops at a line past the limit.
type lineEnds struct {
	source    *bufio.Reader
	afterCR   bool
	lineBytes int
}

func (l *lineEnds) Read(p []byte) (int, error) {
	n, err := l.source.Read(p)
	kept := p[:0]
	for _, b := range p[:n] {
		skip := b == '\n' && l.afterCR
		l.afterCR = b == '\r'
		l.lineBytes++
		if b == '\r' || b == '\n' {
			b, l.lineBytes = '\n', 0
		}
		if !skip {
			kept = append(kept, b)
		}
	}
	if l.lineBytes > maxLineBytes {
		return 0, fmt.Errorf("a line is over the limit of %s; is this an %s?", units.Bytes(maxLineBytes), IterationsFile)
	}
	return len(kept), err
}
