package remote

import (
	"cmp"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"
)

// GitHub wants this name with an app's token. GitLab, Gitea and Azure DevOps take any.
const tokenUser = "x-access-token"

// A login is a user name and a password or token. The zero login is none.
type login struct {
	user, password string
	origin         string // for messages
}

func (l login) encoded() string {
	if l.origin == "" {
		return ""
	}
	return base64.StdEncoding.EncodeToString([]byte(l.user + ":" + l.password))
}

// login returns the first that is meant for the repository.
func (c Credentials) login(repo *url.URL, urlUser string) (login, error) {
	user := cmp.Or(c.env("SLIPWAY_GIT_USERNAME"), urlUser, tokenUser)
	for _, variable := range []string{"SLIPWAY_GIT_TOKEN", "SLIPWAY_GIT_PASSWORD"} {
		if password := c.env(variable); password != "" {
			return login{user, password, variable}, nil
		}
	}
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

// storedLogin picks from .git-credentials the line for the repository's server with the longest path that it lies in.
// A line for another path is not used: it is a token for another repository.
func (s source) storedLogin(repo *url.URL, urlUser string) (login, error) {
	f, err := s.read(".git-credentials")
	var best login
	longest := -1
	for line := range strings.Lines(f.text) {
		u, err := url.Parse(strings.TrimSpace(line))
		if err != nil || u.User == nil || !sameServer(u, repo) {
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

func sameServer(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && portOf(a) == portOf(b)
}

func portOf(u *url.URL) string {
	if u.Scheme == "http" {
		return cmp.Or(u.Port(), "80")
	}
	return cmp.Or(u.Port(), "443")
}

// authorities returns the system's and the configured ones, or nil for the system's alone.
func (c Credentials) authorities() (*x509.CertPool, error) {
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
