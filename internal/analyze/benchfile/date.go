package benchfile

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"
)

var (
	dateLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^date:[ \t]+(\S.*)`) })
	// The digits must stand apart from others, and from the letters of a commit's hash.
	dateDigits = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[^0-9A-Za-z])(20\d\d[-_.]?\d\d[-_.]?\d\d)(?:[-_T ]?(\d\d[-_:]?\d\d)[-_:]?(\d\d)?Z?)?(?:$|[^0-9A-Za-z])`)
	})
)

// Date returns when a file's benchmarks ran, from its line "date:" or else from its name, or the zero time.
// The file's own time is of no use: a checkout or a copy resets it.
func Date(path string) time.Time {
	if match := dateLine().FindStringSubmatch(head(path)); match != nil {
		if date := findDate(strings.TrimSpace(match[1])); !date.IsZero() {
			return date
		}
	}
	return findDate(filepath.Base(path))
}

func findDate(text string) time.Time {
	const layout = "20060102150405"
	if date, err := time.Parse(time.RFC3339, text); err == nil {
		return date
	}
	match := dateDigits().FindStringSubmatch(text)
	if match == nil {
		return time.Time{}
	}
	digits := strings.NewReplacer("-", "", "_", "", ".", "", ":", "").Replace(strings.Join(match[1:], ""))
	date, _ := time.Parse(layout, digits+strings.Repeat("0", len(layout)-len(digits))) // zero if it is no date
	return date
}
