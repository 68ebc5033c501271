package migrate

import (
	"os"
	"path/filepath"
	"slices"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
)

// Locate returns the tree and the scope for files and folders on disk. In a config repo or a Git repo, every
// kustomization that uses them is proven. Elsewhere only those among them are known.
func Locate(paths []string) (tree.Folder, Scope, error) {
	var scope Scope
	if len(paths) == 0 {
		paths = []string{"."}
	}
	absolute := slices.Clone(paths)
	for i, name := range paths {
		_, err := os.Stat(name)
		if err == nil {
			absolute[i], err = tree.RealPath(name)
		}
		if err != nil {
			return "", scope, exit.Usagef("%s: there is no such file or folder", name)
		}
	}
	root, inRepo := config.RepoOf(absolute[0])
	for i, name := range absolute {
		inside, err := filepath.Rel(root, name)
		if err != nil || !filepath.IsLocal(inside) {
			return "", scope, exit.Usagef("%s and %s are not in one repo: migrate them one after the other", paths[0], paths[i])
		}
		scope.Paths = append(scope.Paths, filepath.ToSlash(inside))
	}
	if !inRepo {
		scope.Search = scope.Paths
	}
	return tree.Folder(root), scope, nil
}
