package odb

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"
)

const (
	packSignature  = "PACK\x00\x00\x00\x02"
	packHeaderSize = 12
	idSize         = len(plumbing.ZeroHash)
	maxDeltaChain  = 10000 // Git writes at most 4095.
	baseCacheSize  = 32 << 20
)

// A pack reads objects by their offset, and resolves deltas.
type pack struct {
	data  io.ReaderAt
	find  func(plumbing.Hash) (offset int64, ok bool)
	bases *baseCache
}

// An entry is the header of an object in a pack.
type entry struct {
	kind       plumbing.ObjectType
	size       int64
	baseOffset int64         // of an offset delta
	baseID     plumbing.Hash // of a reference delta
}

func readEntry(r *bufio.Reader, offset int64) (entry, error) {
	first, err := r.ReadByte()
	if err != nil {
		return entry{}, err
	}
	e := entry{kind: plumbing.ObjectType(first >> 4 & 7), size: int64(first & 15)}
	if first&0x80 != 0 {
		high, err := binary.ReadUvarint(r)
		if err != nil || high > math.MaxInt64>>4 {
			return e, errCorrupt
		}
		e.size |= int64(high) << 4
	}
	switch {
	case !e.kind.Valid() || e.kind == 5: // 5 is reserved.
		return e, errCorrupt
	case e.kind == plumbing.OFSDeltaObject:
		back, err := gitbinary.ReadVariableWidthInt(r)
		if err != nil || back <= 0 || back > offset {
			return e, errCorrupt
		}
		e.baseOffset = offset - back
	case e.kind == plumbing.REFDeltaObject:
		_, err = io.ReadFull(r, e.baseID[:])
	}
	return e, err
}

// raw returns the entry at offset with its inflated data, which may be a delta.
func (p *pack) raw(offset, limit int64) (entry, []byte, error) {
	in := newInflater(io.NewSectionReader(p.data, offset, math.MaxInt64-offset))
	defer in.release()
	e, err := readEntry(in.source, offset)
	if err != nil {
		return e, nil, err
	}
	if e.kind.IsDelta() {
		limit = MaxSize
	}
	if err := checkSize(e.size, limit); err != nil {
		return e, nil, err
	}
	if err := in.start(); err != nil {
		return e, nil, err
	}
	data, err := in.rest(e.size)
	return e, data, err
}

func (p *pack) read(offset, limit int64, depth int) (Object, error) {
	if object, ok := p.bases.get(p, offset); ok {
		return object, checkSize(int64(len(object.Data)), limit)
	}
	e, data, err := p.raw(offset, limit)
	if err != nil || !e.kind.IsDelta() {
		return Object{e.kind, data}, err
	}
	if err := checkSize(deltaResultSize(data), limit); err != nil {
		return Object{}, err
	}
	found := true
	if e.kind == plumbing.REFDeltaObject {
		e.baseOffset, found = p.find(e.baseID)
	}
	if !found || depth > maxDeltaChain {
		return Object{}, errCorrupt
	}
	base, err := p.read(e.baseOffset, MaxSize, depth+1)
	if err != nil {
		return Object{}, err
	}
	p.bases.put(p, e.baseOffset, base)
	return patch(base, data)
}

func patch(base Object, delta []byte) (Object, error) {
	data, err := packfile.PatchDelta(base.Data, delta)
	return Object{base.Type, data}, err
}

// deltaResultSize reads the second of the two sizes that a delta starts with.
func deltaResultSize(delta []byte) int64 {
	_, n := binary.Uvarint(delta)
	size, _ := binary.Uvarint(delta[max(n, 0):])
	return int64(min(size, math.MaxInt64))
}

// A baseCache caches the base objects of deltas. It is emptied when it is full.
type baseCache struct {
	mu      sync.RWMutex
	objects map[baseKey]Object
	size    int
}

type baseKey struct {
	pack   *pack
	offset int64
}

func (c *baseCache) get(p *pack, offset int64) (Object, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	object, ok := c.objects[baseKey{p, offset}]
	return object, ok
}

func (c *baseCache) put(p *pack, offset int64, object Object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := baseKey{p, offset}
	if _, ok := c.objects[key]; ok || len(object.Data) > baseCacheSize {
		return
	}
	if c.objects == nil || c.size+len(object.Data) > baseCacheSize {
		c.objects, c.size = map[baseKey]Object{}, 0
	}
	c.objects[key] = object
	c.size += len(object.Data)
}
