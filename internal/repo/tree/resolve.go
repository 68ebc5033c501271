package tree

import (
	"errors"
	"path"
	"strings"
)

// Errors that the repository's own content causes.
var (
	ErrTooLarge = errors.New("the file is too large")
	ErrOutside  = errors.New("it leads out of the top folder")
	ErrLinkLoop = errors.New("its symlinks form a loop")
)

// The limits of Linux.
const (
	maxLinks      = 40
	maxLinkTarget = 4096
)

// Resolve follows the symlinks in name, and returns the path that it ends at and what is there.
// A path inside a submodule ends at the submodule.
func Resolve(t Tree, name string) (string, Kind, error) {
	at, kind, rest := ".", Dir, name
	for links := 0; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		switch {
		case part == "" || part == ".":
			continue
		case kind == Submodule:
			return at, kind, nil
		case kind != Dir:
			return path.Join(at, part, rest), Missing, nil
		case part == ".." && at == ".":
			return "", Missing, ErrOutside
		case part == "..":
			at = path.Dir(at)
			continue
		}
		next := Join(at, part)
		found, err := t.Kind(next)
		if err != nil {
			return "", Missing, err
		}
		if found != Symlink {
			at, kind = next, found
			continue
		}
		links++
		if links > maxLinks {
			return "", Missing, ErrLinkLoop
		}
		target, err := t.Read(next, maxLinkTarget)
		if err != nil {
			return "", Missing, err
		}
		if path.IsAbs(string(target)) {
			return "", Missing, ErrOutside
		}
		rest = string(target) + "/" + rest
	}
	return at, kind, nil
}

// Join is path.Join for a clean folder and one name, without the cost of cleaning.
func Join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}

// Inside reports whether name is dir or lies below it.
func Inside(name, dir string) bool {
	return dir == "." || name == dir || len(name) > len(dir) && name[len(dir)] == '/' && strings.HasPrefix(name, dir)
}

// IsContentError reports whether the repository's content caused err, and not the environment.
func IsContentError(err error) bool {
	return errors.Is(err, ErrOutside) || errors.Is(err, ErrLinkLoop) || errors.Is(err, ErrTooLarge)
}
