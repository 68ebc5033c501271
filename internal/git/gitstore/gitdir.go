package gitstore

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/text/charset"
)

// A gitDir is where a repository keeps its files. The two folders differ in a linked work tree.
type gitDir struct {
	private string // holds HEAD
	common  string // holds objects, refs and config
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
			dir.prefix = filepath.ToSlash(prefix)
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
	return gitDir{path, common, "."}, err == nil && isDir(filepath.Join(common, "objects")) && isDir(filepath.Join(common, "refs"))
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

// settings are the parts of a repository's configuration that this package uses.
type settings struct {
	bare, partial bool
}

func readSettings(dir gitDir) (settings, error) {
	c := config.New()
	for _, name := range []string{"config", "config.worktree"} {
		path := filepath.Join(dir.common, name)
		data, err := os.ReadFile(path)
		if err != nil && !absent(err) {
			return settings{}, err
		}
		// The parser's own error may quote a line that holds a token.
		if config.NewDecoder(bytes.NewReader(charset.Decode(data))).Decode(c) != nil {
			return settings{}, fmt.Errorf("%s is not a valid Git configuration file", path)
		}
	}
	s := settings{
		bare:    isTrue(c.Section("core").Options, "bare"),
		partial: c.Section("extensions").HasOption("partialClone"),
	}
	for _, remote := range c.Section("remote").Subsections {
		s.partial = s.partial || isTrue(remote.Options, "promisor")
	}
	return s, checkExtensions(c)
}

func isTrue(options config.Options, key string) bool {
	return options.Has(key) && slices.Contains([]string{"", "true", "yes", "on", "1"}, strings.ToLower(options.Get(key)))
}

// checkExtensions refuses a format that this package would misread or damage.
func checkExtensions(c *config.Config) error {
	for _, option := range c.Section("extensions").Options {
		key, value := strings.ToLower(option.Key), strings.ToLower(option.Value)
		switch {
		case key == "objectformat" && value != "sha1":
			return fmt.Errorf("its object ids are %s, and slipway reads only sha1 repositories", value)
		case key == "refstorage" && value != "files":
			return fmt.Errorf("its refs are kept as %s: run `git refs migrate --ref-format=files`, or give the server's URL", value)
		case slices.Contains([]string{
			"objectformat", "refstorage", "worktreeconfig", "relativeworktrees", "partialclone", "preciousobjects", "noop", "noop-v1",
		}, key):
		case c.Section("core").Option("repositoryFormatVersion") != "0":
			return fmt.Errorf("it needs the Git extension %s, which slipway does not know: give the server's URL", option.Key)
		}
	}
	return nil
}
