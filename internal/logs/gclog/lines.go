package gclog

import (
	"bytes"
	"io"
	"strings"
)

// blockBytes is the unit of reading, and the longest line that is kept whole.
// HotSpot's longest lines, which list every GC worker, hold a few kilobytes.
const blockBytes = 128 * kiB

// A lineReader splits text at LF, CRLF or CR. Lines are slices of one string
// for each block, which saves a copy of each.
type lineReader struct {
	source io.Reader
	buffer []byte
	filled int
	block  string
	err    error
	// nextCR and nextLF remember searches of block, until position passes them.
	nextCR, nextLF int
	position       int
	afterCR        bool
	overflowing    bool

	number, longLines int64
}

func newLineReader(text io.Reader) *lineReader {
	return &lineReader{source: text, buffer: make([]byte, blockBytes)}
}

// next returns the next line. After the last one, err tells why it was.
func (r *lineReader) next() (string, bool) {
	for {
		if r.position >= len(r.block) && !r.refill() {
			return "", false
		}
		start := r.position
		end := min(r.find('\n', &r.nextLF), r.find('\r', &r.nextCR))
		r.position = end + 1
		secondHalf := r.afterCR && end == start && r.block[end] == '\n'
		r.afterCR = end < len(r.block) && r.block[end] == '\r'
		if !secondHalf {
			r.number++
			return r.block[start:end], true
		}
	}
}

func (r *lineReader) find(b byte, cached *int) int {
	if *cached < r.position {
		*cached = len(r.block)
		if i := strings.IndexByte(r.block[r.position:], b); i >= 0 {
			*cached = r.position + i
		}
	}
	return *cached
}

// refill makes a block of the whole lines that have arrived.
func (r *lineReader) refill() bool {
	end := 0
	for end == 0 && r.err == nil {
		if r.filled == len(r.buffer) {
			r.dropHalf()
		}
		var n int
		n, r.err = r.source.Read(r.buffer[r.filled:])
		if i := bytes.LastIndexAny(r.buffer[r.filled:r.filled+n], "\r\n"); i >= 0 {
			end = r.filled + i + 1
		}
		r.filled += n
	}
	if r.err != nil {
		end = r.filled
	}
	r.block, r.position, r.nextCR, r.nextLF = string(r.buffer[:end]), 0, -1, -1
	// A log that was pasted from a ticket or a mail has no-break spaces.
	r.block = strings.ReplaceAll(r.block, "\u00a0", " ")
	r.filled = copy(r.buffer, r.buffer[end:r.filled])
	r.overflowing = false
	return end > 0
}

// dropHalf keeps the end of an endless line, where an event may yet follow: a
// log that was truncated under its writer begins with megabytes of zero bytes.
func (r *lineReader) dropHalf() {
	const half = blockBytes / 2
	if !r.overflowing && bytes.Count(r.buffer[:half], []byte{0}) < half {
		r.overflowing = true
		r.longLines++
	}
	r.filled = copy(r.buffer, r.buffer[half:])
}
