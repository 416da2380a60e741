package gclog

import (
	"slices"
	"strings"
	"time"
)

const (
	kiB = 1 << 10
	miB = 1 << 20
	// maxNumber leaves room to add two numbers without overflow.
	maxNumber = 1 << 61
	// maxEventDuration refuses two numbers that ran together: no event lasts a month.
	maxEventDuration = 30 * 24 * time.Hour
)

// A cursor reads fields from the front of a text. After one mismatch it stays
// bad, so that a whole pattern needs a single check.
type cursor struct {
	rest string
	bad  bool
}

func isDigit(b byte) bool { return b-'0' <= 9 }

func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }

func startsWithDigit(text string) bool { return text != "" && isDigit(text[0]) }

// HasAnyPrefix reports whether a name in a log begins with one of the prefixes.
func HasAnyPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// after returns a cursor just past the first key in text.
func after(text, key string) cursor {
	_, rest, found := strings.Cut(text, key)
	return cursor{rest, !found}
}

// accept passes over literal if it comes next.
func (c *cursor) accept(literal string) bool {
	// The first byte settles nearly every call, and faster than a comparison of strings.
	if c.bad || len(c.rest) < len(literal) || c.rest[0] != literal[0] || len(literal) > 1 && c.rest[:len(literal)] != literal {
		return false
	}
	c.rest = c.rest[len(literal):]
	return true
}

func (c *cursor) expect(literal string) { c.bad = !c.accept(literal) }

func (c *cursor) skipSpaces() { c.rest = trimLeftSpaces(c.rest) }

func trimLeftSpaces(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

func trimRightSpaces(text string) string {
	for text != "" && (text[len(text)-1] == ' ' || text[len(text)-1] == '\t') {
		text = text[:len(text)-1]
	}
	return text
}

func (c *cursor) integer() int64 {
	const maxDigits = 18 // always below maxNumber
	var n int64
	i := 0
	for ; i < len(c.rest) && isDigit(c.rest[i]); i++ {
		n = n*10 + int64(c.rest[i]-'0')
	}
	c.rest = c.rest[i:]
	if i == 0 || i > maxDigits {
		c.bad = true
		return 0
	}
	return n
}

// A decimal is an exact number, so that sums match the log's own digits.
type decimal struct{ whole, billionths int64 }

// places are the billionths that each digit after the mark stands for.
var places = [...]int64{1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1}

// decimal reads a number whose mark is a point or, as in many locales, a comma.
func (c *cursor) decimal() decimal {
	d := decimal{whole: c.integer()}
	text := c.rest
	if len(text) < 2 || text[0] != '.' && text[0] != ',' || !isDigit(text[1]) {
		return d
	}
	i := 1
	for ; i < len(text) && isDigit(text[i]); i++ {
		if i <= len(places) {
			d.billionths += int64(text[i]-'0') * places[i-1]
		}
	}
	c.rest = text[i:]
	return d
}

// scale multiplies d by a unit of at most 2^30.
func (c *cursor) scale(d decimal, unit int64) int64 {
	// The first test spares nearly every number the division.
	if d.whole >= 1<<31 && d.whole > maxNumber/unit {
		c.bad = true
		return 0
	}
	return d.whole*unit + d.billionths*unit/1e9
}

// span reads the length of an event, written without its unit.
func (c *cursor) span(unit time.Duration) time.Duration {
	return c.spanOf(c.decimal(), unit)
}

func (c *cursor) spanOf(d decimal, unit time.Duration) time.Duration {
	span := time.Duration(c.scale(d, int64(unit)))
	c.bad = c.bad || span > maxEventDuration
	return span
}

// duration reads the length of an event with its unit. The unit shows that the
// number was not cut short.
func (c *cursor) duration() time.Duration {
	d := c.decimal()
	c.skipSpaces()
	switch {
	case c.accept("ms"):
		return c.spanOf(d, time.Millisecond)
	case c.accept("ns"):
		return c.spanOf(d, time.Nanosecond)
	case c.accept("us"):
		return c.spanOf(d, time.Microsecond)
	case c.accept("seconds"), c.accept("secs"), c.accept("sec"), c.accept("s"):
		return c.spanOf(d, time.Second)
	}
	c.bad = true
	return 0
}

// durationAfter reads the duration that follows key, wherever in text that is.
func durationAfter(text, key string) Maybe[time.Duration] {
	c := after(text, key)
	c.skipSpaces()
	d := c.duration()
	if c.bad {
		return Maybe[time.Duration]{}
	}
	return known(d)
}

// numberStart returns where the number that ends at text[end] begins.
func numberStart(text string, end int) int {
	for end > 0 && (isDigit(text[end-1]) || text[end-1] == '.' || text[end-1] == ',') {
		end--
	}
	for end < len(text) && text[end] == ',' {
		end++
	}
	return end
}

// cutDuration splits off the duration that text ends with.
func cutDuration(text string) (before string, d Maybe[time.Duration]) {
	end := len(text)
	for end > 0 && isLetter(text[end-1]) {
		end--
	}
	start := numberStart(text, len(trimRightSpaces(text[:end])))
	c := cursor{rest: text[start:]}
	value := c.duration()
	if c.bad || c.rest != "" || start > 0 && text[start-1] != ' ' && text[start-1] != ',' {
		return text, d
	}
	return trimRightSpaces(text[:start]), known(value)
}

// size reads one of HotSpot's sizes, such as 24.0M.
func (c *cursor) size() int64 {
	d := c.decimal()
	power := strings.Index("BKMG", c.rest[:min(1, len(c.rest))])
	if c.bad || c.rest == "" || power < 0 {
		c.bad = true
		return 0
	}
	c.rest = c.rest[1:]
	return c.scale(d, 1<<(10*power))
}

// bracketedSize passes over "(256M)" or ZGC's "(10%)", and returns the former.
func (c *cursor) bracketedSize() Maybe[int64] {
	if !c.accept("(") {
		return Maybe[int64]{}
	}
	inner := *c
	size := inner.size()
	_, rest, closed := strings.Cut(c.rest, ")")
	c.rest, c.bad = rest, !closed
	return Maybe[int64]{size, closed && !inner.bad}
}

// findHeap reads the first change of occupancy in text, such as "25M->23M(92M)"
// or "33.6M(256.0M)->13.9M(256.0M)", and returns where it begins, or -1.
func findHeap(text string) (Heap, int) {
	end := strings.IndexByte(text, '>') - 1
	if end < 2 || text[end] != '-' {
		return Heap{}, -1
	}
	if text[end-1] == ')' {
		end = strings.LastIndexByte(text[:end], '(')
	}
	if end < 2 {
		return Heap{}, -1
	}
	start := numberStart(text, end-1)
	c := cursor{rest: text[start:]}
	before := c.size()
	c.bracketedSize()
	c.expect("->")
	heap := Heap{BeforeBytes: known(before), AfterBytes: known(c.size())}
	heap.CapacityBytes = c.bracketedSize()
	if c.bad {
		return Heap{}, -1
	}
	return heap, start
}

// group reads a parenthesised text, which may nest as in "(System.gc())".
func (c *cursor) group() (inner string, ok bool) {
	text := trimLeftSpaces(c.rest)
	if text == "" || text[0] != '(' {
		return "", false
	}
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				c.rest = text[i+1:]
				return text[1:i], true
			}
		}
	}
	return "", false
}
