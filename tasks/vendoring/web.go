package vendoring

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"slipway.dev/slipway/internal/git/remote"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/run/exit"
)

const (
	answerTimeout   = time.Minute
	downloadTimeout = 10 * time.Minute
	maxRedirects    = 10
)

var errTooLarge = exit.Inputf("it is over the limit of %d MB for a vendored input", limit.Vendored/1_000_000)

// A web is an HTTP client with at most one login, which only one server gets.
type web struct {
	transport *http.Transport
	login     *url.Userinfo
	// origin is the server that the login is for. If it is empty, any gets it.
	origin string
	// advice says where a login comes from.
	advice string
}

func (d *downloader) newWeb(advice string) (*web, error) {
	transport, err := d.credentials.Transport()
	if err != nil {
		return nil, err
	}
	transport.ResponseHeaderTimeout, transport.TLSHandshakeTimeout = answerTimeout, answerTimeout
	transport.DisableKeepAlives = true
	return &web{transport: transport, advice: advice}, nil
}

// RoundTrip adds the login to each request for its server. net/http would also pass it on to other ports and subdomains.
func (w *web) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Del("Referer") // it has the query of the URL before a redirect
	if w.login != nil && (w.origin == "" || w.origin == remote.Origin(request.URL)) {
		password, _ := w.login.Password()
		request.SetBasicAuth(w.login.Username(), password)
	}
	return w.transport.RoundTrip(request)
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case len(via) >= maxRedirects:
		return errors.New("the server redirects in a loop")
	case via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("the server redirects from HTTPS to plain HTTP")
	default:
		return nil
	}
}

// get returns the body at a URL. Its errors quote no URL, since one may hold a token.
func (w *web) get(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, exit.Inputf("the URL is malformed")
	}
	request.Header.Set("User-Agent", "slipway")
	response, err := (&http.Client{Transport: w, CheckRedirect: checkRedirect}).Do(request)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return nil, statusError(response.StatusCode, response.Request.URL.Host, w.advice)
	}
	return readAll(response.Body)
}

func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

func statusError(status int, host, advice string) error {
	answer := fmt.Sprintf("%s answered %s (HTTP %d)", host, http.StatusText(status), status)
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%s: %s", answer, advice)
	case http.StatusNotFound, http.StatusGone:
		return exit.Inputf("%s", answer)
	default:
		return errors.New(answer)
	}
}

func readAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit.Vendored+1))
	if len(data) > limit.Vendored {
		return nil, errTooLarge
	}
	return data, err
}

func digestOf(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }
