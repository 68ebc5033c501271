package step

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"sync"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/fleet"
)

// Cache is a private copy of the files that the stages write to rendered/, with their objects.
// It saves the next step from parsing the folders that nobody has edited. It is safe for concurrent use.
type Cache struct {
	file *os.File

	lock sync.Mutex // guards end and spans
	end  int64
	// spans are those of the State.
	spans map[string]Span
}

// Span is where the Cache has a folder.
type Span struct {
	Offset int64  `json:"offset"`
	Size   int    `json:"size"`
	CRC    uint32 `json:"crc"`
}

const cacheFile = "state/objects"

// WithCache calls use with the cache, whose changes count once the state is saved.
func (w Workspace) WithCache(s *State, use func(*Cache) error) error {
	file, err := os.OpenFile(w.Path(cacheFile), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if s.Cached == nil {
		s.Cached = map[string]Span{}
	}
	c := &Cache{file: file, spans: s.Cached}
	for _, span := range c.spans {
		c.end = max(c.end, span.Offset+int64(span.Size))
	}
	return errors.Join(use(c), file.Close())
}

// keep copies a folder's files and objects. names has the name of each object's file.
func (c *Cache) keep(f *fleet.Folder, names []string) error {
	data := appendLength(nil, len(f.Objects))
	for i, o := range f.Objects {
		data = appendValue(appendText(appendText(data, names[i]), f.Files[names[i]]), map[string]any(o))
	}
	span := Span{Size: len(data), CRC: crc32.ChecksumIEEE(data)}
	c.lock.Lock()
	span.Offset, c.end = c.end, c.end+int64(span.Size)
	c.spans[f.Path] = span
	c.lock.Unlock()
	_, err := c.file.WriteAt(data, span.Offset)
	return err
}

// find returns what was last kept of a folder.
func (c *Cache) find(folder string) (objects object.Set, files map[string][]byte, err error) {
	c.lock.Lock()
	span, found := c.spans[folder]
	c.lock.Unlock()
	if !found {
		return nil, nil, nil
	}
	d := decoder{make([]byte, span.Size)}
	if _, err := c.file.ReadAt(d.rest, span.Offset); err != nil {
		return nil, nil, fmt.Errorf("reading %s: %w", c.file.Name(), err)
	}
	if crc32.ChecksumIEEE(d.rest) != span.CRC {
		return nil, nil, fmt.Errorf("%s is damaged, so start another run", c.file.Name())
	}
	files = map[string][]byte{}
	for range d.integer() {
		name := string(d.text())
		files[name] = d.text()
		o, _ := d.value().(map[string]any)
		objects = append(objects, o)
	}
	return objects, files, nil
}
