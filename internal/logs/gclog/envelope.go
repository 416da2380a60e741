package gclog

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
)

// An envelope removes what log shippers put around a line. A prefix that it
// does not know is no disaster: the readers also look inside a line.
type envelope struct {
	calendar calendar
	// pieces hold the start of a line that a container runtime split, for
	// standard output and standard error.
	pieces [2]string
	// writer tells apart the processes that share a log, where the prefix does.
	writer string
	// nameWords is how many words of a prefix that it does not know name the writer, or 0.
	nameWords int
}

// open returns the program's own line, and the shipper's stamp if it has a fine one.
func (v *envelope) open(line string) (text string, at Stamp) {
	if text, at = v.openKnown(line); v.nameWords > 0 {
		v.writer = v.nameIn(text)
	}
	return text, at
}

func (v *envelope) openKnown(line string) (text string, at Stamp) {
	if line == "" {
		return "", at
	}
	if line[0] == 0 {
		line = strings.TrimLeft(line, "\x00")
	}
	// A byte-order mark comes again wherever files were joined.
	line = strings.TrimPrefix(line, "\uFEFF")
	if strings.HasPrefix(line, `{"`) || strings.HasPrefix(line, `{ "`) {
		return v.openJSON(line)
	}
	if strings.IndexByte(line, '\x1b') >= 0 {
		line = stripColours(line)
	}
	v.writer, line = cutWriter(line)
	if !startsWithDate(line) || len(line) > jvmDateBytes && line[jvmDateBytes] == ':' && !isDigit(line[min(len(line)-1, jvmDateBytes+1)]) {
		return line, at
	}
	// From here on, "docker logs --timestamps" and the files of the kubelet.
	at, rest := v.calendar.read(line)
	c := cursor{rest: rest}
	if !at.Known() || !c.accept(" ") {
		return line, Stamp{}
	}
	if stderr := c.accept("stderr "); stderr || c.accept("stdout ") {
		partial := c.accept("P")
		c.accept("F")
		c.accept(" ")
		return v.join(c.rest, stderr, partial), at
	}
	return c.rest, at
}

func (v *envelope) join(text string, stderr, partial bool) string {
	piece := &v.pieces[0]
	if stderr {
		piece = &v.pieces[1]
	}
	text, *piece = *piece+text, ""
	if partial {
		*piece = text[max(0, len(text)-blockBytes):]
		return ""
	}
	return text
}

// openJSON reads Docker's json-file driver, "journalctl -o json", Loki's lines and their like.
func (v *envelope) openJSON(line string) (text string, at Stamp) {
	for _, key := range [...]string{`"time"`, `"timestamp"`, `"@timestamp"`} {
		if date, ok := jsonString(line, key); ok {
			at, _ = v.calendar.read(date)
			break
		}
	}
	if text, ok := jsonString(line, `"log"`); ok {
		// Docker splits lines at 16 KiB. Other shippers drop the newline of every line.
		const dockerPieceBytes = 16 * kiB
		stream, _ := jsonString(line, `"stream"`)
		partial := len(text) >= dockerPieceBytes && !strings.HasSuffix(text, "\n")
		return v.join(strings.TrimRight(text, "\r\n"), stream == "stderr", partial), at
	}
	for _, key := range [...]string{`"MESSAGE"`, `"message"`, `"textPayload"`, `"line"`, `"@message"`, `"_raw"`, `"body"`} {
		if text, ok := jsonString(line, key); ok && strings.HasPrefix(text, `{"`) && strings.Contains(text, `"log"`) {
			return v.openJSON(text)
		} else if ok {
			return strings.TrimRight(text, "\r\n"), at
		}
	}
	return line, Stamp{}
}

// jsonString finds one string in an object, several times faster than decoding it all.
func jsonString(object, quotedKey string) (string, bool) {
	c := after(object, quotedKey)
	c.skipSpaces()
	c.expect(":")
	c.skipSpaces()
	if c.bad || !strings.HasPrefix(c.rest, `"`) {
		return "", false
	}
	for i := 1; i < len(c.rest); i++ {
		switch c.rest[i] {
		case '\\':
			i++
		case '"':
			text, err := strconv.Unquote(c.rest[:i+1])
			if err != nil { // Go lacks a few of JSON's escapes
				var decoded string
				err = json.Unmarshal([]byte(c.rest[:i+1]), &decoded)
				text = decoded
			}
			return text, err == nil
		}
	}
	return "", false
}

// cutWriter splits off the name of the writer, as kubectl, Compose, journald and
// the Java Service Wrapper give it.
func cutWriter(line string) (writer, rest string) {
	if strings.HasPrefix(line, "[pod/") {
		writer, rest, _ = strings.Cut(line, "] ")
		return writer, rest
	}
	// Enough for a date, a host name and a unit name.
	const maxPrefixBytes = 128
	head := line[:min(len(line), maxPrefixBytes)]
	if open := strings.IndexByte(head, '['); open >= 0 {
		if open > 0 && head[open-1] != ' ' {
			c := cursor{rest: line[open+1:]}
			c.integer()
			if c.accept("]: ") {
				return line[open : len(line)-len(c.rest)], c.rest
			}
		}
		head = head[:open]
	}
	for strings.IndexByte(head, '|') >= 0 {
		field, rest, found := strings.Cut(head, " | ")
		if !found {
			break
		}
		// A table's column of times names no one.
		if !isStampLike(field) || !strings.Contains(field, ":") && len(field) < len("1709287200") {
			writer = cmp.Or(writer, field)
		}
		line, head = line[len(head)-len(rest):], rest
	}
	return writer, line
}

// isStampLike reports whether a word could be a time or a part of a date. An IP address could not.
func isStampLike(word string) bool {
	return strings.Trim(word, "|0123456789-/:.,+TZ[] ") == "" && strings.Count(word, ".") < 3
}

// stripColours removes a terminal's colour codes.
func stripColours(line string) string {
	var plain strings.Builder
	for {
		text, code, found := strings.Cut(line, "\x1b[")
		plain.WriteString(text)
		if !found {
			return plain.String()
		}
		line = strings.TrimPrefix(strings.TrimLeft(code, "0123456789;"), "m")
	}
}
