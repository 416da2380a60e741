// Package document writes one outline of text, tables and figures for a terminal, as
// Markdown, as a page, and as the files that a paper takes. It knows nothing of cells.
package document

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/chart"
	"github.com/gcbench/gcbench/internal/render/table"
)

// Section is a heading and what stands under it, in the order of its fields.
// All text is plain: each format escapes it.
type Section struct {
	Title string
	// Tag says what the section is about, so that the page can filter it.
	Tag        table.Tag
	Paragraphs []string
	// Alerts are what the reader must not miss.
	Alerts  []string
	Items   []string
	Figures []*Figure
	Tables  []*Table
	// Notes are the small print.
	Notes    []string
	Sections []*Section
	// SideBySide lets a wide page set those next to each other.
	SideBySide bool
}

// Table is a table and the stem of its files under tables.
type Table struct {
	*table.Table
	Stem string
	// FileOnly leaves it out of the Markdown and the page.
	FileOnly bool
}

// Figure is a drawing and its path, less the extension.
type Figure struct {
	Path, Title, Caption string
	Tag                  table.Tag
	// SVG is drawn from Page if it is nil. Only a figure with a Page has a PDF.
	SVG  []byte
	Page *chart.Page
}

// Plot makes a figure under plots.
func Plot(stem, title, caption string, page chart.Page) *Figure {
	return &Figure{Path: "plots/" + stem, Title: title, Caption: caption, Page: &page}
}

// Stem makes the words of a title into part of a file name. It holds no dot, so a suffix after one keeps names apart.
func Stem(title string) string {
	return escape.FileName(strings.NewReplacer(", ", "-", " ", "-", ".", "_").Replace(strings.ToLower(title)))
}

// walk visits the section and all under it, in order.
func (s *Section) walk(depth int, visit func(s *Section, depth int)) {
	visit(s, depth)
	for _, sub := range s.Sections {
		sub.walk(depth+1, visit)
	}
}

// shownTables are those that are not only files.
func (s *Section) shownTables() []*Table {
	return lists.Filter(s.Tables, func(t *Table) bool { return !t.FileOnly })
}

// Check refuses if Write, or the caller with its other files, would overwrite one that gcbench did not write.
func (s *Section) Check(dir, name string, others ...string) error {
	paths := append(slices.Clip(others), name+".html")
	s.eachFile(name, func(path string, _ func(io.Writer) error) { paths = append(paths, path) })
	return CheckOwned(dir, paths...)
}

// Write writes NAME.md and NAME.html into dir, with every figure and table as files of their own.
func (s *Section) Write(dir, name string) error {
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0)) // half of them wait for the disk
	var written []string
	s.eachFile(name, func(path string, content func(io.Writer) error) {
		written = append(written, path)
		group.Go(func() error { return record.WriteFile(filepath.Join(dir, filepath.FromSlash(path)), content) })
	})
	if err := cmp.Or(group.Wait(), replaceListing(dir, name, written)); err != nil {
		return err
	}
	return record.WriteFile(filepath.Join(dir, name+".html"), s.writeInteractiveHTML)
}

// eachFile gives every figure and table a name of its own, and hands on each file but the page, which embeds the figures.
func (s *Section) eachFile(name string, write func(path string, content func(io.Writer) error)) {
	hasTables, taken := false, map[string]int{}
	// Titles such as "a b" and "a-b" come to one stem.
	unique := func(stem string) string {
		taken[stem]++
		if taken[stem] > 1 {
			return fmt.Sprint(stem, ".", taken[stem])
		}
		return stem
	}
	s.walk(0, func(s *Section, _ int) {
		for _, f := range s.Figures {
			f.Path = unique(f.Path)
			write(f.Path+".svg", f.writeSVG)
			if f.Page != nil {
				write(f.Path+".pdf", f.Page.WritePDF)
			}
		}
		for _, t := range s.Tables {
			hasTables, t.Stem = true, unique(t.Stem)
			write("tables/"+t.Stem+".csv", t.WriteCSV)
			write("tables/"+t.Stem+".tex", t.writeLaTeX)
		}
	})
	if hasTables {
		write("tables.tex", s.writeLaTeX)
	}
	write(name+".md", s.writeMarkdown)
}

// writeSVG keeps the drawing, which the page embeds.
func (f *Figure) writeSVG(w io.Writer) error {
	if f.SVG == nil {
		var svg bytes.Buffer
		if err := f.Page.WriteSVG(&svg); err != nil {
			return err
		}
		f.SVG = svg.Bytes()
	}
	_, err := w.Write(f.SVG)
	return err
}

// replaceListing removes the files that the last document of that name wrote
// and this one did not, so that no stale table passes for a current one. It
// goes by a list, since the folder may hold the user's own files too.
func replaceListing(dir, name string, written []string) error {
	path := filepath.Join(dir, "."+name+"-files")
	earlier, _ := os.ReadFile(path) // with no list, nothing is known to be stale
	for file := range strings.SplitSeq(string(earlier), "\n") {
		generated := strings.HasPrefix(file, "plots/") || strings.HasPrefix(file, "tables/")
		if generated && !strings.Contains(file, "..") && !slices.Contains(written, file) && CheckOwned(dir, file) == nil {
			_ = os.Remove(filepath.Join(dir, filepath.FromSlash(file))) // the user may have removed it already
		}
	}
	return record.WriteFile(path, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "format_version: %d\n%s\n", record.FormatVersion, strings.Join(written, "\n"))
		return err
	})
}
