package intake

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/profiles"
)

// answerTime is how long a server may take over a request, beyond the time that it is asked to profile for.
const answerTime = 20 * time.Second

var (
	errNotThere = errors.New("not found; the program must import net/http/pprof or serve Prometheus's metrics, and the URL must be where it does")
	errRefused  = errors.New("the server answers")
)

// An endpoint is a page of metrics, or the folder in which a program serves net/http/pprof.
type endpoint struct{ base *url.URL }

func parseEndpoint(address string) (endpoint, error) {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return endpoint{}, fault.Inputf("the URL is not of the form http://HOST:PORT/debug/pprof/ or http://HOST:PORT/metrics")
	}
	query := u.Query()
	if query.Has("seconds") {
		return endpoint{}, fault.Inputf("give the time to watch for as --interval, and leave seconds= out of the URL")
	}
	// gc=1 would add collections to those that are being counted.
	query.Del("debug")
	query.Del("gc")
	u.RawPath, u.RawQuery, u.Fragment = "", query.Encode(), ""
	if u.Path == "/" {
		u.Path = ""
	}
	return endpoint{u}, nil
}

// pprofFolder takes the folder, a profile in it, or just the server.
func (p endpoint) pprofFolder() endpoint {
	u := *p.base
	u.Path = strings.TrimSuffix(u.Path, "/")
	switch path.Base(u.Path) {
	case ".":
		u.Path = "/debug/pprof"
	case "profile", "heap", "allocs":
		u.Path = path.Dir(u.Path)
	}
	return endpoint{&u}
}

// name leaves out the password and the query, which may be secrets.
func (p endpoint) name(page string) string {
	return (&url.URL{Scheme: p.base.Scheme, Host: p.base.Host, Path: path.Join("/", p.base.Path, page)}).String()
}

// get fetches one page. It follows no redirect, so it asks nothing of any server but the user's.
func (p endpoint) get(ctx context.Context, page, query string, wait time.Duration) ([]byte, error) {
	u := new(*p.base)
	if page != "" {
		u = u.JoinPath(page)
	}
	u.RawQuery = strings.Trim(u.RawQuery+"&"+query, "&")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, fault.Inputf("%s is not a URL that can be fetched", p.name(page))
	}
	client := http.Client{
		Timeout:       wait + answerTime,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	var body []byte
	response, err := client.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, profiles.MaxBytes+1))
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("%s: no whole answer in %s; check that the program is not stuck", p.name(page), client.Timeout)
	case err != nil:
		return nil, fmt.Errorf("%s: %w; check that the program is running, and listens there", p.name(page), err)
	case response.StatusCode/100 == 3:
		return nil, fault.Inputf("%s: the server redirects to %q, which is not followed; give the URL that it leads to", p.name(page), response.Header.Get("Location"))
	case response.StatusCode == http.StatusNotFound:
		return nil, fault.Inputf("%s: %w", p.name(page), errNotThere)
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("%s: %w %s: %.200q", p.name(page), errRefused, response.Status, bytes.TrimSpace(body))
	case len(body) > profiles.MaxBytes:
		return nil, fault.Inputf("%s: the answer is over %s, the limit for a profile or a scrape", p.name(page), units.Bytes(profiles.MaxBytes))
	}
	return body, nil
}

func (p endpoint) profile(ctx context.Context, kind profiles.Kind, page, query string, wait time.Duration) (*profiles.File, error) {
	body, err := p.get(ctx, page, query, wait)
	if err != nil {
		return nil, err
	}
	return profiles.Read(p.name(page), bytes.NewReader(body), kind)
}
