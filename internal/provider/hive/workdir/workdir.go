// Package workdir models the working directory of openshift-install.
package workdir

import (
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// File is a file of the installer's working directory. It is parsed at most once, and never changed.
type File struct {
	// Docs returns its documents.
	Docs func() ([]any, *yamltext.Error)
	// Text returns them as they are written.
	Text func() (yamltext.Text, *yamltext.Error)
	JSON bool
	// EmptyFirst is true if an empty document comes before the first that holds something.
	EmptyFirst bool
}

// NewFile makes a File.
func NewFile(data []byte) *File {
	decoded := yamltext.Decode(data)
	clean := yamltext.Normalize(decoded)
	f := &File{JSON: json.Valid(clean)}
	f.EmptyFirst = !f.JSON && !slices.Equal(clean, decoded)
	f.Text = sync.OnceValues(func() (yamltext.Text, *yamltext.Error) { return yamltext.ParseSource(clean, limit.HubOutput) })
	f.Docs = sync.OnceValues(func() ([]any, *yamltext.Error) {
		text, fault := f.Text()
		docs := make([]any, len(text.Docs))
		for i := 0; i < len(docs) && fault == nil; i++ {
			docs[i], fault = yamltext.Value(text.Docs[i])
		}
		return docs, fault
	})
	return f
}

// Dir is what `openshift-install create manifests` leaves, by path. A folder is nil.
type Dir map[string]*File

// Add puts a file in, and the folders above it.
func (w Dir) Add(name string, f *File) {
	w[name] = f
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		w[dir] = nil
	}
}

// Glob returns what a pattern from CleanGlob matches, in lexical order.
func (w Dir) Glob(pattern string) []string {
	var matches []string
	for name := range maps.Keys(w) {
		if ok, _ := path.Match(pattern, name); ok {
			matches = append(matches, name)
		}
	}
	slices.Sort(matches)
	return matches
}

// CleanGlob returns a manifest selector's glob relative to the working directory. Hive joins the two and calls
// filepath.Glob: a leading / is harmless, ** is just *, and braces are plain characters.
func CleanGlob(glob string) (string, error) {
	const workdir = "/output" // Hive's own, so that ../output/x means what it does there
	pattern, inside := strings.CutPrefix(path.Join(workdir, glob), workdir+"/")
	if path.Join(workdir, glob) == workdir {
		return "", errors.New("matches the installer's folder itself")
	}
	if !inside {
		return "", errors.New("leads out of the installer's folder")
	}
	if _, err := path.Match(pattern, ""); err != nil {
		return "", errors.New("is malformed")
	}
	return pattern, nil
}

// GlobHint says what may be wrong with a glob that matches nothing.
func GlobHint(pattern string) string {
	switch {
	case strings.ContainsAny(pattern, "{}"):
		return "Hive's globs have no braces: write one entry for each"
	case strings.Contains(pattern, "**"):
		return "in Hive's globs ** is just *, which never crosses a /"
	case strings.HasSuffix(pattern, ".yaml") && strings.HasPrefix(pattern, "manifests/"):
		return "some of the installer's files end in .yml; *.y*ml matches both"
	default:
		return "a glob starts at the installer's folder, as in openshift/*.yaml, and * never crosses a /"
	}
}
