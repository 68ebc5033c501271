package step

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

// noPoll saves the four system calls with which package os makes a file non-blocking and blocking again.
const noPoll = syscall.O_NONBLOCK

// holds reports whether dir can be read, and has exactly these files.
func holds(dir string, files map[string][]byte) bool {
	entries, err := os.ReadDir(dir)
	if err != nil || len(entries) != len(files) {
		return false
	}
	for _, e := range entries {
		if want, known := files[e.Name()]; !known || !e.Type().IsRegular() || !hasContent(filepath.Join(dir, e.Name()), want) {
			return false
		}
	}
	return true
}

func hasContent(name string, want []byte) bool {
	file, err := os.OpenFile(name, os.O_RDONLY|noPoll, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	got := make([]byte, len(want)+1)
	n, err := io.ReadFull(file, got)
	return errors.Is(err, io.ErrUnexpectedEOF) && bytes.Equal(got[:n], want)
}

// update turns the files of dir from before into after. Writing over a file costs a fraction of removing and creating it.
func update(dir string, before, after map[string][]byte) error {
	for name := range before {
		if _, stays := after[name]; stays {
			continue
		}
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	for name, data := range after {
		if old, exists := before[name]; exists && bytes.Equal(old, data) {
			continue
		}
		// Not O_TRUNC: ext4 then writes the file to the disk as it is closed.
		file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|noPoll, 0o666)
		if err != nil {
			return err
		}
		if _, err = file.Write(data); err == nil && len(data) < len(before[name]) {
			err = file.Truncate(int64(len(data)))
		}
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}
