package odb

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
)

// Disk is a repository's objects folder, with its alternates.
type Disk struct {
	folders []string // The repository's own folder comes first.
	bases   baseCache

	mu    sync.RWMutex
	packs []*diskPack
}

type diskPack struct {
	pack
	file  *os.File
	index *index
}

// OpenDisk opens an objects folder.
func OpenDisk(folder string) (*Disk, error) {
	d := &Disk{}
	if err := d.addFolder(folder); err != nil {
		return nil, err
	}
	if err := d.scanPacks(); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Disk) addFolder(folder string) error {
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil || slices.Contains(d.folders, folder) {
		return err
	}
	d.folders = append(d.folders, folder)
	alternates, err := os.ReadFile(filepath.Join(folder, "info", "alternates"))
	if err != nil {
		return ignoreAbsent(err)
	}
	for line := range strings.Lines(string(alternates)) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if !filepath.IsAbs(line) {
			line = filepath.Join(folder, line)
		}
		if err := ignoreAbsent(d.addFolder(line)); err != nil {
			return err
		}
	}
	return nil
}

func ignoreAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// scanPacks opens any new packs. A pack that git has deleted stays readable through its open file.
func (d *Disk) scanPacks() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	open := map[string]bool{}
	for _, p := range d.packs {
		open[p.file.Name()] = true
	}
	for _, folder := range d.folders {
		files, err := os.ReadDir(filepath.Join(folder, "pack"))
		if ignoreAbsent(err) != nil {
			return err
		}
		for _, file := range files {
			stem, ok := strings.CutSuffix(filepath.Join(folder, "pack", file.Name()), ".idx")
			if !ok || open[stem+".pack"] || strings.HasPrefix(file.Name(), ".") {
				continue
			}
			if err := ignoreAbsent(d.openPack(stem)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *Disk) openPack(stem string) error {
	data, err := os.ReadFile(stem + ".idx")
	if err != nil {
		return err
	}
	index, err := parseIndex(data)
	if err != nil {
		return fmt.Errorf("%s.idx: %w", stem, err)
	}
	file, err := os.Open(stem + ".pack")
	if err != nil {
		return err
	}
	d.packs = append(d.packs, &diskPack{pack{file, index.find, &d.bases}, file, index})
	return nil
}

func (d *Disk) openPacks() []*diskPack {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.packs
}

// Close releases the open packs.
func (d *Disk) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	var err error
	for _, p := range d.packs {
		err = errors.Join(err, p.file.Close())
	}
	d.packs = nil
	return err
}

// Read implements Reader.
func (d *Disk) Read(id plumbing.Hash, limit int64) (Object, error) {
	object, err := d.read(id, limit)
	if errors.Is(err, ErrMissing) {
		// A push or `git gc` may have put it in a pack since the last scan.
		if err = d.scanPacks(); err == nil {
			object, err = d.read(id, limit)
		}
	}
	if err != nil {
		return Object{}, fmt.Errorf("object %s: %w", id, err)
	}
	return object, nil
}

func (d *Disk) read(id plumbing.Hash, limit int64) (Object, error) {
	for _, p := range d.openPacks() {
		if offset, ok := p.find(id); ok {
			return p.read(offset, limit, 0)
		}
	}
	for _, folder := range d.folders {
		if object, err := readLoose(loosePath(folder, id), limit); !errors.Is(err, fs.ErrNotExist) {
			return object, err
		}
	}
	return Object{}, ErrMissing
}

func loosePath(folder string, id plumbing.Hash) string {
	hex := id.String()
	return filepath.Join(folder, hex[:2], hex[2:])
}

func readLoose(path string, limit int64) (Object, error) {
	file, err := os.Open(path)
	if err != nil {
		return Object{}, err
	}
	defer func() { _ = file.Close() }()
	in := newInflater(file)
	defer in.release()
	if err := in.start(); err != nil {
		return Object{}, fmt.Errorf("%w: %w", errCorrupt, err)
	}
	kind, size, err := readLooseHeader(in.zlib)
	if err != nil {
		return Object{}, err
	}
	if err := checkSize(size, limit); err != nil {
		return Object{}, err
	}
	data, err := in.rest(size)
	return Object{kind, data}, err
}

func readLooseHeader(r io.Reader) (plumbing.ObjectType, int64, error) {
	var header [32]byte
	for n := range header {
		if _, err := io.ReadFull(r, header[n:n+1]); err != nil {
			break
		}
		if header[n] != 0 {
			continue
		}
		name, digits, _ := strings.Cut(string(header[:n]), " ")
		kind, kindErr := plumbing.ParseObjectType(name)
		size, sizeErr := strconv.ParseInt(digits, 10, 64)
		if kindErr != nil || sizeErr != nil || size < 0 {
			break
		}
		return kind, size, nil
	}
	return plumbing.InvalidObject, 0, errCorrupt
}

// Expand returns the ids that start with prefix, which is at least two lower-case hex digits.
func (d *Disk) Expand(prefix string) ([]plumbing.Hash, error) {
	if err := d.scanPacks(); err != nil {
		return nil, err
	}
	var ids []plumbing.Hash
	lowest := plumbing.NewHash(prefix + strings.Repeat("0", 2*idSize-len(prefix)))
	for _, p := range d.openPacks() {
		for i := p.index.search(lowest); i < p.index.count && strings.HasPrefix(p.index.id(i).String(), prefix); i++ {
			ids = append(ids, p.index.id(i))
		}
	}
	for _, folder := range d.folders {
		files, err := os.ReadDir(filepath.Join(folder, prefix[:2]))
		if ignoreAbsent(err) != nil {
			return nil, err
		}
		for _, file := range files {
			if hex := prefix[:2] + file.Name(); strings.HasPrefix(hex, prefix) && plumbing.IsHash(hex) {
				ids = append(ids, plumbing.NewHash(hex))
			}
		}
	}
	plumbing.HashesSort(ids)
	return slices.Compact(ids), nil
}
