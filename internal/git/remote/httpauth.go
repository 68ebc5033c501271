package remote

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"
	"golang.org/x/net/http/httpproxy"
)

// tokenUser is the user name that GitHub requires with an app's token. GitLab, Gitea and Azure DevOps accept any.
const tokenUser = "x-access-token"

// A login is a user name and a password or token. The zero value means no login.
type login struct {
	user, password string
	origin         string // the variable or file that it came from
}

func (l login) encoded() string {
	if l.origin == "" {
		return ""
	}
	return base64.StdEncoding.EncodeToString([]byte(l.user + ":" + l.password))
}

// findLogin sets the first configured login that applies to the repository.
func (s *httpSession) findLogin(ctx context.Context) (err error) {
	c := s.Credentials
	if c.only != nil {
		if s.login, err = c.only(s.repo, s.Endpoint.User); err == nil && s.login.origin == "" {
			s.login, err = s.appLogin(ctx)
		}
		return err
	}
	user := cmp.Or(c.env("SLIPWAY_GIT_USERNAME"), s.Endpoint.User, tokenUser)
	for _, variable := range []string{"SLIPWAY_GIT_TOKEN", "SLIPWAY_GIT_PASSWORD"} {
		if password := c.env(variable); password != "" {
			s.login = login{user, password, variable}
			return nil
		}
	}
	if s.login, err = s.appLogin(ctx); err == nil && s.login.origin == "" {
		s.login, err = c.fileLogin(s.repo, s.Endpoint.User, user)
	}
	return err
}

// appLogin returns a GitHub App's login, if there is an App and it has the repository. Another repository may be public,
// or have another login.
func (s *httpSession) appLogin(ctx context.Context) (login, error) {
	app, err := s.Credentials.App()
	if app == nil {
		return login{}, err
	}
	if !app.serves(s.repo) {
		s.appUnused = fmt.Sprintf("the GitHub App of %s is for %s: for GitHub Enterprise, give its API in %s or SLIPWAY_GITHUB_APP_API",
			app.origin, app.gitAPI().Host, AppFluxAPI)
		return login{}, nil
	}
	rights := Rights{Contents: "read"}
	if s.service == transport.ReceivePackServiceName {
		rights.Contents = "write"
	}
	token, err := s.Credentials.AppToken(ctx, app, app.gitAPI(), strings.Trim(repoPath(s.repo), "/"), rights)
	if errors.Is(err, errNotGranted) {
		s.appUnused = err.Error()
		return login{}, nil
	}
	return login{tokenUser, token, app.origin}, err
}

// fileLogin returns the first login in the sources or the home folder. user is for a password that comes with none.
func (c Credentials) fileLogin(repo *url.URL, urlUser, user string) (login, error) {
	for _, s := range c.sources() {
		if l, err := s.storedLogin(repo, urlUser); err != nil || l.origin != "" {
			return l, err
		}
		password, err := s.read("password")
		if err != nil {
			return login{}, err
		}
		if password.text != "" {
			name, err := s.read("username")
			return login{cmp.Or(name.text, user), password.text, password.label}, err
		}
	}
	return c.home(".").storedLogin(repo, urlUser)
}

// storedLogin returns the line of .git-credentials that has the repository's origin and the longest prefix of its path.
// A line with any other path holds a token for another repository, and is not used.
func (s source) storedLogin(repo *url.URL, urlUser string) (login, error) {
	f, err := s.read(".git-credentials")
	var best login
	longest := -1
	for line := range strings.Lines(f.text) {
		u, err := url.Parse(strings.TrimSpace(line))
		if err != nil || u.User == nil || Origin(u) != Origin(repo) {
			continue
		}
		path := repoPath(u)
		if !strings.HasPrefix(repoPath(repo), path) {
			continue
		}
		// Of two lines for one path, the one for the URL's user wins.
		score := 2 * len(path)
		if u.User.Username() == urlUser {
			score++
		}
		if score > longest {
			password, _ := u.User.Password()
			best, longest = login{u.User.Username(), password, f.label}, score
		}
	}
	return best, err
}

func repoPath(u *url.URL) string {
	return strings.TrimSuffix(strings.TrimRight(u.Path, "/"), ".git") + "/"
}

// Origin returns the scheme, host and port of an HTTP(S) URL in a form that can be compared.
func Origin(u *url.URL) string {
	port := "443"
	if u.Scheme == "http" {
		port = "80"
	}
	return u.Scheme + " " + strings.ToLower(u.Hostname()) + " " + cmp.Or(u.Port(), port)
}

// Transport returns a new transport with the configured CAs and proxies. It sends no login.
func (c Credentials) Transport() (*http.Transport, error) {
	rootCAs, err := c.rootCAs()
	if err != nil {
		return nil, err
	}
	either := func(name string) string { return cmp.Or(c.env(name), c.env(strings.ToLower(name))) }
	proxies := httpproxy.Config{HTTPProxy: either("HTTP_PROXY"), HTTPSProxy: either("HTTPS_PROXY"), NoProxy: either("NO_PROXY")}
	proxy := proxies.ProxyFunc()
	return &http.Transport{
		Proxy:           func(r *http.Request) (*url.URL, error) { return proxy(r.URL) },
		TLSClientConfig: &tls.Config{RootCAs: rootCAs, MinVersion: tls.VersionTLS12},
	}, nil
}

// rootCAs returns the system's CAs and the configured ones, or nil if none are configured.
func (c Credentials) rootCAs() (*x509.CertPool, error) {
	files, err := c.gather("SLIPWAY_GIT_CA_FILE", "ca-bundle.crt", "ca.crt")
	if len(files) == 0 {
		return nil, err
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	for _, f := range files {
		if !pool.AppendCertsFromPEM([]byte(f.text)) {
			return nil, fmt.Errorf("%s holds no PEM certificate", f.label)
		}
	}
	return pool, nil
}
