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

func newHTTPClient(at location, c Config) (*http.Client, error) {
	next, err := c.Credentials.Transport()
	if err != nil {
		return nil, err
	}
	next.IdleConnTimeout = idleTimeout
	t := &transport{
		next: next, api: at.base, repo: at.repo, token: strings.TrimSpace(c.Token), app: c.App, credentials: c.Credentials, limits: c.Limits,
	}
	return &http.Client{
		Transport:     t,
		CheckRedirect: checkRedirect,
		Timeout:       requestTimeout,
	}, nil
}

// A transport adds the token, and turns a refusal into an error before a driver sees it: the drivers drop the forge's
// reason, and GitHub's logs it to standard error.
type transport struct {
	next        http.RoundTripper
	api         *url.URL
	repo        string
	token       string
	app         *remote.App
	credentials remote.Credentials
	limits      *Limits
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	token, err := t.authorize(request)
	if err != nil {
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
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, unreachable(request.URL.Host, err, token)
	}
	if response.StatusCode >= http.StatusMultipleChoices && !isRedirect(response) {
		defer response.Body.Close()
		if response.StatusCode == http.StatusUnauthorized {
			t.credentials.ForgetToken(token)
		}
		now := time.Now()
		refusal := refusalOf(response, token, now)
		t.limits.record(callerOf(t.api, token), refusal, now)
		return nil, refusal
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxResponse)
	return response, nil
}

// authorize returns the token for a request, or an error if the request must not be sent.
func (t *transport) authorize(request *http.Request) (token string, err error) {
	token = t.token
	if t.app != nil {
		if token, err = t.credentials.AppToken(request.Context(), t.app, t.api, t.repo, t.rightsFor(request)); err != nil {
			return "", err
		}
	}
	if u := request.URL; !t.trusts(u) {
		return "", fmt.Errorf("the forge redirects to %s, which is not sent the token: give that as its API if you trust it",
			quote(u.Scheme+"://"+u.Host, token))
	}
	return token, t.limits.check(callerOf(t.api, token), time.Now())
}

// rightsFor returns the least that GitHub requires for a request.
func (t *transport) rightsFor(request *http.Request) remote.Rights {
	switch _, below, _ := strings.Cut(request.URL.Path, "/repos/"+t.repo+"/"); {
	case request.Method == http.MethodGet:
		return remote.Rights{PullRequests: "read"}
	case strings.HasPrefix(below, "statuses/"):
		return remote.Rights{Statuses: "write"}
	case below == "pulls": // Opening one reads its branches.
		return remote.Rights{PullRequests: "write", Contents: "read"}
	default:
		return remote.Rights{PullRequests: "write"}
	}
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
