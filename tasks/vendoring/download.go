package vendoring

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// A downloader gets inputs from their servers.
type downloader struct {
	getenv      func(string) string
	credentials gitstore.Credentials
	// own is the config repo, whose servers may get its token. It is nil for a folder that is not under Git.
	own *gitstore.Repo
	// opened are the repositories whose files are still read.
	opened []*gitstore.Repo
	// catalogs are the indexes of the chart repositories, by URL.
	catalogs map[string]*catalog
}

// content is all that an input has. A copy holds the part of it that is read.
type content struct {
	entry vendored.Entry
	files tree.Tree
	// downloaded is false if the files are those of the old copy.
	downloaded bool
}

var errMoved = exit.Inputf("the server has other content than the index records: if that is expected, run `slipway vendor --update`")

// download gets an input as it was pinned, or as it is now for a zero pin.
func (d *downloader) download(ctx context.Context, target vendored.Target, pin vendored.Entry) (*content, error) {
	c := &content{entry: vendored.Entry{Input: target.Input}, downloaded: true}
	if target.Kind == vendored.Git {
		return c, d.git(ctx, target, pin.Commit, c)
	}
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	var err error
	if target.Kind == vendored.Chart {
		err = d.chart(ctx, target, pin.Version, c)
	} else {
		err = d.file(ctx, target, c)
	}
	if err == nil && pin.Download != "" && pin.Download != c.entry.Download {
		err = errMoved
	}
	return c, err
}

func (d *downloader) close() {
	for _, repo := range d.opened {
		_ = repo.Close() // it was only read
	}
}

// file gets a remote file. Like kustomize, it sends no credential but the URL's own.
func (d *downloader) file(ctx context.Context, target vendored.Target, c *content) error {
	client, err := d.newWeb("a remote file gets no credentials, so name its repository as a base, or commit the file")
	if err != nil {
		return err
	}
	data, err := client.get(ctx, target.Address)
	if err != nil {
		return err
	}
	if source.IsManifest(target.Path) && strings.HasPrefix(http.DetectContentType(data), "text/html") && !hasObjects(data) {
		return exit.Inputf("the server sent a web page: use the URL of the raw file")
	}
	c.entry.Download, c.files = digestOf(data), tree.Memory(map[string][]byte{target.Path: data})
	return nil
}

// hasObjects reports whether data is YAML that starts with an object.
func hasObjects(data []byte) bool {
	text, err := yamltext.ParseSource(yamltext.Normalize(data), int64(4*len(data)+1<<20))
	docs := yamltext.Objects(text.Docs)
	return err == nil && len(docs) > 0 && yamltext.StringAt(docs[0], "kind") != ""
}

// asInput marks the errors that the kustomization's URL causes, and not the network.
func asInput(err error) error {
	if errors.Is(err, gitstore.ErrNoRef) || errors.Is(err, gitstore.ErrNotRepo) || exit.Code(err) == exit.Usage {
		return exit.Inputf("%w", err)
	}
	return err
}
