package remote

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
)

const (
	maxRedirects = 10
	refsPath     = "/info/refs"
)

// An httpLink speaks smart HTTP.
type httpLink struct {
	*Client
	http    *http.Client
	login   login
	given   *url.URL // the repository as the user named it, which is what the login is for
	repo    *url.URL // the repository after redirects
	service string
	bodies  []io.Closer
}

func (l *httpLink) open(ctx context.Context, service string) (_ io.Reader, err error) {
	l.service = service
	if l.given, err = url.Parse(strings.TrimRight(l.endpoint.String(), "/")); err != nil {
		return nil, err
	}
	if l.login, err = l.creds.login(l.given, l.endpoint.User); err != nil {
		return nil, err
	}
	if l.http, err = l.newClient(); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, l.given.String()+refsPath+"?service="+service, nil)
	if err != nil {
		return nil, err
	}
	response, err := l.do(request) //nolint:bodyclose // close does.
	if err != nil {
		return nil, err
	}
	final := response.Request.URL
	path, ok := strings.CutSuffix(final.Path, refsPath)
	if !ok || !strings.HasPrefix(response.Header.Get("Content-Type"), "application/x-"+service+"-advertisement") {
		return nil, errors.New("the answer is not from a Git server that speaks smart HTTP: " +
			"check the URL, and the credentials if it leads to a sign-in page")
	}
	l.repo = &url.URL{Scheme: final.Scheme, Host: final.Host, Path: path}
	return response.Body, nil
}

func (l *httpLink) newClient() (*http.Client, error) {
	transport, err := l.creds.Transport()
	if err != nil {
		return nil, err
	}
	return &http.Client{CheckRedirect: l.redirect, Transport: transport}, nil
}

// Transport returns a new transport with the configured authorities and proxies. It sends no login.
func (c Credentials) Transport() (*http.Transport, error) {
	authorities, err := c.authorities()
	if err != nil {
		return nil, err
	}
	either := func(name string) string { return cmp.Or(c.env(name), c.env(strings.ToLower(name))) }
	proxies := httpproxy.Config{HTTPProxy: either("HTTP_PROXY"), HTTPSProxy: either("HTTPS_PROXY"), NoProxy: either("NO_PROXY")}
	proxy := proxies.ProxyFunc()
	return &http.Transport{
		Proxy:           func(r *http.Request) (*url.URL, error) { return proxy(r.URL) },
		TLSClientConfig: &tls.Config{RootCAs: authorities, MinVersion: tls.VersionTLS12},
	}, nil
}

// redirect follows only the first request, as Git does.
func (l *httpLink) redirect(next *http.Request, via []*http.Request) error {
	switch {
	case via[0].Method != http.MethodGet:
		return http.ErrUseLastResponse
	case len(via) > maxRedirects:
		return errors.New("the server redirects in a loop")
	case via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("the server redirects from HTTPS to plain HTTP")
	}
	l.authorize(next)
	return nil
}

// trusts reports whether the login may go to u. net/http alone would send it to other ports and to subdomains.
func (l *httpLink) trusts(u *url.URL) bool {
	upgraded := url.URL{Scheme: "https", Host: l.given.Host}
	return sameServer(u, l.given) || sameServer(u, &upgraded)
}

func (l *httpLink) authorize(request *http.Request) {
	request.Header.Del("Authorization")
	if encoded := l.login.encoded(); encoded != "" && l.trusts(request.URL) {
		request.Header.Set("Authorization", "Basic "+encoded)
	}
}

func (l *httpLink) send(ctx context.Context, body io.Reader, size int64) (io.Reader, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, l.repo.String()+"/"+l.service, body)
	if err != nil {
		return nil, err
	}
	request.ContentLength = size
	request.Header.Set("Content-Type", "application/x-"+l.service+"-request")
	request.Header.Set("Accept", "application/x-"+l.service+"-result")
	response, err := l.do(request) //nolint:bodyclose // close does.
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

func (l *httpLink) do(request *http.Request) (*http.Response, error) {
	request.Header.Set("User-Agent", userAgent)
	l.authorize(request)
	response, err := l.http.Do(request)
	if err != nil {
		return nil, explainHTTP(request.URL.Host, err)
	}
	l.bodies = append(l.bodies, response.Body)
	if response.StatusCode == http.StatusOK {
		return response, nil
	}
	var said transcript
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		_, _ = io.Copy(&said, io.LimitReader(response.Body, 1<<20)) // The status is the error; this only adds to it.
	}
	err = withMessage(fmt.Errorf("%s (HTTP %d)", l.explainStatus(response), response.StatusCode), said.String())
	if wait := retryAfter(response); wait > 0 {
		err = busyError{fmt.Errorf("%w; it asks to wait for %s", err, wait), wait}
	}
	return nil, err
}

// retryAfter returns how long a busy server asks to be left alone, or 0. The header holds seconds or a date.
func retryAfter(response *http.Response) time.Duration {
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode != http.StatusServiceUnavailable {
		return 0
	}
	header := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(max(seconds, 1)) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(time.Until(date), 0).Truncate(time.Second) + time.Second
	}
	return 0
}

func (l *httpLink) explainStatus(response *http.Response) string {
	status := response.StatusCode
	// Azure DevOps answers 203, with a sign-in page.
	unauthorized := status == http.StatusUnauthorized || status == http.StatusNonAuthoritativeInfo
	switch at := response.Request.URL; {
	case unauthorized && !l.trusts(at):
		return "the server redirects to " + at.Host + ", which wants credentials and is sent none: use that URL if you trust it"
	case unauthorized && l.login.origin == "":
		return "authentication is required: set SLIPWAY_GIT_TOKEN or SLIPWAY_GIT_CREDENTIALS"
	case unauthorized:
		return "authentication failed: the server does not accept the credentials in " + l.login.origin
	case status == http.StatusForbidden && l.service == receivePack:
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

func explainHTTP(host string, err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // Its URL may be a redirect's, with a token in it.
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return fmt.Errorf("the certificate of %s is signed by an unknown authority: name its CA in SLIPWAY_GIT_CA_FILE", host)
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

func (l *httpLink) close(err error) error {
	for _, body := range l.bodies {
		_ = body.Close()
	}
	if l.http != nil {
		l.http.CloseIdleConnections()
	}
	// With no password, the user name is the token.
	return redact(err, l.login.encoded(), cmp.Or(l.login.password, l.login.user))
}
