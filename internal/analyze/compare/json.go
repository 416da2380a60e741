package compare

import (
	"encoding/json"
	"io"
	"math"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

type resultJSON struct {
	FormatVersion int                `json:"format_version"`
	Verdict       Verdict            `json:"verdict"`
	Counts        map[Verdict]int    `json:"counts"`
	Threshold     float64            `json:"threshold"`
	Base          []string           `json:"base"`
	New           string             `json:"new"`
	Drift         map[string]float64 `json:"drift"`
	Cells         []changeJSON       `json:"cells"`
	Curves        []changeJSON       `json:"curves"`
	Suspects      int                `json:"suspects"`
	Warnings      []string           `json:"warnings"`
	Sites         []record.CellSites `json:"sites,omitempty"`
}

type changeJSON struct {
	record.Cell
	Basis      record.Basis `json:"basis,omitempty"`
	Metric     string       `json:"metric"`
	Verdict    Verdict      `json:"verdict"`
	Base       *float64     `json:"base"`
	New        *float64     `json:"new"`
	Change     *float64     `json:"change"`
	Lo         *float64     `json:"change_lo"`
	Hi         *float64     `json:"change_hi"`
	P          *float64     `json:"p"`
	AdjustedP  *float64     `json:"p_adjusted"`
	Detectable *float64     `json:"detectable"`
	Note       string       `json:"note,omitempty"`
	Operations float64      `json:"operations,omitempty"`
	Pairs      int          `json:"pairs,omitempty"`
	InTurns    bool         `json:"in_turns,omitempty"`
}

func jsonOf(c *Change) changeJSON {
	return changeJSON{
		Cell: c.Cell, Basis: c.Basis, Metric: c.Metric, Verdict: c.Verdict, Base: finite(c.Base), New: finite(c.New),
		Change: finite(c.Relative.Value), Lo: finite(c.Relative.Lo), Hi: finite(c.Relative.Hi),
		P: finite(c.P), AdjustedP: finite(c.AdjustedP), Detectable: finite(c.Detectable), Note: c.Note, Operations: c.Operations,
		Pairs: c.Pairs, InTurns: c.InTurns,
	}
}

// WriteJSON writes the result as one object. Changes are fractions, and what is unknown is null.
func (r *Result) WriteJSON(w io.Writer) error {
	out := resultJSON{
		FormatVersion: record.FormatVersion, Verdict: r.Verdict(), Counts: map[Verdict]int{}, Threshold: r.Threshold,
		Suspects: r.Suspects, Base: r.BaseSources, New: r.NewSource, Drift: map[string]float64{},
		Cells: lists.Map(r.Cells, jsonOf), Curves: lists.Map(r.Curves, jsonOf), Warnings: append([]string{}, r.Warnings...),
		Sites: r.Sites,
	}
	for _, v := range Verdicts {
		out.Counts[v] = r.Count(v)
	}
	for m, drift := range r.Drift {
		out.Drift[m.String()] = drift
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(out)
}

// finite returns nil for a value that JSON cannot hold.
func finite(value float64) *float64 {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return &value
}
