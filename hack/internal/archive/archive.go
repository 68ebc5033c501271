// Package archive writes tar files whose bytes depend on nothing but their entries.
package archive

import (
	"archive/tar"
	"io"
	"io/fs"
	"strings"
	"time"
)

// Entry is a file, or a folder if its name ends in a slash.
type Entry struct {
	Name string
	Mode int64
	Data []byte
}

// Write writes the entries, all with one date, each after the folders above it.
func Write(w io.Writer, date time.Time, entries []Entry) error {
	archive := tar.NewWriter(w)
	for _, e := range withParents(entries) {
		header := &tar.Header{Name: e.Name, Mode: e.Mode, Size: int64(len(e.Data)), ModTime: date}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(e.Data); err != nil {
			return err
		}
	}
	return archive.Close()
}

func withParents(entries []Entry) []Entry {
	var all []Entry
	seen := map[string]bool{}
	for _, e := range entries {
		for i, r := range strings.TrimSuffix(e.Name, "/") {
			if r == '/' && !seen[e.Name[:i+1]] {
				seen[e.Name[:i+1]] = true
				all = append(all, Entry{Name: e.Name[:i+1], Mode: 0o755})
			}
		}
		seen[e.Name] = true
		all = append(all, e)
	}
	return all
}

// Read returns a file, or the files below a folder, in the order of their names.
func Read(files fs.FS, root string) ([]Entry, error) {
	var entries []Entry
	err := fs.WalkDir(files, root, func(name string, found fs.DirEntry, err error) error {
		if err != nil || found.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		entries = append(entries, Entry{name, 0o644, data})
		return err
	})
	return entries, err
}
