package calibrate

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gcbench/gcbench/internal/model/calibration"
)

// The stored seed gives the validation's workloads again.
func validatedRange(t *testing.T, v *calibration.Validation) (r calibration.Range) {
	for i, tr := range validation(v.Seed, v.Host.CPUs, false) {
		c := &cell{trial: tr, planned: planned(t, tr, "model/go").Cells[0]}
		if v.Cells[i].Measured != nil {
			widen(&r, c)
		}
	}
	return r
}

func TestBuiltInRangeIsThatOfItsWorkloads(t *testing.T) {
	for _, fit := range calibration.BuiltIn().Collectors {
		if diff := cmp.Diff(validatedRange(t, fit.Validation), fit.Validation.Range, cmpopts.EquateApprox(1e-9, 0)); diff != "" || fit.Validation.Costs != fit.Hash() {
			t.Errorf("model/%s, with costs %s:\n%s", fit.Model, fit.Hash(), diff)
		}
	}
}

// A fit to the host holds its forks against these, so they must be the same cells.
func TestBuiltInResidualsAreTheReferenceTrials(t *testing.T) {
	for i, tr := range referenceTrials(calibration.BuiltIn().Host.CPUs) {
		c := planned(t, tr, "model/go").Cells[0]
		for _, fit := range calibration.BuiltIn().Collectors {
			if was := fit.Residuals[i]; was.Workload != tr.name || was.Heap != c.Heap || was.CPUs != c.CPUs {
				t.Errorf("model/%s was trained on %+v, and not on %s", fit.Model, was, c.Cell)
			}
		}
	}
}
