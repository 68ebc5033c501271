package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v88/github"

	"slipway.dev/slipway/internal/secret"
)

// renewBefore is how long before its end a token is replaced, so that it outlasts the requests of one connection.
const renewBefore = 5 * time.Minute

// Rights are what a token may do in its repository. Each is "read", "write" or empty.
type Rights struct{ Contents, PullRequests, Statuses string }

// Tokens keeps the tokens of GitHub Apps until they are about to expire. The zero value is ready for use.
type Tokens struct {
	mutex  sync.Mutex
	issued map[grant]token
}

// A grant is all that a token depends on. With the key in it, knowing an App's ID does not get another's token.
type grant struct {
	app, installation    int64
	publicKey, api, repo string
	rights               Rights
}

type token struct {
	value   string
	renewAt time.Time
}

func (t *Tokens) find(g grant) string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	now := time.Now()
	maps.DeleteFunc(t.issued, func(_ grant, kept token) bool { return !now.Before(kept.renewAt) })
	return t.issued[g].value
}

func (t *Tokens) keep(g grant, issued token) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.issued == nil {
		t.issued = map[grant]token{}
	}
	t.issued[g] = issued
}

// WithTokens returns credentials that share their tokens with others, for a long-running process.
func (c Credentials) WithTokens(tokens *Tokens) Credentials {
	c.tokens = tokens
	return c
}

// ForgetToken drops a token that a server has refused, so that the next request gets a new one.
func (c Credentials) ForgetToken(value string) {
	if t := c.tokens; t != nil {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		maps.DeleteFunc(t.issued, func(_ grant, kept token) bool { return kept.value == value })
	}
}

// AppToken returns a token that has only these rights, and only in the repository OWNER/NAME. api issues it, unless the
// App names an API of its own.
func (c Credentials) AppToken(ctx context.Context, app *App, api *url.URL, repo string, rights Rights) (string, error) {
	base := strings.TrimRight(cmp.Or(app.api, api).String(), "/")
	g, tokens := grant{app.id, app.installation, string(app.key.N.Bytes()), base, repo, rights}, cmp.Or(c.tokens, &Tokens{})
	if value := tokens.find(g); value != "" {
		return value, nil
	}
	next, err := c.Transport()
	if err != nil {
		return "", err
	}
	defer next.CloseIdleConnections()
	signed := ghinstallation.NewAppsTransportFromPrivateKey(appTransport{next}, app.id, app.key)
	signed.BaseURL = base
	issued, err := issue(ctx, signed, g)
	if wrapper, ok := errors.AsType[*ghinstallation.HTTPError](err); ok {
		err = wrapper.RootCause
	}
	if err != nil {
		return "", fmt.Errorf("the GitHub App of %s gets no token with %s for %s: %w", app.origin, rights, repo, err)
	}
	tokens.keep(g, issued)
	return issued.value, nil
}

func issue(ctx context.Context, signed *ghinstallation.AppsTransport, g grant) (issued token, err error) {
	if g.installation == 0 {
		if g.installation, err = installationOn(ctx, signed, g.repo); err != nil {
			return issued, err
		}
	}
	installed := ghinstallation.NewFromAppsTransport(signed, g.installation)
	installed.InstallationTokenOptions = &github.InstallationTokenOptions{
		Repositories: []string{path.Base(g.repo)}, Permissions: g.rights.permissions(),
	}
	if issued.value, err = installed.Token(ctx); err != nil {
		return issued, err
	}
	expires, _, err := installed.Expiry()
	issued.renewAt = expires.Add(-renewBefore)
	return issued, err
}

func installationOn(ctx context.Context, signed *ghinstallation.AppsTransport, repo string) (int64, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, signed.BaseURL+"/repos/"+repo+"/installation", nil)
	if err != nil {
		return 0, err
	}
	response, err := signed.RoundTrip(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	var installation github.Installation
	err = json.NewDecoder(response.Body).Decode(&installation)
	return installation.GetID(), err
}

func (r Rights) permissions() *github.InstallationPermissions {
	level := func(text string) *string {
		if text == "" {
			return nil
		}
		return &text
	}
	return &github.InstallationPermissions{Contents: level(r.Contents), PullRequests: level(r.PullRequests), Statuses: level(r.Statuses)}
}

// String names the rights as the settings of an App do.
func (r Rights) String() string {
	var parts []string
	for _, right := range [][2]string{{r.Contents, "Contents"}, {r.PullRequests, "Pull requests"}, {r.Statuses, "Commit statuses"}} {
		if right[0] != "" {
			parts = append(parts, right[0]+" access to "+right[1])
		}
	}
	return strings.Join(parts, " and ")
}

// errNotGranted is GitHub's answer to an App that it knows, and that may not have what it asks for.
var errNotGranted = errors.New("install the App on the repository with that permission, and check the installation's ID")

// An appTransport carries the requests that an App signs, and turns a failure into an error that says what to do.
type appTransport struct{ next http.RoundTripper }

func (t appTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	signature := strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer ")
	request.Header.Set("User-Agent", "slipway")
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, secret.ScrubError(explainConnectionError(request.URL.Host, err), signature)
	}
	response.Body = http.MaxBytesReader(nil, response.Body, 1<<20)
	switch status := response.StatusCode; {
	case status/100 == 2 && strings.Contains(response.Header.Get("Content-Type"), "json"):
		return response, nil
	case status == http.StatusUnauthorized:
		err = errors.New("GitHub does not accept its signature: check the App's ID, its key, and this machine's clock")
	case status == http.StatusNotFound || status == http.StatusUnprocessableEntity:
		err = errNotGranted
	case status < http.StatusBadRequest:
		err = errors.New("the answer is not from GitHub's API: check its URL, which for GitHub Enterprise Server ends in /api/v3")
	default:
		err = errors.New("GitHub answered " + http.StatusText(status))
	}
	defer response.Body.Close()
	var answer struct {
		Message string `json:"message"`
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, 4096)).Decode(&answer) // The body only adds detail to the status.
	return nil, withMessage(fmt.Errorf("%w (HTTP %d)", err, response.StatusCode), OneLine(secret.Scrub(answer.Message, signature)))
}
