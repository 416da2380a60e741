// Package page rewrites the part of a page of the manual that a script makes.
package page

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/gcbench/gcbench/internal/record"
)

// around returns what stands before and after the part that a command makes, with its two marker lines.
func around(path, command string) (before, after string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", "", err
	}
	begin, end := "<!-- "+command+": begin -->", "<!-- "+command+": end -->"
	before, rest, _ := strings.Cut(string(text), begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return "", "", fmt.Errorf("%s has no place for the figures; add a line %s, and below it %s", path, begin, end)
	}
	return before + begin, end + after, nil
}

// Check returns the error that Rewrite would for a page with no such part.
func Check(path, command string) error {
	_, _, err := around(path, command)
	return err
}

// Rewrite replaces the part with some blocks of Markdown, each of which ends its last line.
func Rewrite(path, command string, blocks ...string) error {
	before, after, err := around(path, command)
	if err != nil {
		return err
	}
	return record.WriteFile(path, func(w io.Writer) error {
		_, err := io.WriteString(w, before+"\n\n"+strings.Join(blocks, "\n")+"\n"+after)
		return err
	})
}
