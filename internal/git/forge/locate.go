package forge

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/run/exit"
)

type kind string

const (
	gitHub kind = "github"
	gitLab kind = "gitlab"
	gitea  kind = "gitea"
)

var (
	scpLike = regexp.MustCompile(`^(?:[^@/:]+@)?(\[[0-9a-fA-F:.]+\]|[^@/:\[\]]+):([^@]+)$`)
	// The drivers put names in URLs unescaped. No forge allows more than these characters.
	pathSegment = regexp.MustCompile(`^[\w.+-]+$`)
)

// A location is a repository on a forge.
type location struct {
	kind kind
	base *url.URL // what the driver wants: the API for GitHub's, and the server's root for GitLab's
	repo string
}

// locate quotes neither URL in an error, since one may hide a secret anywhere.
func locate(c Config) (location, error) {
	git, err := parseRepo(c.Repo)
	if err != nil {
		return location{}, err
	}
	server := serverOf(git)
	k, err := kindOf(c.Kind, server.Hostname())
	if err != nil {
		return location{}, err
	}
	base := defaultBase(k, server)
	if c.API != "" {
		if base, err = givenBase(k, c.API); err != nil {
			return location{}, err
		}
	}
	repo, err := repoName(k, git, base)
	return location{k, base, repo}, err
}

func parseRepo(repo string) (*url.URL, error) {
	if strings.Contains(repo, "://") {
		u, err := url.Parse(repo)
		if err == nil && u.Hostname() != "" && slices.Contains([]string{"http", "https", "ssh"}, u.Scheme) {
			return u, nil
		}
	} else if parts := scpLike.FindStringSubmatch(repo); parts != nil {
		return &url.URL{Scheme: "ssh", Host: parts[1], Path: parts[2]}, nil
	}
	return nil, exit.Usagef("a forge needs the repository as an https://, http:// or ssh:// URL, or user@host:path")
}

// serverOf returns the web server that goes with a Git URL.
func serverOf(git *url.URL) url.URL {
	server := url.URL{Scheme: git.Scheme, Host: strings.ToLower(git.Host)}
	if git.Scheme == "ssh" {
		server.Scheme, server.Host = "https", strings.TrimSuffix(server.Host, ":"+git.Port())
	}
	switch server.Host {
	case "ssh.github.com", "www.github.com", "github.com:443":
		server.Host = "github.com"
	case "altssh.gitlab.com":
		server.Host = "gitlab.com"
	}
	return server
}

func kindOf(named, host string) (kind, error) {
	kinds := []kind{gitHub, gitLab, gitea}
	first, _, _ := strings.Cut(host, ".")
	switch {
	case slices.Contains(kinds, kind(named)):
		return kind(named), nil
	case named != "":
		return "", exit.Usagef("%q is not a kind of forge: use github, gitlab or gitea (also for Forgejo)", named)
	case slices.Contains(kinds, kind(first)):
		return kind(first), nil
	case host == "codeberg.org":
		return gitea, nil
	default:
		return "", exit.Usagef("cannot tell which forge %q is: name its kind, as github, gitlab or gitea (also for Forgejo)", host)
	}
}

func defaultBase(k kind, server url.URL) *url.URL {
	switch {
	case k == gitea:
		server.Path = "/api/v1"
	case k == gitHub && (server.Host == "github.com" || strings.HasSuffix(server.Host, ".ghe.com")):
		server.Scheme, server.Host = "https", "api."+server.Host
	case k == gitHub:
		server.Path = "/api/v3"
	}
	return &server
}

// givenBase takes GitLab's and Gitea's URL with or without its fixed ending.
func givenBase(k kind, api string) (*url.URL, error) {
	u, err := url.Parse(api)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" || u.User != nil || u.RawQuery != "" {
		return nil, exit.Usagef("the forge's API must be an https:// or http:// URL with no user, password or query")
	}
	path := strings.TrimRight(u.Path, "/")
	switch k {
	case gitLab:
		path = strings.TrimSuffix(path, "/api/v4")
	case gitea:
		path = strings.TrimSuffix(path, "/api/v1") + "/api/v1"
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: path}, nil
}

func repoName(k kind, git, base *url.URL) (string, error) {
	path := strings.TrimSuffix(strings.Trim(git.Path, "/"), ".git")
	if git.Scheme != "ssh" { // A server's sub-path is only in its web URLs.
		root, _, _ := strings.Cut(base.Path, "/api/v")
		path = strings.TrimPrefix(path, strings.TrimPrefix(root+"/", "/"))
	}
	segments := strings.Split(path, "/")
	invalid := func(s string) bool { return !pathSegment.MatchString(s) || s == "." || s == ".." }
	switch {
	case len(segments) < 2 || slices.ContainsFunc(segments, invalid):
		return "", exit.Usagef("the repository's URL does not end in OWNER/NAME")
	case len(segments) > 2 && k != gitLab:
		return "", exit.Usagef("the repository's URL has more in its path than OWNER/NAME: " +
			"for a server under a sub-path, give the URL of its API")
	}
	return path, nil
}
