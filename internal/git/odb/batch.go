package odb

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"hash/crc32"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
)

// Batch is the new objects of one commit. Add an object after those that it refers to.
type Batch struct {
	objects []identified
	seen    map[plumbing.Hash]bool
}

type identified struct {
	Object
	id plumbing.Hash
}

// Add returns the id of the object, and adds it to the batch unless that id is old, which the store already has.
func (b *Batch) Add(object Object, old plumbing.Hash) plumbing.Hash {
	id := object.ID()
	if b.seen == nil {
		b.seen = map[plumbing.Hash]bool{}
	}
	if id != old && !b.seen[id] {
		b.seen[id] = true
		b.objects = append(b.objects, identified{object, id})
	}
	return id
}

// WritePack writes the batch as a pack without deltas.
func (b *Batch) WritePack(w io.Writer) error {
	_, err := b.writePack(w, func(plumbing.Hash, uint64, uint32) {})
	return err
}

// writeIndexedPack writes the pack, and returns its index.
func (b *Batch) writeIndexedPack(w io.Writer) (*idxfile.MemoryIndex, error) {
	var index idxfile.Writer
	sum, err := b.writePack(w, index.Add)
	if err != nil {
		return nil, err
	}
	if err := index.OnFooter(sum); err != nil {
		return nil, err
	}
	return index.Index()
}

func (b *Batch) writePack(w io.Writer, wrote func(id plumbing.Hash, offset uint64, crc uint32)) (plumbing.Hash, error) {
	// A round bounds the compressed data that is held at once.
	const round = 2048
	hasher := sha1.New()
	out := io.MultiWriter(w, hasher)
	if _, err := out.Write(binary.BigEndian.AppendUint32([]byte(packSignature), uint32(len(b.objects)))); err != nil {
		return plumbing.ZeroHash, err
	}
	offset := uint64(packHeaderSize)
	for objects := range slices.Chunk(b.objects, round) {
		for i, data := range packEntries(objects) {
			if _, err := out.Write(data); err != nil {
				return plumbing.ZeroHash, err
			}
			wrote(objects[i].id, offset, crc32.ChecksumIEEE(data))
			offset += uint64(len(data))
		}
	}
	sum := hasher.Sum(nil)
	_, err := w.Write(sum)
	return plumbing.Hash(sum), err
}

// packEntries compresses the objects on all cores.
func packEntries(objects []identified) [][]byte {
	entries := make([][]byte, len(objects))
	workers := runtime.GOMAXPROCS(0)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			var out bytes.Buffer
			for i := worker; i < len(objects); i += workers {
				out.Reset()
				out.Write(appendEntryHeader(out.AvailableBuffer(), objects[i].Object))
				deflate(&out, objects[i].Data)
				entries[i] = bytes.Clone(out.Bytes())
			}
		})
	}
	group.Wait()
	return entries
}

func appendEntryHeader(out []byte, object Object) []byte {
	size := uint64(len(object.Data))
	first := byte(object.Type)<<4 | byte(size&15)
	if size < 16 {
		return append(out, first)
	}
	return binary.AppendUvarint(append(out, first|0x80), size>>4)
}
