package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/keeper"
	"github.com/gcbench/gcbench/internal/record"
)

// serve waits until the server is ready, and runs its load once for each iteration.
func (a *attempt) serve(ctx context.Context) (err error) {
	a.failedWarmup = a.fork.Schedule.Warmup != 0
	startedNs := host.MonotonicNs()
	if !a.awaitReady(ctx) {
		return nil
	}
	a.SetUpSeconds = float64(host.MonotonicNs()-startedNs) / 1e9
	cpus := host.Probe().Spare(a.fork.Pin)
	a.sharedCPUs = len(a.fork.Pin) == 0 || !host.CanPin || slices.Contains(cpus, a.fork.Pin[0])
	kept, closeOutput, err := a.capture(".load.txt")
	if err != nil {
		return err
	}
	from := a.now()
	child.Pace(a.fork.Schedule, &a.Outcome, func(warmup bool) (float64, bool) {
		a.failedWarmup = warmup
		out := &output{file: kept.file, fileBytes: kept.fileBytes}
		var load keeper.Exit
		load, err = a.runLoad(ctx, out, cpus)
		kept.fileBytes = out.fileBytes
		// What the server does between two loads, such as ending a cycle, counts with the second.
		w := window{from: from, to: a.now(), warmup: warmup, wallNs: load.EndNs - load.StartNs}
		if err == nil && a.Status == record.OK && a.Spec.Latency != nil {
			w.latencySeconds = a.readLatency(out)
		}
		if err == nil && a.Status == record.OK && a.Work != nil {
			w.work = a.readWork(out)
		}
		if err != nil || a.Status != record.OK {
			return 0, false
		}
		a.windows, from = append(a.windows, w), w.to
		return w.cpuSeconds() / cmp.Or(w.work, 1), true
	})
	return cmp.Or(err, closeOutput())
}

func (a *attempt) awaitReady(ctx context.Context) bool {
	const interval = 10 * time.Millisecond
	why := errors.New("no line of its output matched")
	for {
		if a.Ready.Line == nil {
			err := a.Ready.check(ctx)
			if err == nil {
				return true
			} else if ctx.Err() == nil {
				why = err
			}
		}
		select {
		case <-a.lines.ready:
			return true
		case <-a.process.Done:
			a.serverEnded("before it was ready")
			return false
		case <-ctx.Done():
			a.fail(record.Timeout, "%s was not ready within the timeout of %s (%s: %v); mend the readiness check, or raise the timeout%s",
				a.Args[0], a.fork.Timeout, a.Ready, why, a.out.ending())
			return false
		case <-time.After(interval):
		}
	}
}

func (a *attempt) serverEnded(when string) {
	_ = a.out.finish() // run asks again, and reports it
	how := cmp.Or(a.process.Exit.Failure, "exit status 0, as a server that goes into the background does (keep it in the foreground)")
	a.fail(record.Crashed, "%s ended %s, with %s%s", a.Args[0], when, how, a.out.ending())
}

func (a *attempt) runLoad(ctx context.Context, out *output, cpus []int) (keeper.Exit, error) {
	load, err := a.launch(keeper.Job{Args: a.Load, Env: a.plainEnvironment(), CPUs: cpus}, out)
	if err != nil {
		return keeper.Exit{}, cmp.Or(fmt.Errorf("the load: %w", err), out.finish())
	}
	select {
	case <-load.Done:
	case <-a.process.Done:
	case <-ctx.Done():
		a.fail(record.Timeout, "the load, %s, was stopped at the fork's timeout of %s, after %s; raise the timeout, or give it less work%s",
			a.Load[0], a.fork.Timeout, units.Count(len(a.windows), "iteration"), out.ending())
	}
	load.Kill()
	err = out.finish()
	// When a server dies its load fails first, and the server has the better explanation.
	var grace time.Duration
	if load.Exit.Failure != "" && a.Status == record.OK {
		grace = 200 * time.Millisecond
	}
	select {
	case <-a.process.Done:
		a.serverEnded("under load")
	case <-time.After(grace):
	}
	if load.Exit.Failure != "" {
		a.fail(record.Crashed, "the load, %s, ended with %s%s", a.Load[0], load.Exit.Failure, out.ending())
	}
	return load.Exit, err
}

// lastFigure returns the first group of a pattern's last match in the load's output, or fails the fork.
func (a *attempt) lastFigure(out *output, name string, pattern *regexp.Regexp) (text string, found bool) {
	matches := pattern.FindAllSubmatch(slices.Concat(out.stderr, out.stdout), -1)
	if len(matches) == 0 {
		a.fail(record.Crashed, "nothing that the load wrote matches the %s pattern %s; mend the pattern%s", name, pattern, out.ending())
		return "", false
	}
	return strings.TrimSpace(string(matches[len(matches)-1][1])), true
}

// readLatency returns the last latency that the load printed, or fails the fork.
func (a *attempt) readLatency(out *output) *float64 {
	text, found := a.lastFigure(out, "latency", a.Spec.Latency)
	if !found {
		return nil
	}
	if n, err := units.ParseNumber(text); err == nil && a.LatencyUnit > 0 {
		return new(n * a.LatencyUnit.Seconds())
	}
	latency, err := units.ParseDuration(text)
	if err != nil {
		a.fail(record.Crashed, "the latency pattern %s found no time (%v); take the unit into its group, or state the unit", a.Spec.Latency, err)
	}
	return new(latency.Seconds())
}

// ParseReadiness reads a URL, a host:port or :port, or else a pattern for a line of output.
func ParseReadiness(text string) (Readiness, error) {
	text = strings.TrimSpace(text)
	isPort := func(text string) bool {
		port, err := strconv.ParseUint(text, 10, 16)
		return err == nil && port > 0
	}
	lower := strings.ToLower(text)
	switch host, port, err := net.SplitHostPort(text); {
	case text == "":
		return Readiness{}, errors.New("it is empty; give a URL, a host:port, or a pattern for a line of the server's output")
	case strings.HasPrefix(lower, "http://"), strings.HasPrefix(lower, "https://"):
		if parsed, err := url.Parse(text); err != nil || parsed.Hostname() == "" {
			return Readiness{}, fmt.Errorf("%q is not a whole URL; write one such as http://localhost:8080/health", text)
		}
		return Readiness{URL: text}, nil
	case isPort(text):
		return Readiness{Address: "localhost:" + text}, nil
	case err == nil && isPort(port) && !strings.ContainsAny(host, ` *+?\^$()|`):
		return Readiness{Address: net.JoinHostPort(cmp.Or(host, "localhost"), port)}, nil
	}
	line, err := regexp.Compile(text)
	if err != nil {
		return Readiness{}, fmt.Errorf("%q is not a URL, a host:port or a pattern (%w); put a backslash before each bracket that is plain text", text, err)
	}
	return Readiness{Line: line}, nil
}

func (r Readiness) String() string {
	if r.Line != nil {
		return r.Line.String()
	}
	return r.URL + r.Address
}

// check returns nil if the URL or the address answers.
func (r Readiness) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if r.Address != "" {
		conn, err := (&net.Dialer{}).DialContext(ctx, "tcp", r.Address)
		if err == nil {
			err = conn.Close()
		}
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.URL, http.NoBody)
	if err != nil {
		return err
	}
	// A bare transport takes no proxy and follows no redirect, so only the server itself can answer.
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return errors.New("it answered " + response.Status)
	}
	return nil
}
