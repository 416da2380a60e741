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

// codesIn lists the codes of the warnings that a file words.
func codesIn(t *testing.T, file string) (codes []string) {
	t.Helper()
	constants := map[string]string{}
	for _, match := range regexp.MustCompile(`(\w+) +Code = "(\w+)"`).FindAllStringSubmatch(read(t, "warning.go"), -1) {
		constants[match[1]] = match[2]
	}
	for _, match := range regexp.MustCompile(`(?:Code\("(\w+)"\)|\b([A-Z]\w+))\.Newf`).FindAllStringSubmatch(read(t, file), -1) {
		codes = append(codes, match[1]+constants[match[2]])
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

func TestTheManualsTablesHoldExactlyTheCodesThatAreWorded(t *testing.T) {
	for _, c := range []struct{ page, header, file string }{
		{"results.md", "| Code | Means |", "warn/warn.go"},
		{"library.md", "| Warning | Cause |", "library.go"},
	} {
		_, table, _ := strings.Cut(read(t, "../../../docs/"+c.page), c.header)
		table, _, _ = strings.Cut(table, "\n\n")
		firstColumn := regexp.MustCompile(`(?m)^\|[^|]*`).FindAllString(table, -1)
		var found []string
		for _, match := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(strings.Join(firstColumn, ""), -1) {
			found = append(found, match[1])
		}
		slices.Sort(found)
		if diff := cmp.Diff(codesIn(t, c.file), found); diff != "" {
			t.Errorf("%s (-) differs from %s (+):\n%s", c.file, c.page, diff)
		}
	}
}

func TestHostNoiseIsToldFromOtherAndUnknownCodes(t *testing.T) {
	for code, want := range map[string]bool{"steal": true, "busy_host": true, "throttled": true, "jit": false, "from_a_later_release": false} {
		if IsHostNoise(Warning{Code: code}) != want {
			t.Errorf("%s counts as host noise: %v", code, !want)
		}
	}
}
