package odb

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"sort"

	"github.com/go-git/go-git/v5/plumbing"
)

const (
	indexSignature  = "\xfftOc\x00\x00\x00\x02"
	indexHeaderSize = len(indexSignature) + 256*4
)

// An index is the content of a pack's .idx file, searched without decoding it.
type index struct {
	count                      int
	ids, offsets, largeOffsets []byte
}

func parseIndex(data []byte) (*index, error) {
	if len(data) < indexHeaderSize || !bytes.HasPrefix(data, []byte(indexSignature)) {
		return nil, errors.New("it is not a version 2 pack index: run `git repack -ad`")
	}
	count := int(binary.BigEndian.Uint32(data[indexHeaderSize-4:]))
	data = data[indexHeaderSize:]
	if count < 0 || count > len(data)/(idSize+8) {
		return nil, errCorrupt
	}
	// The tables are ids, checksums, offsets, and the offsets that need 64 bits.
	offsets := data[count*(idSize+4):]
	return &index{count, data[:count*idSize], offsets[:count*4], offsets[count*4:]}, nil
}

func (x *index) id(i int) plumbing.Hash { return plumbing.Hash(x.ids[i*idSize:]) }

// search returns the position of the first id that is not less than id.
func (x *index) search(id plumbing.Hash) int {
	return sort.Search(x.count, func(i int) bool { return bytes.Compare(x.ids[i*idSize:][:idSize], id[:]) >= 0 })
}

func (x *index) find(id plumbing.Hash) (int64, bool) {
	i := x.search(id)
	if i == x.count || x.id(i) != id {
		return 0, false
	}
	offset := binary.BigEndian.Uint32(x.offsets[i*4:])
	if offset <= math.MaxInt32 {
		return int64(offset), true
	}
	at := int64(offset&math.MaxInt32) * 8
	if at+8 > int64(len(x.largeOffsets)) {
		return 0, false
	}
	return int64(binary.BigEndian.Uint64(x.largeOffsets[at:]) & math.MaxInt64), true
}
