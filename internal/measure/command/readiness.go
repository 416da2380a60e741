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
	"strconv"
	"strings"
	"time"
)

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
