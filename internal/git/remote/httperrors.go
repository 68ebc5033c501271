package remote

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"slipway.dev/slipway/internal/run/advice"
)

// A busyError is a response with a Retry-After header.
type busyError struct {
	error
	wait time.Duration
}

func (s *httpSession) statusError(response *http.Response) error {
	var message messageBuffer
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		_, _ = io.Copy(&message, io.LimitReader(response.Body, 1<<20)) // The body only adds detail to the status.
	}
	status, now := response.StatusCode, time.Now()
	err := withMessage(fmt.Errorf("%s (HTTP %d)", s.explainStatus(response), status), message.String())
	at, ok := RetryAfter(response.Header, now)
	if !ok || status != http.StatusTooManyRequests && status != http.StatusServiceUnavailable {
		return err
	}
	wait := max(at.Sub(now)-1, 0).Truncate(time.Second) + time.Second // Rounded up, and at least a second.
	return busyError{fmt.Errorf("%w; it asks to wait for %s", err, wait), wait}
}

// RetryAfter returns the time in a Retry-After header, in seconds or as a date, and whether there is one.
func RetryAfter(header http.Header, now time.Time) (time.Time, bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return now.Add(time.Duration(seconds) * time.Second), true
	}
	at, err := http.ParseTime(value)
	return at, err == nil
}

func (s *httpSession) explainStatus(response *http.Response) string {
	status := response.StatusCode
	// Azure DevOps answers 203, with a sign-in page.
	unauthorized := status == http.StatusUnauthorized || status == http.StatusNonAuthoritativeInfo
	switch at := response.Request.URL; {
	case unauthorized && response.Request.Header.Get("Authorization") == "" && !strings.EqualFold(at.Host, s.repo.Host):
		return "the server redirects to " + at.Host + ", which wants credentials and is sent none: use that URL if you trust it"
	case unauthorized && s.login.origin == "" && s.Credentials.only != nil:
		return "authentication is required: add a line for this server to ~/.git-credentials, " +
			"since SLIPWAY_GIT_TOKEN goes only to the server of the config repo"
	case unauthorized && s.login.origin == "":
		return "authentication is required: " + cmp.Or(s.appUnused, advice.SetToken)
	case unauthorized:
		return "authentication failed: the server does not accept the credentials in " + s.login.origin
	case status == http.StatusForbidden && s.service == transport.ReceivePackServiceName:
		return "permission denied: pushing needs credentials with write access"
	case status == http.StatusForbidden:
		return "permission denied: fetching needs credentials with read access"
	case status == http.StatusNotFound:
		return "repository not found: check the URL, and that the credentials may see it"
	case status == http.StatusTooManyRequests:
		return "the server's rate limit is reached: try again later"
	case status == http.StatusRequestEntityTooLarge:
		return "the request is larger than the server or a proxy before it takes: raise that limit, or use SSH"
	case status == http.StatusProxyAuthRequired:
		return "the proxy wants credentials: put them in its URL in HTTPS_PROXY or HTTP_PROXY"
	default:
		return "the server answered " + http.StatusText(status)
	}
}

func explainConnectionError(host string, err error) error {
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return fmt.Errorf("the certificate of %s is signed by an unknown authority: "+advice.SetCA, host)
	}
	switch op, ok := errors.AsType[*net.OpError](err); {
	case ok && op.Op == "proxyconnect":
		return fmt.Errorf("cannot reach the proxy: %w: check HTTPS_PROXY, HTTP_PROXY and NO_PROXY", op.Err)
	case ok && op.Op == "dial":
		return unreachable(host, err)
	default:
		return fmt.Errorf("talking to %s: %w", host, err)
	}
}
