package gitstore

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"slipway.dev/slipway/internal/git/odb"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
)

// WorkTree returns the files of the opened folder as Git would commit them: with those that a sparse checkout leaves
// out, and without the CRLF line ends that a checkout has added.
func (r *Repo) WorkTree() (tree.Tree, error) {
	l, ok := r.store.(*local)
	if !ok || l.top == "" {
		return tree.Folder(r.name), nil
	}
	w := &workTree{Folder: tree.Folder(l.top), repo: l, omitted: tree.Empty{}, index: sync.OnceValues(l.readIndex)}
	if _, err := os.Stat(filepath.Join(l.private, "info", "sparse-checkout")); err == nil {
		entries, err := w.index()
		if err != nil {
			return nil, fmt.Errorf("%s is a sparse checkout, and %w: commit the change, and pass --ref HEAD", r, err)
		}
		w.omitted = omittedFiles(l, entries)
	}
	return tree.Sub(w, l.prefix), nil
}

func (l *local) readIndex() (map[string]*index.Entry, error) {
	data, err := os.ReadFile(filepath.Join(l.private, "index"))
	if absent(err) {
		return map[string]*index.Entry{}, nil
	}
	var decoded index.Index
	if err == nil {
		err = index.NewDecoder(bytes.NewReader(data)).Decode(&decoded)
	}
	// Both errors come after the entries: one for a sparse or split index, the other for index.skipHash.
	unknown := errors.Is(err, index.ErrUnknownExtension)
	if err != nil && !unknown && !errors.Is(err, index.ErrInvalidChecksum) {
		return nil, fmt.Errorf("its index cannot be read: %w", err)
	}
	if shared, _ := filepath.Glob(filepath.Join(l.private, "sharedindex.*")); unknown && len(shared) > 0 {
		return nil, errors.New("its index is split")
	}
	entries := make(map[string]*index.Entry, len(decoded.Entries))
	for _, e := range decoded.Entries {
		entries[path.Clean(e.Name)] = e // A sparse index has folders, with a final slash.
	}
	return entries, nil
}

// omittedFiles returns the entries of the index that Git does not expect on disk.
func omittedFiles(objects odb.Reader, entries map[string]*index.Entry) tree.Tree {
	folders := map[string]folder{".": nil}
	for name, e := range entries {
		for next := (entry{mode: e.Mode, id: e.Hash}); e.SkipWorktree && validName(path.Base(name)); name = path.Dir(name) {
			siblings, listed := folders[path.Dir(name)]
			next.name = path.Base(name)
			if folders[path.Dir(name)] = append(siblings, next); listed {
				break
			}
			next = entry{mode: filemode.Dir}
		}
	}
	t := &commitTree{objects: objects}
	for dir, f := range folders {
		slices.SortFunc(f, func(a, b entry) int { return cmp.Compare(a.name, b.name) })
		t.folders.Store(dir, f)
	}
	return t
}

type workTree struct {
	tree.Folder
	repo    *local
	omitted tree.Tree
	index   func() (map[string]*index.Entry, error)
}

func (w *workTree) Kind(name string) (tree.Kind, error) {
	if kind, err := w.Folder.Kind(name); kind != tree.Missing || err != nil {
		return kind, err
	}
	return w.omitted.Kind(name)
}

func (w *workTree) List(dir string) ([]tree.Entry, error) {
	entries, err := w.Folder.List(dir)
	more, otherErr := w.omitted.List(dir)
	if len(more) > 0 {
		entries = append(entries, more...)
		slices.SortStableFunc(entries, func(a, b tree.Entry) int { return cmp.Compare(a.Name, b.Name) })
		entries = slices.CompactFunc(entries, func(a, b tree.Entry) bool { return a.Name == b.Name })
	}
	return entries, cmp.Or(err, otherErr)
}

func (w *workTree) Read(name string, limit int64) ([]byte, error) {
	data, err := w.Folder.Read(name, limit)
	if absent(err) {
		return w.omitted.Read(name, limit)
	}
	if bytes.Contains(data, []byte("\r\n")) && !bytes.Contains(data, []byte{0}) && w.converts(name) {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	return data, err
}

func (w *workTree) Hash(name string) (plumbing.Hash, error) {
	if kind, err := w.Folder.Kind(name); err != nil {
		return plumbing.ZeroHash, err
	} else if kind == tree.Missing {
		return w.omitted.Hash(name)
	} else if kind == tree.File {
		if data, err := w.Read(name, limit.SourceFile); err == nil {
			return tree.HashOf(data), nil
		}
	}
	return w.Folder.Hash(name)
}

// converts reports whether Git commits a text file's CRLF as LF. The cause may be an attribute, or a setting of the
// user's or the system's, so it goes by the effect: the index has the size that the file had on disk.
func (w *workTree) converts(name string) bool {
	if vendored.RootOf(strings.TrimPrefix(name, w.repo.prefix+"/")) != "" {
		return false // its own attributes say so
	}
	entries, _ := w.index() // Without it, the setting decides.
	automatic := w.repo.config.isTrue("core.autocrlf")
	e := entries[name]
	if e == nil {
		return automatic
	}
	blob, err := w.repo.Read(e.Hash, limit.SourceFile)
	return err == nil && !bytes.Contains(blob.Data, []byte("\r\n")) && (automatic || int(e.Size) != len(blob.Data))
}
