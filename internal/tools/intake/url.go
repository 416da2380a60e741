package intake

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/logs/counters"
	"github.com/gcbench/gcbench/internal/logs/profiles"
)

// URL watches a program through the Prometheus metrics or the net/http/pprof pages that it serves there.
func URL(ctx context.Context, address string, interval time.Duration) (*Sources, error) {
	p, err := parseEndpoint(address)
	if err != nil {
		return nil, err
	}
	if p.base.Path != "" && !strings.Contains(p.base.Path, "pprof") {
		if s, err := p.watchMetrics(ctx, interval); !errors.Is(err, errNotThere) {
			return s, err
		}
	}
	s, err := p.pprofFolder().watchProfiles(ctx, interval)
	if p.base.Path == "" && errors.Is(err, errNotThere) {
		if s, err := (endpoint{p.base.JoinPath("/metrics")}).watchMetrics(ctx, interval); !errors.Is(err, errNotThere) {
			return s, err
		}
	}
	return s, err
}

func (p endpoint) watchMetrics(ctx context.Context, interval time.Duration) (*Sources, error) {
	started := time.Now()
	scrape := func() (counters.Reading, error) {
		body, err := p.get(ctx, "", "", 0)
		if err != nil {
			return counters.Reading{}, err
		}
		if !counters.IsScrape(bytes.NewReader(body)) {
			return counters.Reading{}, fault.Inputf("%s: %w", p.name(""), errNotThere)
		}
		reading, err := counters.FromScrape(bytes.NewReader(body))
		if err != nil {
			return reading, fault.Inputf("%s: %w", p.name(""), err)
		}
		reading.Values[counters.Seconds] = time.Since(started).Seconds()
		return reading, nil
	}
	before, err := scrape()
	if err == nil {
		err = sleep(ctx, interval)
	}
	if err != nil {
		return nil, err
	}
	s := &Sources{Subject: fmt.Sprintf("%s, over %s", p.name(""), interval)}
	after, err := scrape()
	if err == nil || ctx.Err() != nil {
		s.setSpan("the scrapes", before, after)
		return s, ctx.Err()
	}
	s.warnf("the second scrape failed, so the figures are those since the process began: %v", err)
	before.Values[counters.Seconds] = math.NaN()
	s.Subject = p.name("")
	s.setSpan("the scrape, since the process began", before)
	return s, nil
}

func (p endpoint) watchProfiles(ctx context.Context, interval time.Duration) (*Sources, error) {
	s := &Sources{Subject: fmt.Sprintf("%s, over %s", p.name(""), interval)}
	started := time.Now()
	var readings []counters.Reading
	snapshot := func() (*profiles.File, error) {
		file, err := p.profile(ctx, profiles.Heap, "heap", "", 0)
		if err != nil {
			return nil, err
		}
		// The counters are read before the page is written, which can take long.
		seconds := time.Since(started).Seconds()
		text, _ := p.get(ctx, "heap", "debug=1", 0) // they are then unknown
		reading := counters.FromMemStats(string(text))
		reading.Values[counters.Seconds] = seconds
		readings = append(readings, reading)
		return file, ctx.Err()
	}
	var err error
	if s.Memory.Earlier, err = snapshot(); err != nil {
		return nil, err
	}
	end := time.Now().Add(interval)
	s.CPU.Latest, err = p.profile(ctx, profiles.CPU, "profile", fmt.Sprintf("seconds=%.0f", interval.Seconds()), interval)
	// A program can take only one CPU profile at a time, and a continuous profiler is always taking one.
	if errors.Is(err, errRefused) {
		s.warnf("there is no CPU profile, which --pid does without: %v", err)
		err = sleep(ctx, time.Until(end))
	}
	if err != nil {
		return nil, err
	}
	if s.Memory.Latest, err = snapshot(); err != nil {
		return nil, err
	}
	if _, restarted := counters.Between(readings); restarted || s.Memory.Latest.Memory.Allocated.Bytes < s.Memory.Earlier.Memory.Allocated.Bytes {
		return nil, fmt.Errorf("%s: its counters went back, so it restarted, or several processes answer there; give the URL of one", p.name(""))
	}
	s.setSpan("the runtime's counters", readings...)
	return s, nil
}
