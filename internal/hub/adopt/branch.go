package adopt

import (
	"context"
	"errors"
	"fmt"
	"path"
	"runtime"

	"golang.org/x/sync/errgroup"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/lock"
)

// Branch is a rendered branch.
type Branch struct {
	Repo string `json:"repo"`
	Name string `json:"name"`
	// Commit is empty before the first publish.
	Commit string `json:"commit,omitempty"`

	folders []*folder
}

// folder is what one of slipway's Applications syncs.
type folder struct {
	path, app string
	objects   object.Set
	has       map[object.ID]bool
}

// ReadBranch reads the folders that go to the hub. A branch that does not exist yet has none.
func ReadBranch(ctx context.Context, location, name string, credentials gitstore.Credentials) (Branch, error) {
	repo, err := gitstore.Open(location, credentials)
	if err != nil {
		return Branch{}, err
	}
	defer repo.Close()
	b := Branch{Repo: repo.String(), Name: name}
	commit, err := repo.FetchBranch(ctx, name)
	if errors.Is(err, gitstore.ErrNoRef) {
		return b, nil
	} else if err != nil {
		return b, err
	}
	b.Commit = commit.Hash.String()
	if b.folders, err = readFolders(commit.Tree()); err != nil {
		return b, fmt.Errorf("reading the branch %s of %s: %w", name, repo, err)
	}
	return b, nil
}

func readFolders(files tree.Tree) ([]*folder, error) {
	record, err := lock.Read(files)
	if err != nil || record == nil {
		return nil, err
	}
	var folders []*folder
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, entry := range record.Clusters {
		if entry.App != "" {
			f := &folder{path: entry.Path, app: entry.App, has: map[object.ID]bool{}}
			folders = append(folders, f)
			group.Go(func() error { return f.read(files) })
		}
	}
	return folders, group.Wait()
}

// read reads the files, as Argo CD does. The lock would not show a manual edit.
func (f *folder) read(files tree.Tree) error {
	entries, err := files.List(f.path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Kind == tree.Dir || path.Ext(entry.Name) != ".yaml" {
			continue
		}
		name := path.Join(f.path, entry.Name)
		o, err := fleet.ReadObject(files, name)
		if err != nil {
			return err
		}
		if o.Name() == "" || o.Kind().Name == "" {
			return exit.Inputf("%s is not one object, as slipway writes them: publish again, or remove the file", name)
		}
		f.objects = append(f.objects, o)
	}
	return nil
}
