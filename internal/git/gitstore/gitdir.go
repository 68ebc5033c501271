package gitstore

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
)

// A gitDir is where a repository keeps its files. The two folders differ in a linked work tree.
type gitDir struct {
	private string // holds HEAD
	common  string // holds objects, refs and config
	top     string // the work tree, or "" if none was opened
	prefix  string
}

// findGitDir looks in folder and then above it, as Git does. go-git's PlainOpenWithOptions would look past a bare
// repository, and rejects the configuration of a sparse checkout (extensions.worktreeConfig).
func findGitDir(folder string) (gitDir, error) {
	start, err := tree.RealPath(folder)
	if err != nil {
		return gitDir{}, err
	}
	if !isDir(start) {
		return gitDir{}, exit.Usagef("%s is %w: there is no such folder", folder, ErrNotRepo)
	}
	for at := start; ; at = filepath.Dir(at) {
		dotGit := filepath.Join(at, ".git")
		target, linked := readPointer(dotGit, "gitdir: ")
		if linked {
			dotGit = target
		}
		if dir, ok := asGitDir(dotGit); ok {
			prefix, err := filepath.Rel(at, start)
			dir.top, dir.prefix = at, filepath.ToSlash(prefix)
			return dir, err
		}
		if dir, ok := asGitDir(at); ok {
			return dir, nil
		}
		if _, err := os.Stat(filepath.Join(dotGit, "HEAD")); errors.Is(err, fs.ErrPermission) {
			return gitDir{}, err
		}
		if linked || at == filepath.Dir(at) {
			return gitDir{}, exit.Usagef("%s is %w", folder, ErrNotRepo)
		}
	}
}

func asGitDir(path string) (gitDir, bool) {
	common, ok := readPointer(filepath.Join(path, "commondir"), "")
	if !ok {
		common = path
	}
	common, err := filepath.EvalSymlinks(common)
	if err != nil {
		return gitDir{}, false
	}
	_, err = os.Lstat(filepath.Join(path, "HEAD"))
	return gitDir{private: path, common: common, prefix: "."}, err == nil && isDir(filepath.Join(common, "objects")) && isDir(filepath.Join(common, "refs"))
}

// readPointer reads a file that holds a path, which may be relative to the file's folder.
func readPointer(file, label string) (string, bool) {
	data, err := os.ReadFile(file)
	path, ok := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), label)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return path, ok && err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// absent reports whether err means that there is no file at a path.
func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.EISDIR)
}
