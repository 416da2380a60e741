package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

const (
	beginMarker = "<!-- make article: begin -->"
	endMarker   = "<!-- make article: end -->"
)

// readPage returns what stands around the part that is rewritten.
func readPage(path string) (before, after string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", "", err
	}
	before, rest, _ := strings.Cut(string(text), beginMarker)
	_, after, found := strings.Cut(rest, endMarker)
	if !found {
		return "", "", fmt.Errorf("%s has no place for the figures; add a line %s, and below it %s", path, beginMarker, endMarker)
	}
	return before, after, nil
}

func writePage(path string, model, jvm *side) error {
	before, after, err := readPage(path)
	if err != nil {
		return err
	}
	verdicts, figures := tables(model, jvm)
	parts := []string{verdicts.Markdown(), figures.Markdown(), escape.Markdown(origins(model, jvm)) + "\n"}
	if err := os.MkdirAll(filepath.Join(filepath.Dir(path), "images"), 0o777); err != nil {
		return err
	}
	for _, workload := range []string{"xalan", "petclinic"} {
		image := "images/article-" + workload + ".svg"
		if err := record.WriteFile(filepath.Join(filepath.Dir(path), image), plot(workload, model, jvm).Page().WriteSVG); err != nil {
			return err
		}
		parts = append(parts, fmt.Sprintf("![Allocation rate, cores in use and GC's share against the heap, for %s](%s)\n", workload, image))
	}
	return record.WriteFile(path, func(w io.Writer) error {
		_, err := io.WriteString(w, before+beginMarker+"\n\n"+strings.Join(parts, "\n")+"\n"+endMarker+after)
		return err
	})
}

func tables(model, jvm *side) (verdicts, figures *table.Table) {
	var verdictRows, figureRows [][]string
	for i, o := range observations() {
		number := strconv.Itoa(i + 1)
		verdictRows = append(verdictRows, []string{number, o.claim, o.judge(model).String(), o.judge(jvm).String()})
		for _, c := range o.checks {
			figureRows = append(figureRows, []string{number, c.label, c.article, c.rule(), c.show(model), c.show(jvm)})
		}
	}
	return textTable(verdictRows, "No.", "Observation", "Modelled", "Measured"),
		textTable(figureRows, "No.", "Figure", "The article", "Passes if", "Modelled", "Measured")
}

func textTable(rows [][]string, titles ...string) *table.Table {
	t := &table.Table{}
	for i, title := range titles {
		t.Add(table.Text(title, rows, func(row []string) string { return row[i] }))
	}
	return t
}

func (c check) rule() string {
	limit := func(value float64) string {
		suffix, scale := table.UnitFor(c.unit, value)
		if value == 0 {
			return "0"
		}
		return strings.Replace(units.Short(value*scale)+strings.NewReplacer("(", "", ")", "").Replace(suffix), " %", "%", 1)
	}
	switch {
	case math.IsInf(c.most, 1):
		return "≥ " + limit(c.least)
	case math.IsInf(c.least, -1) && c.oomPasses:
		return "≤ " + limit(c.most) + ", or oom"
	case math.IsInf(c.least, -1):
		return "≤ " + limit(c.most)
	}
	return limit(c.least) + " to " + limit(c.most)
}

// show writes the figure, and marks one that fails.
func (c check) show(s *side) string {
	r := c.of(s)
	text := r.missing
	if text == "" {
		text = table.Quantity(r.Interval, c.unit)
	}
	if c.judge(s) >= failsUnsure {
		text += " ✗"
	}
	return text
}

func origins(model, jvm *side) string {
	text := "Modelled with the built-in calibration. " + model.largestHeaps()
	if jvm.manifest == nil {
		return text + " There was no JDK to measure."
	}
	m := jvm.manifest
	return fmt.Sprintf("%s Measured on %s, with %s: %s. %s", text, m.Host, units.Count(m.Sweep.Forks, "fork"), m.Collectors[0].Runtime, jvm.largestHeaps())
}

func (s *side) largestHeaps() string {
	return fmt.Sprintf("The largest heaps are %d MiB for xalan and %d MiB for petclinic.", s.largestHeap("xalan"), s.largestHeap("petclinic"))
}
