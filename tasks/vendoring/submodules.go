package vendoring

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"sync"

	gitconfig "github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
)

var errSubmodule = errors.New("cannot fetch the submodule")

// A checkout is the files of a commit with those of its submodules, as kustomize has them. A submodule is fetched when
// something in it is first read.
type checkout struct {
	commit  *gitstore.Commit
	address string
	fetch   func(address, ref string) (*checkout, error)
	modules sync.Map // a submodule's path to a func() (*checkout, error)
}

func (d *downloader) checkout(ctx context.Context, address, ref string) (*checkout, error) {
	commit, err := d.commit(ctx, address, ref)
	fetch := func(address, ref string) (*checkout, error) { return d.checkout(ctx, address, ref) }
	return &checkout{commit: commit, address: address, fetch: fetch}, err
}

// locate returns the tree that has the folder dir, and the path there of name, which is dir or lies in it.
func (c *checkout) locate(dir, name string) (tree.Tree, string, error) {
	for ; dir != "."; dir = path.Dir(dir) {
		if kind, err := c.commit.Tree().Kind(dir); err != nil {
			return nil, "", err
		} else if kind != tree.Submodule {
			continue
		}
		once, _ := c.modules.LoadOrStore(dir, sync.OnceValues(func() (*checkout, error) { return c.submodule(dir) }))
		module, err := once.(func() (*checkout, error))()
		if err != nil {
			return nil, "", fmt.Errorf("%w %s: %w", errSubmodule, dir, asInput(err))
		}
		return module, within(dir, name), nil
	}
	return c.commit.Tree(), name, nil
}

func (c *checkout) submodule(dir string) (*checkout, error) {
	id, err := c.commit.Submodule(dir)
	if err != nil {
		return nil, err
	}
	modules := gitconfig.NewModules()
	if text, err := c.commit.Tree().Read(".gitmodules", limit.SourceFile); err != nil || modules.Unmarshal(text) != nil {
		return nil, exit.Inputf("its .gitmodules is missing or malformed")
	}
	for _, module := range modules.Submodules {
		if path.Clean(module.Path) != dir {
			continue
		}
		address := beside(c.address, module.URL)
		if isLocal(address) && !isLocal(c.address) {
			return nil, errLocal
		}
		return c.fetch(address, id.String())
	}
	return nil, exit.Inputf(".gitmodules has no URL for it")
}

// beside resolves a submodule's URL, which may be relative to that of its repository.
func beside(repo, module string) string {
	if !strings.HasPrefix(module, "./") && !strings.HasPrefix(module, "../") {
		return module
	}
	if u, err := url.Parse(repo); err == nil && strings.Contains(repo, "://") {
		return u.JoinPath(module).String()
	}
	host, name, _ := strings.Cut(repo, ":")
	return host + ":" + path.Join(name, module)
}

func asFolder(kind tree.Kind) tree.Kind {
	if kind == tree.Submodule {
		return tree.Dir
	}
	return kind
}

func (c *checkout) Kind(name string) (tree.Kind, error) {
	t, name, err := c.locate(path.Dir(name), name)
	if err != nil {
		return tree.Missing, err
	}
	kind, err := t.Kind(name)
	return asFolder(kind), err
}

func (c *checkout) List(dir string) ([]tree.Entry, error) {
	t, dir, err := c.locate(dir, dir)
	if err != nil {
		return nil, err
	}
	entries, err := t.List(dir)
	for i := range entries {
		entries[i].Kind = asFolder(entries[i].Kind)
	}
	return entries, err
}

func (c *checkout) Read(name string, limit int64) ([]byte, error) {
	t, name, err := c.locate(path.Dir(name), name)
	if err != nil {
		return nil, err
	}
	return t.Read(name, limit)
}

func (c *checkout) Hash(name string) (plumbing.Hash, error) {
	t, name, err := c.locate(path.Dir(name), name)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return t.Hash(name)
}
