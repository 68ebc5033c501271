package forge

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"slipway.dev/slipway/internal/git/remote"
)

const (
	requestTimeout = 30 * time.Second
	// A Client has no Close, so its idle connections must time out.
	idleTimeout  = 10 * time.Second
	maxRedirects = 10
	maxResponse  = 128 << 20
)

func newHTTPClient(api *url.URL, c Config) (*http.Client, error) {
	next, err := c.Credentials.Transport()
	if err != nil {
		return nil, err
	}
	next.IdleConnTimeout = idleTimeout
	return &http.Client{
		Transport:     &transport{next: next, api: api, token: strings.TrimSpace(c.Token), limits: c.Limits},
		CheckRedirect: checkRedirect,
		Timeout:       requestTimeout,
	}, nil
}

// A transport adds the token, and turns a refusal into an error before a driver sees it: the drivers drop the forge's
// reason, and GitHub's logs it to standard error.
type transport struct {
	next   http.RoundTripper
	api    *url.URL
	token  string
	limits *Limits
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := t.checkAllowed(request.URL); err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	request = request.Clone(request.Context())
	// go-scm sets this to keep a %2F, which RawPath does too. With it, an HTTP proxy would not be told the host.
	request.URL.Opaque = ""
	request.Header.Set("User-Agent", "slipway")
	request.Header.Set("Accept", "application/json")
	if t.token != "" {
		request.Header.Set("Authorization", "Bearer "+t.token)
	}
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, unreachable(request.URL.Host, err, t.token)
	}
	if response.StatusCode >= http.StatusMultipleChoices && !isRedirect(response) {
		defer response.Body.Close()
		now := time.Now()
		refusal := refusalOf(response, t.token, now)
		t.limits.record(callerOf(t.api, t.token), refusal, now)
		return nil, refusal
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxResponse)
	return response, nil
}

// checkAllowed returns an error if a request to u must not be sent.
func (t *transport) checkAllowed(u *url.URL) error {
	if !t.trusts(u) {
		return fmt.Errorf("the forge redirects to %s, which is not sent the token: give that as its API if you trust it",
			quote(u.Scheme+"://"+u.Host, t.token))
	}
	return t.limits.check(callerOf(t.api, t.token), time.Now())
}

// trusts reports whether u is on the API's server, or on that server over HTTPS.
func (t *transport) trusts(u *url.URL) bool {
	return remote.Origin(u) == remote.Origin(t.api) || remote.Origin(u) == remote.Origin(&url.URL{Scheme: "https", Host: t.api.Host})
}

// isRedirect reports whether net/http will follow the response.
func isRedirect(response *http.Response) bool {
	switch response.StatusCode {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		_, err := response.Location()
		return err == nil
	default:
		return false
	}
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case len(via) > maxRedirects:
		return errors.New("the forge redirects in a loop")
	case next.Method != via[0].Method:
		// The GET that net/http makes of it would succeed, with nothing written.
		return errors.New("the forge redirects a write: if the repository or the server has moved, use its new URL")
	case via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("the forge redirects from HTTPS to plain HTTP")
	}
	return nil
}
