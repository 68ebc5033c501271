package vendoring

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/exit"
)

// git gets a commit of a repository: the pinned one, or else that of the target's ref.
func (d *downloader) git(ctx context.Context, target vendored.Target, pinned string, c *content) error {
	files, err := d.checkout(ctx, target.Address, cmp.Or(pinned, target.Ref))
	if pinned != "" && errors.Is(err, gitstore.ErrNoRef) {
		return exit.Inputf("the server no longer has the pinned commit %s: run `slipway vendor --update`", pinned)
	} else if err != nil {
		return asInput(err)
	}
	c.entry.Commit, c.files = files.commit.Hash.String(), files
	return nil
}

func (d *downloader) commit(ctx context.Context, address, ref string) (*gitstore.Commit, error) {
	repo, err := d.open(address)
	if err != nil {
		return nil, err
	}
	d.opened = append(d.opened, repo)
	if repo.Local() && !isLocal(address) {
		return nil, exit.Inputf("the URL names a folder and no server: write user@host:path, with a colon")
	}
	return repo.Fetch(ctx, ref)
}

var errLocal = exit.Inputf("a remote base may not name a folder of this machine")

func isLocal(address string) bool { return strings.HasPrefix(address, "file://") }

// open opens a repository with the credentials that are meant for its server.
func (d *downloader) open(address string) (*gitstore.Repo, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return gitstore.Open(address, d.credentials) // SSH shows a server no secret
	}
	credentials := d.credentials
	if d.own == nil || !d.own.HasRemoteAt(u) {
		credentials = credentials.StoredOnly()
	}
	repo, err := gitstore.Open(address, credentials)
	if login := u.User; err != nil && login != nil { // gitstore takes no password or token in a URL
		u.User = nil
		return gitstore.Open(u.String(), credentials.WithLogin(login))
	}
	return repo, err
}
