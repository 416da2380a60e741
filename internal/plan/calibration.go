package plan

import (
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/record"
)

func (s *Draft) readCalibration() {
	n := s.root.Get("calibration")
	if n == nil || n.Text == "" || n.Is(calibration.BuiltInName) {
		return
	}
	var err error
	if s.calibration, err = calibration.Read(n.Path()); err != nil {
		s.failf(n, "%v", err)
	}
}

// price gives a collector the sweep's calibration, if it is a model.
func (s *Draft) price(c *Collector) {
	model, isModel := c.Target.(target.Model)
	if !isModel {
		return
	}
	file := s.calibration
	if file == nil {
		file = calibration.BuiltIn()
	}
	pricing := model.UseCalibration(file)
	c.Calibration = pricing.Brief()
	if pricing.Fit != nil && pricing.File != file {
		s.warnf("the calibration %s has no fit for model/%s, so %s takes the built-in one's, and its seconds may be another host's; calibrate with a JDK installed, and without --collector",
			file.Name, pricing.Fit.Model, c.Name)
	}
}

// checkCalibration warns of one from another host or runtime. The collectors' versions must be known.
func (p *Plan) checkCalibration() {
	var peers []record.Collector
	for _, c := range p.Collectors {
		peers = append(peers, c.Collector)
	}
	for _, c := range p.Collectors {
		if model, isModel := c.Target.(target.Model); isModel {
			for _, warning := range model.Mismatches(p.Machine.Host, peers) {
				p.warnf("%s", warning)
			}
		}
	}
}
