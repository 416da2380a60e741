package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/record"
)

func manual(t *testing.T) []string {
	t.Helper()
	pages, err := filepath.Glob("../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	return append(pages, "../README.md")
}

func TestTheManualCoversEveryMetricAndModel(t *testing.T) {
	columns, models := readFile(t, "../docs/results.md"), readFile(t, "../docs/collectors.md")
	for _, m := range record.Metrics() {
		if !strings.Contains(columns, "`"+m.String()+"`") {
			t.Errorf("results.md lacks %s", m)
		}
	}
	for _, kind := range catalog.Kinds() {
		if kind.Basis == record.Modelled && !strings.Contains(models, "## "+kind.Name+"\n") {
			t.Errorf("collectors.md lacks %s", kind.Name)
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor := regexp.MustCompile(`[^\w -]`)
	for _, page := range manual(t) {
		for _, match := range link.FindAllStringSubmatch(readFile(t, page), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			_, err := os.Stat(target)
			found := err == nil && anchor == ""
			if err == nil && !found {
				for _, title := range heading.FindAllStringSubmatch(readFile(t, target), -1) {
					found = found || anchor == strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-")
				}
			}
			if !found {
				t.Errorf("%s: %s leads nowhere", page, match[0])
			}
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range rootCommand().Commands() {
		if !strings.Contains(cmd.Example, "gcbench "+cmd.Name()) {
			t.Errorf("the help of %s has no example", cmd.Name())
		}
	}
}
