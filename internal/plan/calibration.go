package plan

import (
	"cmp"
	"slices"

	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/record"
)

func (s *Draft) readCalibration() {
	n := s.root.Get("calibration")
	if n == nil || n.Text == "" || n.Is(calibration.BuiltInName) {
		return
	}
	if n.Is(string(record.HostCosts)) {
		s.hostCosts = true
		return
	}
	var err error
	if s.calibration, err = calibration.Read(n.Path()); err != nil {
		s.failf(n, "%v", err)
	}
}

// price gives a collector the sweep's calibration, if it is a model. One that waits for the host's has the built-in one.
func (s *Draft) price(c *Collector) {
	file := cmp.Or(s.calibration, calibration.BuiltIn())
	c.use(file)
	if fit := c.pricing.Fit; fit != nil && c.pricing.File != file {
		s.warnf("the calibration %s has no fit for model/%s, so %s takes the built-in one's, and its seconds may be another host's; calibrate with a JDK installed, and without --collector",
			file.Name, fit.Model, c.Name)
	}
}

func (c *Collector) use(file *calibration.File) {
	if model, isModel := c.Target.(target.Model); isModel {
		c.pricing = model.UseCalibration(file)
		c.Calibration = c.pricing.Brief()
		c.Runtime = model.Runtime()
	}
}

// HostModels names the models whose unit costs "calibration: host" calls for. The plan must be
// prepared. If there are any, PriceWith or PriceAs must come before its start.
func (p *Plan) HostModels() (models []string) {
	for _, c := range p.Cells {
		if fit := c.Collector.pricing.Fit; p.hostCosts && fit != nil && !slices.Contains(models, fit.Model) {
			models = append(models, fit.Model)
		}
	}
	return models
}

// PriceWith gives each of HostModels its calibration. One that has none keeps the built-in one.
func (p *Plan) PriceWith(files map[string]*calibration.File, warnings []string) {
	for _, c := range p.Collectors {
		if fit := c.pricing.Fit; fit != nil && files[fit.Model] != nil {
			c.use(files[fit.Model])
		}
	}
	p.Warnings = append(p.Warnings, warnings...)
	p.checkCalibration()
}

// PriceAs gives the models the unit costs of an earlier start. Start refuses a manifest that does not match.
func (p *Plan) PriceAs(was *record.Manifest) {
	for i, c := range p.Collectors[:min(len(p.Collectors), len(was.Collectors))] {
		if file, err := calibration.FromBrief(was.Collectors[i].Calibration); err == nil {
			c.use(file)
		}
	}
	p.checkCalibration()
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
