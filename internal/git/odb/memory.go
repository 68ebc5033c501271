package odb

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"golang.org/x/sync/errgroup"
)

// Memory is a fetched pack. Its objects stay compressed until they are read.
type Memory struct {
	pack
	offsets map[plumbing.Hash]int64
}

// NewMemory indexes a whole pack, and keeps data.
func NewMemory(data []byte) (*Memory, error) {
	if len(data) < packHeaderSize+idSize || !bytes.HasPrefix(data, []byte(packSignature)) {
		return nil, errors.New("the server sent no pack")
	}
	body := data[:len(data)-idSize]
	if sha1.Sum(body) != [idSize]byte(data[len(body):]) {
		return nil, errors.New("the pack is cut short or corrupt")
	}
	m := &Memory{offsets: map[plumbing.Hash]int64{}}
	m.pack = pack{bytes.NewReader(body), m.offset, &baseCache{}}
	x := &indexer{Memory: m, byOffset: map[int64][]int64{}, byID: map[plumbing.Hash][]int64{}}
	err := x.scan(body)
	if err == nil {
		err = x.resolveAll()
	}
	if err != nil {
		return nil, fmt.Errorf("reading the pack: %w", err)
	}
	return m, nil
}

func (m *Memory) offset(id plumbing.Hash) (int64, bool) {
	offset, ok := m.offsets[id]
	return offset, ok
}

// Read implements Reader.
func (m *Memory) Read(id plumbing.Hash, limit int64) (Object, error) {
	offset, ok := m.offsets[id]
	if !ok {
		return Object{}, fmt.Errorf("object %s: %w", id, ErrMissing)
	}
	object, err := m.read(offset, limit, 0)
	if err != nil {
		return Object{}, fmt.Errorf("object %s: %w", id, err)
	}
	return object, nil
}

// An indexer computes the id of each object in a pack, which the pack does not store.
type indexer struct {
	*Memory
	whole    []located                 // the objects that are not deltas
	byOffset map[int64][]int64         // the deltas against the object at an offset
	byID     map[plumbing.Hash][]int64 // the deltas against an id
	mu       sync.Mutex                // guards offsets while deltas are resolved
}

type located struct {
	id     plumbing.Hash
	offset int64
}

// scan goes through the pack once, since only inflating an object shows where the next one starts.
func (x *indexer) scan(body []byte) error {
	source := bytes.NewReader(body[packHeaderSize:])
	in := newInflater(source)
	defer in.release()
	hasher, buffer := sha1.New(), make([]byte, 32<<10)
	for range binary.BigEndian.Uint32(body[len(packSignature):]) {
		offset := int64(len(body) - source.Len() - in.source.Buffered())
		e, err := readEntry(in.source, offset)
		if err != nil {
			return err
		}
		if err := in.start(); err != nil {
			return err
		}
		hasher.Reset()
		hasher.Write(looseHeader(e.kind, e.size))
		if n, err := io.CopyBuffer(hasher, io.LimitReader(in.zlib, e.size+1), buffer); err != nil || n != e.size {
			return errCorrupt
		}
		switch e.kind {
		case plumbing.OFSDeltaObject:
			x.byOffset[e.baseOffset] = append(x.byOffset[e.baseOffset], offset)
		case plumbing.REFDeltaObject:
			x.byID[e.baseID] = append(x.byID[e.baseID], offset)
		default:
			id := plumbing.Hash(hasher.Sum(buffer[:0]))
			x.offsets[id] = offset
			x.whole = append(x.whole, located{id, offset})
		}
	}
	return nil
}

func (x *indexer) resolveAll() error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, at := range x.whole {
		if len(x.byOffset[at.offset])+len(x.byID[at.id]) == 0 {
			continue
		}
		group.Go(func() error {
			e, data, err := x.raw(at.offset, MaxSize)
			if err != nil {
				return err
			}
			return x.resolve(Object{e.kind, data}, at)
		})
	}
	return group.Wait()
}

// resolve indexes the deltas against base, and those against them.
func (x *indexer) resolve(base Object, at located) error {
	for _, deltas := range [][]int64{x.byOffset[at.offset], x.byID[at.id]} {
		for _, offset := range deltas {
			_, delta, err := x.raw(offset, MaxSize)
			if err != nil {
				return err
			}
			if deltaResultSize(delta) > MaxSize {
				continue
			}
			object, err := patch(base, delta)
			if err != nil {
				return err
			}
			if next := (located{object.ID(), offset}); x.record(next) {
				if err := x.resolve(object, next); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// record reports whether the object is new, so that a delta that reproduces its own base does not loop.
func (x *indexer) record(at located) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	if _, seen := x.offsets[at.id]; seen {
		return false
	}
	x.offsets[at.id] = at.offset
	return true
}
