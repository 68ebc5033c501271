package forge

import (
	"cmp"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"slipway.dev/slipway/internal/git/remote"
	"slipway.dev/slipway/internal/run/advice"
	"slipway.dev/slipway/internal/secret"
)

const (
	maxErrorBody = 64 << 10
	maxQuote     = 300
)

// A refusalError is an error response.
type refusalError struct {
	status  int
	limited bool      // by a rate limit, which GitHub also reports as 403
	reset   time.Time // when that limit ends, if the forge says
	cause   string
	message string
}

func (e *refusalError) Error() string {
	text := fmt.Sprintf("%s (HTTP %d)", e.cause, e.status)
	if e.message != "" {
		text += "; the forge said: " + e.message
	}
	return text
}

// refused reports whether err is an answer with one of the statuses, for a reason other than a rate limit.
func refused(err error, statuses ...int) bool {
	refusal, ok := errors.AsType[*refusalError](err)
	return ok && !refusal.limited && slices.Contains(statuses, refusal.status)
}

// Lasting reports whether the forge rejected the request itself, so that a retry or a new token is unlikely to help.
func Lasting(err error) bool {
	return refused(err, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusGone,
		http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusLocked)
}

func refusalOf(response *http.Response, token string, now time.Time) *refusalError {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // The body only adds detail to the status.
	e := &refusalError{status: response.StatusCode, message: quote(reasonIn(body), token)}
	e.limited = e.status == http.StatusTooManyRequests || e.status == http.StatusForbidden &&
		(exhausted(response.Header) || response.Header.Get("Retry-After") != "" || strings.Contains(e.message, "rate limit"))
	switch {
	case e.limited:
		e.cause = "the forge's rate limit is reached"
		if at, ok := resetTime(response.Header, now); ok {
			e.reset = at
			e.cause += ", and resets at " + at.UTC().Format(time.RFC3339)
		}
	case token == "" && (e.status == http.StatusUnauthorized || e.status == http.StatusForbidden):
		e.cause = "the forge wants a token, and none was given"
	case e.status == http.StatusUnauthorized:
		e.cause = "the forge refused the token: check that it is for this server and has not expired"
	case e.status == http.StatusForbidden:
		e.cause = "permission denied: the token lacks a scope or a right for this"
	case e.status == http.StatusNotFound:
		e.cause = "not found: it or the repository is missing, or the token lacks the right to see it"
	case e.status == http.StatusProxyAuthRequired:
		e.cause = "the proxy wants credentials: put them in its URL in HTTPS_PROXY or HTTP_PROXY"
	default:
		e.cause = "the forge answered " + cmp.Or(http.StatusText(e.status), "with an error")
	}
	return e
}

// rateHeader reads a header by GitHub's name for it or by GitLab's.
func rateHeader(header http.Header, name string) string {
	return cmp.Or(header.Get("X-RateLimit-"+name), header.Get("RateLimit-"+name))
}

func exhausted(header http.Header) bool { return rateHeader(header, "Remaining") == "0" }

func resetTime(header http.Header, now time.Time) (time.Time, bool) {
	if at, ok := remote.RetryAfter(header, now); ok {
		return at, true
	}
	// GitHub sends the hourly limit's reset also when it is a secondary limit that refuses.
	seconds, err := strconv.ParseInt(rateHeader(header, "Reset"), 10, 64)
	return time.Unix(seconds, 0), err == nil && exhausted(header)
}

// reasonIn returns the message of a forge's JSON error, or "" for another body, such as a proxy's HTML page.
func reasonIn(body []byte) string {
	var fields map[string]any
	if json.Unmarshal(body, &fields) != nil {
		return ""
	}
	var parts []string
	for _, name := range []string{"message", "error", "error_description", "errors"} {
		switch value := fields[name].(type) {
		case nil:
		case string:
			parts = append(parts, value)
		default: // GitLab's message may be a map by field, and GitHub's errors are a list of objects.
			text, _ := json.Marshal(value) // It came from JSON.
			parts = append(parts, string(text))
		}
	}
	return strings.Join(parts, " ")
}

// quote makes a server's message safe to print. It scrubs the token before it truncates, so that no half of it is left.
func quote(text, token string) string {
	return cut(remote.OneLine(secret.Scrub(text, token)), maxQuote)
}

func unreachable(host string, err error, token string) error {
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return fmt.Errorf("the certificate of %s is signed by an unknown authority: "+advice.SetCA, host)
	}
	if token != "" && strings.Contains(err.Error(), token) { // net/http quotes a malformed answer.
		err = errors.New(quote(err.Error(), token))
	}
	return fmt.Errorf("cannot reach %s: %w", host, err)
}

// failed wraps err with the action that failed. It returns nil for nil.
func (c *Client) failed(doing string, err error) error {
	if err == nil {
		return nil
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // Its URL may be a redirect's, with a token in it.
	} else if _, ok := errors.AsType[*json.SyntaxError](err); ok || errors.Is(err, io.EOF) {
		err = errors.New("the answer is not JSON: check the kind of forge and the URL of its API")
	}
	return fmt.Errorf("%s in %s: %w", doing, c.repo, err)
}
