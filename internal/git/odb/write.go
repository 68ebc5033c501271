package odb

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"golang.org/x/sync/errgroup"
)

const (
	packThreshold = 100 // Git's own default for a push: transfer.unpackLimit.
	parallelSyncs = 16  // A file system commits syncs that overlap together.
)

// Write stores the batch durably. A file gets its final name only when it is complete, and `git gc` removes the
// temporary ones that a killed process leaves.
func (d *Disk) Write(b *Batch) error {
	if len(b.objects) >= packThreshold {
		return writePacked(filepath.Join(d.folders[0], "pack"), b)
	}
	return writeLoose(d.folders[0], b.objects)
}

func writePacked(folder string, b *Batch) error {
	var index *idxfile.MemoryIndex
	packTemp, err := writeTemp(folder, "tmp_pack_", func(w io.Writer) (err error) {
		index, err = b.writeIndexedPack(w)
		return err
	})
	if err != nil {
		return err
	}
	defer discard(packTemp)
	indexTemp, err := writeTemp(folder, "tmp_idx_", func(w io.Writer) error {
		_, err := idxfile.NewEncoder(w).Encode(index)
		return err
	})
	if err != nil {
		return err
	}
	defer discard(indexTemp)
	// Readers find a pack by its index, so that comes last.
	stem := filepath.Join(folder, "pack-"+plumbing.Hash(index.PackfileChecksum).String())
	if err := os.Rename(packTemp, stem+".pack"); err != nil {
		return err
	}
	if err := os.Rename(indexTemp, stem+".idx"); err != nil {
		return err
	}
	SyncFolder(folder)
	return nil
}

func writeLoose(folder string, objects []identified) error {
	temps := make([]string, len(objects))
	defer func() { discard(temps...) }()
	var group errgroup.Group
	group.SetLimit(parallelSyncs)
	for i, object := range objects {
		var data bytes.Buffer
		deflate(&data, looseHeader(object.Type, int64(len(object.Data))), object.Data)
		group.Go(func() (err error) {
			temps[i], err = writeTemp(filepath.Dir(loosePath(folder, object.id)), "tmp_obj_", func(w io.Writer) error {
				_, err := data.WriteTo(w)
				return err
			})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	// In order, so that no object ever refers to one that is not there.
	folders := map[string]bool{folder: true}
	for i, object := range objects {
		if err := os.Rename(temps[i], loosePath(folder, object.id)); err != nil {
			return err
		}
		folders[filepath.Dir(temps[i])] = true
	}
	for folder := range folders {
		group.Go(func() error { SyncFolder(folder); return nil })
	}
	return group.Wait()
}

// writeTemp makes a read-only file in folder, and returns its path once it is on the disk.
func writeTemp(folder, prefix string, fill func(io.Writer) error) (string, error) {
	if err := MakeFolder(folder); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(folder, prefix)
	if err != nil {
		return "", err
	}
	buffered := bufio.NewWriterSize(file, 32<<10)
	if err = fill(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil {
		_ = file.Chmod(0o444) // Not every file system has modes.
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		discard(file.Name())
		return "", err
	}
	return file.Name(), nil
}

func discard(temps ...string) {
	for _, temp := range temps {
		_ = os.Remove(temp) // Fails if it was renamed.
	}
}

// MakeFolder makes a folder and its parents, each with the mode of the one above, as a shared repository needs.
func MakeFolder(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil
	}
	if err := MakeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	parent, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return err
	}
	if err := os.Mkdir(path, parent.Mode().Perm()); err != nil {
		if errors.Is(err, fs.ErrExist) {
			return nil
		}
		return err
	}
	_ = os.Chmod(path, parent.Mode()) // Undoes the umask, where the file system has modes.
	return nil
}

// SyncFolder makes the renames in a folder durable, on the file systems that can.
func SyncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
