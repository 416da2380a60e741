package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"

	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/render/table"
	"github.com/gcbench/gcbench/scripts/internal/page"
)

// publish writes the errors into the manual, and into the file from which many-core cells state theirs.
func publish(outcomes []outcome, errors, cells *table.Table) error {
	published := calibration.Published{FormatVersion: calibration.FormatVersion, WallFactors: map[string]float64{}}
	for _, g := range groups {
		for _, collector := range g.collectors {
			published.WallFactors[collector] = math.Round(100*factor(g.of(outcomes), byModel)) / 100
		}
	}
	text, err := json.MarshalIndent(published, "", " ")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join("internal", "model", "calibration", "published.json"), append(text, '\n'), 0o666); err != nil {
		return err
	}
	return page.Rewrite(filepath.Join("docs", "dacapo.md"), "make dacapo", errors.Markdown(), cells.Markdown())
}
