package runner

import (
	"context"

	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/tools/calibrate"
)

// priceForHost gives the models of a sweep with "calibration: host" their unit costs.
func (s *session) priceForHost(ctx context.Context) error {
	models := s.plan.HostModels()
	switch {
	case len(models) == 0:
	case s.folder.Earlier != nil:
		// A second fit would end elsewhere, and one run has one set of costs.
		s.plan.PriceAs(s.folder.Earlier.Manifest)
	case s.shard.Count > 0:
		s.plan.PriceWith(nil, []string{"shards may run on several machines and must share their unit costs, so they take the built-in ones in place of " +
			"\"calibration: host\", and modelled seconds are the reference machine's; for another's, name a file from 'gcbench calibrate'"})
	default:
		files, warnings, err := calibrate.NewHost(catalog.Kinds(), s.plan.Machine, s.executor.Note).Costs(ctx, models)
		if err != nil {
			return err
		}
		s.plan.PriceWith(files, warnings)
	}
	return nil
}
