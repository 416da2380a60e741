package warning

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantCodes(t *testing.T, where, text, pattern string, listed []Code) {
	t.Helper()
	var found []Code
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, Code(match[1]))
	}
	slices.Sort(found)
	if diff := cmp.Diff(slices.Compact(slices.Sorted(slices.Values(listed))), found); diff != "" {
		t.Errorf("the list (-) differs from %s (+):\n%s", where, diff)
	}
}

func TestTheManualsTablesHoldExactlyTheListedCodes(t *testing.T) {
	for page, c := range map[string]struct {
		header string
		listed []Code
	}{"results.md": {"| Code | Means |", InResults}, "library.md": {"| Warning | Cause |", InLibrary}} {
		_, table, _ := strings.Cut(read(t, "../../../docs/"+page), c.header)
		table, _, _ = strings.Cut(table, "\n\n")
		firstColumn := regexp.MustCompile(`(?m)^\|[^|]*`).FindAllString(table, -1)
		wantCodes(t, page, strings.Join(firstColumn, ""), "`(\\w+)`", c.listed)
	}
}

func TestEveryCodeIsListed(t *testing.T) {
	wantCodes(t, "the constants", read(t, "warning.go"), `Code = "(\w+)"`, slices.Concat(InResults, InLibrary))
}

func TestHostNoiseIsToldFromOtherAndUnknownCodes(t *testing.T) {
	for code, want := range map[string]bool{"steal": true, "busy_host": true, "throttled": true, "jit": false, "from_a_later_release": false} {
		if IsHostNoise(Warning{Code: code}) != want {
			t.Errorf("%s counts as host noise: %v", code, !want)
		}
	}
}
