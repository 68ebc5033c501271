// Package forge sets commit statuses, reads and opens pull requests, keeps comments and verifies webhooks on GitHub, GitLab and
// Gitea or Forgejo.
//
// Gitea is served by go-scm's GitHub driver, since its own uses http.DefaultTransport and calls the server when it is
// made. Where a driver's method is unsuitable, the request goes through the driver's client, and a comment says why.
package forge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/jenkins-x/go-scm/scm"
	"github.com/jenkins-x/go-scm/scm/driver/github"
	"github.com/jenkins-x/go-scm/scm/driver/gitlab"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/git/remote"
	"slipway.dev/slipway/internal/run/exit"
)

const (
	pageSize = 100
	maxPages = 1000
)

// Config says which repository to talk about, and where.
type Config struct {
	// Kind is "github", "gitlab" or "gitea". If empty, it is inferred from the name of Repo's host.
	Kind string
	// API is the base URL of the API, such as https://example.com/git/api/v1. If empty, it is derived from Repo.
	API string
	// Repo is the Git URL.
	Repo  string
	Token string
	// App, if not nil, gets a token for each kind of request. It is not used if there is a Token.
	App *remote.App
	// Credentials supply the CA bundle and the proxies. Their login is not used.
	Credentials gitstore.Credentials
	// Limits, if not nil, shares rate limits among the clients of a long-running process.
	Limits *Limits
}

// Client talks to the forge of one repository. It is safe for concurrent use.
type Client struct {
	kind kind
	repo string // owner/name, or group/subgroup/name
	scm  *scm.Client
}

// Open returns a client for the repository's forge. It makes no request.
func Open(c Config) (*Client, error) {
	at, err := locate(c)
	if err != nil {
		return nil, err
	}
	if c.Token != "" {
		c.App = nil
	}
	if c.App != nil && at.kind != gitHub {
		return nil, exit.Usagef("a GitHub App cannot sign in to %s: give a token", at.kind)
	}
	newDriver := github.New
	if at.kind == gitLab {
		newDriver = gitlab.New
	}
	driver, err := newDriver(at.base.String())
	if err != nil {
		return nil, err
	}
	if driver.Client, err = newHTTPClient(at, c); err != nil {
		return nil, err
	}
	return &Client{kind: at.kind, repo: at.repo, scm: driver}, nil
}

// call makes a request for a path below the repository. in and out are JSON, and may be nil.
func (c *Client) call(ctx context.Context, method, path string, in, out any) (*scm.Response, error) {
	request := &scm.Request{Method: method, Path: "repos/" + c.repo + "/" + path}
	if c.kind == gitLab {
		request.Path = "api/v4/projects/" + strings.ReplaceAll(c.repo, "/", "%2F") + "/" + path
	}
	if in != nil {
		body, err := json.Marshal(in)
		if err != nil {
			return nil, err
		}
		request.Header, request.Body = http.Header{"Content-Type": {"application/json"}}, bytes.NewReader(body)
	}
	response, err := c.scm.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if out == nil {
		out = &struct{}{} // A sign-in page must not pass for success.
	}
	return response, json.NewDecoder(response.Body).Decode(out)
}

// allPages follows the Link header, because a server may return fewer items per page than requested. It uses only the
// page number: behind a proxy, the link's host is often wrong.
func allPages[T any](list func(page int) ([]T, *scm.Response, error)) ([]T, error) {
	var all []T
	for page := 1; page <= maxPages; page++ {
		items, response, err := list(page)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if response.Page.Next == 0 {
			return all, nil
		}
		if response.Page.Next <= page {
			return nil, errors.New("the forge's pages go in a circle")
		}
	}
	return nil, fmt.Errorf("the list has more than %d pages", maxPages)
}
