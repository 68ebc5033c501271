package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/object/schema"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
)

// CRDs returns the CRDs for the kinds from a folder or file of a Git repo, given as REPO//PATH?ref=REF.
func CRDs(ctx context.Context, url string, getenv func(string) string, kinds []object.Kind) (schema.CRDs, error) {
	at, name := splitURL(url)
	if !fs.ValidPath(name) {
		return nil, exit.Usagef("the path after // must stay inside the repository")
	}
	// The repo is usually someone else's and public, so a login that is tied to no host is sent only if it is needed.
	at.Credentials = gitstore.CredentialsFromEnv(func(variable string) string {
		if slices.Contains([]string{"SLIPWAY_GIT_TOKEN", "SLIPWAY_GIT_PASSWORD", "SLIPWAY_GIT_CREDENTIALS"}, variable) {
			return ""
		}
		return getenv(variable)
	})
	in, done, err := Source(ctx, at)
	if err != nil && !errors.Is(err, gitstore.ErrNoRef) {
		at.Credentials = gitstore.CredentialsFromEnv(getenv)
		in, done, err = Source(ctx, at)
	}
	if err != nil {
		return nil, err
	}
	defer done()
	crds, err := crdsAt(in.Repo, name, kinds)
	if err != nil {
		return nil, fmt.Errorf("reading %s at %s: %w", name, at.Ref, err)
	}
	return crds, nil
}

// splitURL takes the form of kustomize's remote bases.
func splitURL(url string) (at Location, name string) {
	url, ref, _ := strings.Cut(url, "?ref=")
	scheme, rest, hasScheme := strings.Cut(url, "://")
	if !hasScheme {
		rest = url
	}
	repo, name, _ := strings.Cut(rest, "//")
	if hasScheme {
		repo = scheme + "://" + repo
	}
	return Location{Repo: repo, Ref: cmp.Or(ref, "HEAD")}, path.Clean(name)
}

func crdsAt(repo *source.Repo, name string, kinds []object.Kind) (schema.CRDs, error) {
	resolved, kind, err := repo.Resolve(name)
	if source.IsContentError(err) {
		return nil, exit.Usagef("%w", err)
	} else if err != nil {
		return nil, err
	}
	if kind != tree.Dir {
		return schema.FromFiles(repo, []string{name}, kinds)
	}
	folder := source.New(tree.Sub(repo.Tree, resolved))
	names, err := folder.Files([]string{"**"})
	if err != nil {
		return nil, err
	}
	return schema.FromFiles(folder, names, kinds)
}
