package gitstore

import (
	"fmt"
	"io"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"slipway.dev/slipway/internal/git/odb"
	"slipway.dev/slipway/internal/repo/tree"
)

// Commit is a commit whose files can be read.
type Commit struct {
	Hash              plumbing.Hash
	Branch            string // the branch that the ref named, HEAD's too; "" for a tag, an id or a detached HEAD
	Author, Committer object.Signature
	Message           string
	Parents           []plumbing.Hash

	files *commitTree
	pack  []byte
}

// Tree returns the commit's files, from the top of the repository. Folders are read when first needed, and kept.
func (c *Commit) Tree() tree.Tree { return c.files }

// Submodule returns the commit that the submodule at a path is at.
func (c *Commit) Submodule(path string) (plumbing.Hash, error) {
	e, err := c.files.entry(path)
	return e.id, err
}

// Pack returns what a server sent for the commit, so that another process need not fetch it again. It is nil for a folder.
func (c *Commit) Pack() []byte { return c.pack }

// FromPack reads a commit from the result of Pack.
func FromPack(pack []byte, id string) (*Commit, error) {
	objects, err := odb.NewMemory(pack)
	if err != nil {
		return nil, err
	}
	return readCommit(objects, plumbing.NewHash(id))
}

// readCommit reads the commit with the given id, following annotated tags.
func readCommit(objects odb.Reader, id plumbing.Hash) (*Commit, error) {
	raw, err := objects.Read(id, odb.MaxSize)
	if err != nil {
		return nil, err
	}
	encoded := toEncoded(raw)
	switch raw.Type {
	case plumbing.TagObject:
		var tag object.Tag
		if err := tag.Decode(encoded); err != nil {
			return nil, fmt.Errorf("tag %s: %w", id, err)
		}
		return readCommit(objects, tag.Target)
	case plumbing.CommitObject:
		var c object.Commit
		if err := c.Decode(encoded); err != nil {
			return nil, fmt.Errorf("commit %s: %w", id, err)
		}
		return &Commit{
			Hash: id, Author: c.Author, Committer: c.Committer, Message: c.Message, Parents: c.ParentHashes,
			files: &commitTree{objects: objects, root: c.TreeHash},
		}, nil
	default:
		return nil, fmt.Errorf("%w: %s is a %s", ErrNoRef, id, raw.Type)
	}
}

func toEncoded(raw odb.Object) plumbing.EncodedObject {
	encoded := &plumbing.MemoryObject{}
	encoded.SetType(raw.Type)
	_, _ = encoded.Write(raw.Data) // Appends to a slice.
	return encoded
}

// buildCommit adds the new commit to batch, with the objects that its parent lacks.
func buildCommit(
	batch *odb.Batch, parent *Commit, changes tree.Changes, message string, who object.Signature, merged ...plumbing.Hash,
) (plumbing.Hash, error) {
	who.Name, who.Email = cleanIdentity(who.Name), cleanIdentity(who.Email)
	message = strings.TrimRight(strings.ReplaceAll(message, "\x00", ""), "\n") + "\n"
	commit := object.Commit{Author: who, Committer: who, Message: message}
	e := editor{batch: batch}
	var root plumbing.Hash
	if parent != nil {
		commit.ParentHashes = append([]plumbing.Hash{parent.Hash}, merged...)
		e.old, root = parent.files, parent.files.root
	}
	var err error
	if commit.TreeHash, err = e.applyAll(root, changes); err != nil {
		return plumbing.ZeroHash, err
	}
	encoded := &plumbing.MemoryObject{}
	if err := commit.Encode(encoded); err != nil {
		return plumbing.ZeroHash, err
	}
	reader, err := encoded.Reader()
	if err != nil {
		return plumbing.ZeroHash, err
	}
	data, err := io.ReadAll(reader)
	return batch.Add(odb.Object{Type: plumbing.CommitObject, Data: data}, plumbing.ZeroHash), err
}

// cleanIdentity drops what would break a commit's header, as Git does.
func cleanIdentity(s string) string {
	return strings.TrimSpace(strings.NewReplacer("<", "", ">", "", "\n", "", "\x00", "").Replace(s))
}
