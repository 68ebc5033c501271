package gitstore

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"slipway.dev/slipway/internal/git/remote"
	"slipway.dev/slipway/internal/run/advice"
	"slipway.dev/slipway/internal/run/exit"
)

var (
	scpLike = regexp.MustCompile(`^(?:([^@/:]+)@)?(\[[0-9a-fA-F:.]+\]|[^@/:\[\]]+):([^@]+)$`)
	// Azure DevOps and Bitbucket put a plain user name in their URLs, so only one that looks like a token is refused.
	tokenLike = regexp.MustCompile(`^(gh[pousr]_|github_pat_|gl[a-z]{2,5}-\S{16}|AT[AC]TT)|[A-Za-z0-9+=_]{32}`)
)

// These errors never quote the location, since a malformed one may hide a secret anywhere.
func errMalformed() error {
	return exit.Usagef("the repository is not a folder, an https://, http://, ssh:// or file:// URL, or user@host:path")
}

func errSecretInURL() error {
	return exit.Usagef("the repository's URL must hold no password, token or query: " +
		advice.SetToken + " instead")
}

// parseLocation returns either a folder or an endpoint.
func parseLocation(location string) (string, *remote.Endpoint, error) {
	switch {
	case location == "" || strings.ContainsFunc(location, unicode.IsControl):
		return "", nil, errMalformed()
	case location[0] == '-':
		return "", nil, exit.Usagef(`a repository must not start with "-": write a folder of that name as ./-name`)
	case strings.Contains(location, "://"):
		return parseURL(location)
	case isFolder(location):
		return location, nil, nil
	}
	parts := scpLike.FindStringSubmatch(location)
	if parts == nil {
		return "", nil, errMalformed()
	}
	return checkEndpoint(remote.Endpoint{Scheme: "ssh", User: parts[1], Host: strings.Trim(parts[2], "[]"), Path: parts[3], SCP: true})
}

// isFolder reports whether location is a path. As in Git, a colon before any slash means a host, unless
// such a folder exists.
func isFolder(location string) bool {
	first, _, _ := strings.Cut(location, "/")
	if !strings.Contains(first, ":") || filepath.VolumeName(location) != "" {
		return true
	}
	_, err := os.Stat(location)
	return err == nil
}

func parseURL(location string) (string, *remote.Endpoint, error) {
	u, err := url.Parse(location)
	if err != nil {
		return "", nil, errMalformed()
	}
	if _, has := u.User.Password(); has || u.RawQuery != "" || tokenLike.MatchString(u.User.Username()) && u.Scheme != "ssh" {
		return "", nil, errSecretInURL()
	}
	switch {
	case u.Fragment != "":
	case u.Scheme == "file" && (u.Host == "" || u.Host == "localhost") && u.Path != "":
		return filepath.FromSlash(u.Path), nil, nil
	case u.Scheme == "http", u.Scheme == "https", u.Scheme == "ssh" && len(u.Path) > 1:
		return checkEndpoint(remote.Endpoint{Scheme: u.Scheme, User: u.User.Username(), Host: u.Hostname(), Port: u.Port(), Path: u.Path})
	}
	return "", nil, errMalformed()
}

func checkEndpoint(e remote.Endpoint) (string, *remote.Endpoint, error) {
	if _, err := strconv.ParseUint(e.Port, 10, 16); err != nil && e.Port != "" {
		return "", nil, errMalformed()
	}
	if e.Host == "" || e.Host[0] == '-' || strings.Contains(e.Host, " ") || strings.HasPrefix(e.Path, "-") {
		return "", nil, errMalformed()
	}
	return "", &e, nil
}
