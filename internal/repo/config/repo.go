package config

import (
	"os"
	"path/filepath"
)

// RepoOf returns the nearest folder at or above an absolute path that is the top of a config repo or a Git repo, or else the top of the file system.
func RepoOf(name string) (string, bool) {
	for ; ; name = filepath.Dir(name) {
		for _, sign := range []string{File, ".git"} {
			if _, err := os.Stat(filepath.Join(name, sign)); err == nil {
				return name, true
			}
		}
		if name == filepath.Dir(name) {
			return name, false
		}
	}
}
