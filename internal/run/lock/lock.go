// Package lock reads and writes slipway.lock, the record at the root of the output of what slipway put there and why.
package lock

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io/fs"
	"path"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/rollout"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// File is the lock's name.
const File = "slipway.lock"

// Version is the format that this release writes, and the newest that it reads.
const Version = 2

const maxSize = 1 << 30

// Lock is the content of the file.
type Lock struct {
	Header
	Clusters []Entry `json:"clusters"`
	// Sum is the file's checksum, which identifies this lock. Only Read sets it.
	Sum string `json:"sum"`
}

// Header is all but the clusters.
type Header struct {
	Version int `json:"version"`
	// Slipway is the release that wrote the lock.
	Slipway string `json:"slipway"`
	// Globs selected the folders. Override is set if they came from the command line.
	Globs    []string `json:"globs"`
	Override bool     `json:"override,omitempty"`
	fleet.Ledger
	Intent  fleet.Intent  `json:"intent,omitzero"`
	Rollout rollout.State `json:"rollout,omitzero"`
}

// Entry is one folder.
type Entry struct {
	Path string `json:"path"`
	fleet.Record
	Progress rollout.Progress `json:"progress,omitzero"`
	Pending  *fleet.Pending   `json:"pending,omitempty"`
}

// Running returns the entries of the folders that have a cluster on the hub.
func (l *Lock) Running() []*Entry {
	var running []*Entry
	for i := range l.Clusters {
		if l.Clusters[i].HasCluster() {
			running = append(running, &l.Clusters[i])
		}
	}
	return running
}

// Read returns the lock of an output tree, in the current format. It checks the lock against the folders that have
// a marker, so that neither damage nor an older copy of the file is a way around the teardown guard.
func Read(output tree.Tree) (*Lock, error) {
	var data []byte
	kind, err := output.Kind(File)
	if kind == tree.File {
		data, err = output.Read(File, maxSize)
	}
	if err != nil {
		return nil, err
	}
	l, err := parse(data)
	if err != nil {
		return nil, err
	}
	trusted := l != nil && checksumMatches(data)
	if l == nil {
		l = &Lock{Header: Header{Version: Version}}
	}
	current := trusted && l.Version == Version
	if l.Version < Version {
		if err := l.migrate(output); err != nil {
			return nil, err
		}
	}
	err = l.reconcile(output, trusted)
	l.Incomplete = l.Incomplete || !current && len(l.Clusters) > 0
	return l, err
}

// parse returns nil for a lock that cannot be used, and an error for one of a later format.
func parse(data []byte) (*Lock, error) {
	var l Lock
	readable := json.Unmarshal(data, &l) == nil
	if l.Version > Version {
		return nil, exit.Usagef("%s has format %d, and this slipway reads up to %d: use slipway %s or later",
			File, l.Version, Version, l.Slipway)
	}
	if !readable || !l.valid() {
		return nil, nil //nolint:nilnil // damage is an expected case, with a way out
	}
	return &l, nil
}

// valid reports whether the version and the paths are well formed. A publish deletes files by these paths.
func (l *Lock) valid() bool {
	for i, e := range l.Clusters {
		badFile := func(item fleet.Item) bool { return path.Base(item.File) != item.File || path.Ext(item.File) != ".yaml" }
		if e.Pending != nil && slices.ContainsFunc(e.Pending.Objects, badFile) {
			return false
		}
		if !isFolder(e.Path) || i > 0 && l.Clusters[i-1].Path >= e.Path || slices.ContainsFunc(e.Objects, badFile) {
			return false
		}
	}
	return l.Version > 0 &&
		!slices.ContainsFunc(l.Tombstones, func(t fleet.Departed) bool { return !isFolder(t.Path) })
}

func isFolder(name string) bool {
	return name != "." && fs.ValidPath(strings.ToValidUTF8(name, "_")) && !slices.Contains(strings.Split(name, "/"), ".git")
}

// Text returns the file's bytes: JSON with one line per cluster, so that Git stores and shows a change as one line.
func (l *Lock) Text() []byte {
	out := yamltext.ToJSON(l.Header)
	out = append(out[:len(out)-1], `,"clusters":[`...)
	for i := range l.Clusters {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(out, '\n'), yamltext.ToJSON(&l.Clusters[i])...)
	}
	return append(out, lastLine(out)...)
}

// lastLine closes the text with a checksum of it, since much damage leaves valid JSON.
func lastLine(text []byte) string {
	return fmt.Sprintf("\n],\"sum\":\"%08x\"}\n", crc32.ChecksumIEEE(text))
}

func checksumMatches(data []byte) bool {
	end := max(0, len(data)-len(lastLine(nil)))
	return string(data[end:]) == lastLine(data[:end])
}
