package tree

import (
	"os"
	"path/filepath"
)

// RealPath returns the absolute path, without links, that the system takes name for. What does not exist yet is kept as written.
// filepath.Abs is not enough: it trusts $PWD and drops "link/..", and so may name another folder.
func RealPath(name string) (string, error) {
	if !filepath.IsAbs(name) {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		name = here + string(filepath.Separator) + name
	}
	found, err := filepath.EvalSymlinks(name)
	if !absent(err) || name == filepath.Dir(name) {
		return found, err
	}
	parent, last := filepath.Split(name)
	if last == "" {
		return RealPath(name[:len(name)-1])
	}
	found, err = RealPath(parent)
	return filepath.Join(found, last), err
}
