// Package odb reads and writes Git's object database: loose objects, packs on disk and a pack in memory.
//
// It replaces go-git's storage, which is not safe for concurrent use, does not sync its writes, and makes a publish
// of one change in 1,000 clusters use 15% to 35% more CPU time.
package odb

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/klauspost/compress/zlib"

	"slipway.dev/slipway/internal/repo/tree"
)

// MaxSize is the largest object that is read into memory.
const MaxSize = 1<<31 - 1

// ErrMissing means that the object is not in the store.
var ErrMissing = errors.New("the object is missing")

var errCorrupt = errors.New("its data is corrupt")

// Object is a blob, tree, commit or tag. Its data may be shared, and must not be changed.
type Object struct {
	Type plumbing.ObjectType
	Data []byte
}

// Reader is a store of objects, safe for concurrent use.
type Reader interface {
	// Read returns an object. Its error wraps ErrMissing, or tree.ErrTooLarge for an object of more than limit bytes.
	Read(id plumbing.Hash, limit int64) (Object, error)
}

// ID returns the object's id.
func (o Object) ID() (id plumbing.Hash) {
	h := sha1.New()
	h.Write(looseHeader(o.Type, int64(len(o.Data))))
	h.Write(o.Data)
	h.Sum(id[:0])
	return id
}

func looseHeader(kind plumbing.ObjectType, size int64) []byte {
	header := append(make([]byte, 0, 32), kind.String()...)
	return append(strconv.AppendInt(append(header, ' '), size, 10), 0)
}

func checkSize(size, limit int64) error {
	if size > min(limit, MaxSize) {
		return tree.ErrTooLarge
	}
	return nil
}

// An inflater is pooled because setting one up costs more than inflating a small object.
type inflater struct {
	source *bufio.Reader
	zlib   io.ReadCloser
}

var (
	inflaters = sync.Pool{New: func() any { return &inflater{source: bufio.NewReaderSize(nil, 4096)} }}
	deflaters = sync.Pool{New: func() any {
		w, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // Fails only for an unknown level.
		return w
	}}
)

func newInflater(source io.Reader) *inflater {
	in := inflaters.Get().(*inflater)
	in.source.Reset(source)
	return in
}

func (in *inflater) release() {
	in.source.Reset(nil)
	inflaters.Put(in)
}

// start begins a zlib stream at the source's position.
func (in *inflater) start() (err error) {
	if in.zlib != nil {
		return in.zlib.(zlib.Resetter).Reset(in.source, nil)
	}
	in.zlib, err = zlib.NewReader(in.source)
	return err
}

// rest reads the remaining size bytes of the stream, and its end, where zlib verifies the checksum.
func (in *inflater) rest(size int64) ([]byte, error) {
	data := make([]byte, size+1)
	if _, err := io.ReadFull(in.zlib, data[:size]); err != nil {
		return nil, fmt.Errorf("%w: %w", errCorrupt, err)
	}
	if n, err := in.zlib.Read(data[size:]); n != 0 || !errors.Is(err, io.EOF) {
		return nil, errCorrupt
	}
	return data[:size:size], nil
}

// deflate appends the parts to out as one zlib stream. Writing to a buffer cannot fail.
func deflate(out *bytes.Buffer, parts ...[]byte) {
	w := deflaters.Get().(*zlib.Writer)
	w.Reset(out)
	for _, part := range parts {
		_, _ = w.Write(part)
	}
	_ = w.Close()
	w.Reset(nil)
	deflaters.Put(w)
}
