package fit

import (
	"context"
	"errors"
	"math"

	"golang.org/x/sync/errgroup"
)

// errTrialFailed is the cause where a fork did not end ok.
var errTrialFailed = errors.New("the workload did not complete")

// A trier runs a design as the program ran in each observation. earlier may be nil.
type trier func(ctx context.Context, d design, earlier []Figures) ([]Figures, error)

// A search keeps the design that has come closest.
type search struct {
	evidence   *Evidence
	try        trier
	countsOnly bool
	best       correction
	least      float64
}

func newSearch(e *Evidence, d design, b basis, try trier) *search {
	return &search{evidence: e, try: try, best: correction{design: d, basis: b}, least: math.Inf(1)}
}

func (s *search) run(ctx context.Context, c correction, earlier []Figures) (correction, error) {
	got, err := s.try(ctx, c.design, earlier)
	c.match = match{s.evidence, got, s.countsOnly}
	return c, err
}

// keep reports whether a design that has run is the best so far by some margin.
func (s *search) keep(c correction, margin float64) bool {
	better := c.distance() < s.least-margin
	if better {
		s.best, s.least = c, c.distance()
	}
	return better
}

// correct runs the best design, and then up to that many more, each corrected by the errors of the last.
func (s *search) correct(ctx context.Context, steps int, moves ...func(*correction)) error {
	// Below this, what is left is about what two trials of one workload differ by on a quiet host.
	const closeEnough = 0.01
	c := s.best
	var err error
	if c.got == nil {
		if c, err = s.run(ctx, c, nil); err != nil {
			return err
		}
		s.keep(c, 0)
	}
	for ; steps > 0 && c.distance() > closeEnough; steps-- {
		for _, move := range moves {
			move(&c)
		}
		c.design = c.bounded()
		if c, err = s.run(ctx, c, nil); errors.Is(err, errTrialFailed) {
			break // a correction went too far
		} else if err != nil {
			return err
		}
		s.keep(c, 0)
	}
	return nil
}

// allFigures is what a knob is fitted to where no one figure governs it.
const allFigures = "all the figures together"

// A nudge changes one knob by a factor.
type nudge struct {
	knob knob
	move func(d design, factor, cycleBytes float64) design
}

var nudges = []nudge{
	{lifetimeKnob, design.withLifetimeTimes},
	{lastingKnob, func(d design, factor, _ float64) design {
		d.lastingBytes *= factor
		return d
	}},
	{burstKnob, func(d design, factor, _ float64) design {
		d.burstBytes *= math.Sqrt(factor)
		return d
	}},
	{liveKnob, func(d design, factor, _ float64) design {
		// Figures are several times as sensitive to it as to the others.
		d.liveBytes *= math.Pow(factor, 0.2)
		return d
	}},
	{storesKnob, func(d design, factor, _ float64) design {
		d.youngStores = int(max(0.5, float64(d.youngStores)) * factor)
		return d
	}},
	{lastingDensityKnob, func(d design, factor, _ float64) design {
		d.lastingObjectBytes /= factor
		return d
	}},
	{settledDensityKnob, func(d design, factor, _ float64) design {
		d.settledObjectBytes /= factor
		return d
	}},
}

func (d design) withLifetimeTimes(factor, cycleBytes float64) design {
	return d.withLifetime(d.lifetimeBytes*factor, cycleBytes)
}

// explore tries each knob up and down, and goes on in a direction while that helps. It finds what no single
// figure governs, such as a lifetime that shows only in the difference between two heaps. Only a model is fast and steady enough.
func (s *search) explore(ctx context.Context, factors ...float64) error {
	for _, factor := range factors {
		for _, n := range nudges {
			if !s.canMove(n.knob) {
				continue
			}
			const maxRepeats = 3
			for ways, repeats := []float64{factor, 1 / factor}, 0; len(ways) > 0 && repeats < maxRepeats; repeats++ {
				var err error
				if ways, err = s.nudge(ctx, n, ways); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (s *search) canMove(k knob) bool {
	switch k {
	case lastingDensityKnob, settledDensityKnob:
		return !s.countsOnly
	case storesKnob:
		return !s.countsOnly && s.evidence.main().has(UsualPause)
	case liveKnob:
		return s.best.growth == nil
	case burstKnob:
		return s.best.burstBytes >= minBurstBytes
	}
	return true
}

// nudge tries some factors side by side, and returns the one that helped most, if any did.
func (s *search) nudge(ctx context.Context, n nudge, factors []float64) (helped []float64, err error) {
	// A gain under this is a cycle more or less by chance. Without it, a knob that nothing depends on would wander.
	const minGain, minGainShare = 0.003, 0.04
	tried := make([]correction, len(factors))
	group, ctx := errgroup.WithContext(ctx)
	for i, factor := range factors {
		group.Go(func() (err error) {
			c := s.best
			c.design = n.move(c.design, factor, s.evidence.main().cycleBytes()).bounded()
			c.note(n.knob, allFigures)
			if tried[i], err = s.run(ctx, c, c.got); errors.Is(err, errTrialFailed) {
				tried[i].got = nil
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, c := range tried {
		if c.got != nil && s.keep(c, max(minGain, minGainShare*s.least)) {
			helped = factors[i : i+1]
		}
	}
	return helped, nil
}
