package gitstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"

	"slipway.dev/slipway/internal/git/odb"
	"slipway.dev/slipway/internal/git/remote"
)

// A network is a repository on a server.
type network struct{ client remote.Client }

func (n *network) close() error { return nil }

// same compares hosts and paths. It compares ports only if both URLs have one for the same protocol.
func (n *network) same(other store) bool {
	o, ok := other.(*network)
	if !ok {
		return false
	}
	a, b := n.client.Endpoint, o.client.Endpoint
	if a.Scheme == b.Scheme && a.Port != "" && b.Port != "" && a.Port != b.Port {
		return false
	}
	name := func(path string) string {
		return strings.Trim(strings.TrimSuffix(strings.Trim(path, "/"), ".git"), "/")
	}
	return strings.EqualFold(a.Host, b.Host) && name(a.Path) == name(b.Path)
}

// A target is what a ref resolves to on the server.
type target struct {
	want   plumbing.Hash // a commit, or an annotated tag
	commit plumbing.Hash
	branch string
}

func lookUp(refs *packp.AdvRefs, name string) (target, error) {
	if plumbing.IsHash(name) {
		return target{want: plumbing.NewHash(name), commit: plumbing.NewHash(name)}, nil
	}
	if name == "HEAD" && refs.Head != nil {
		return target{want: *refs.Head, commit: *refs.Head, branch: headBranch(refs)}, nil
	}
	for _, ref := range refsFor(name) {
		id, ok := refs.References[ref]
		if !ok {
			continue
		}
		t := target{want: id, commit: id, branch: branchOf(ref)}
		if peeled, ok := refs.Peeled[ref]; ok {
			t.commit = peeled
		}
		return t, nil
	}
	return target{}, ErrNoRef
}

// headBranch returns the branch that the server's HEAD points at, or "" if the server does not say.
func headBranch(refs *packp.AdvRefs) string {
	for _, symref := range refs.Capabilities.Get(capability.SymRef) {
		if ref, ok := strings.CutPrefix(symref, "HEAD:"); ok {
			return branchOf(ref)
		}
	}
	return ""
}

func (n *network) tip(ctx context.Context, ref string) (plumbing.Hash, error) {
	refs, err := n.client.List(ctx)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	t, err := lookUp(refs, ref)
	return t.commit, err
}

func (n *network) fetch(ctx context.Context, ref string) (*Commit, error) {
	commits, err := n.download(ctx, 1, ref)
	if err != nil {
		return nil, err
	}
	return commits[0], nil
}

// download fetches the refs into one fresh store. A depth of 0 is all of history.
func (n *network) download(ctx context.Context, depth int, names ...string) ([]*Commit, error) {
	targets := make([]target, len(names))
	choose := func(refs *packp.AdvRefs) (wants []plumbing.Hash, err error) {
		for i, name := range names {
			if targets[i], err = lookUp(refs, name); err != nil {
				return nil, err
			}
			wants = append(wants, targets[i].want)
		}
		return wants, nil
	}
	pack, _, err := n.client.Fetch(ctx, remote.Extent{Depth: depth}, choose)
	if errors.Is(err, remote.ErrNotOffered) && slices.ContainsFunc(names, plumbing.IsHash) {
		return nil, ErrNoRef
	}
	if err != nil {
		return nil, err
	}
	objects, err := odb.NewMemory(pack)
	if err != nil {
		return nil, err
	}
	commits := make([]*Commit, len(names))
	for i, t := range targets {
		commits[i], err = readCommit(objects, t.commit)
		if errors.Is(err, odb.ErrMissing) && plumbing.IsHash(names[i]) {
			return nil, ErrNoRef
		}
		if err != nil {
			return nil, err
		}
		commits[i].Branch, commits[i].pack = t.branch, pack
	}
	return commits, nil
}

func (n *network) branches(ctx context.Context) ([]BranchTip, error) {
	refs, err := n.client.List(ctx)
	if err != nil {
		return nil, err
	}
	var tips []BranchTip
	for ref, id := range refs.References {
		if branch := branchOf(ref); branch != "" {
			tips = append(tips, BranchTip{Branch: branch, ID: id})
		}
	}
	return tips, nil
}

// A historyRequest asks for the commits of some refs, or of all branches too, but never of the branch skip.
type historyRequest struct {
	refs  []string
	skip  string
	depth int
	all   bool
}

func (r historyRequest) wants(refs *packp.AdvRefs) (wants []plumbing.Hash, _ error) {
	for ref, id := range refs.References {
		if branch := branchOf(ref); r.all && branch != "" && branch != r.skip {
			wants = append(wants, id)
		}
	}
	for _, name := range r.refs {
		if t, err := lookUp(refs, name); err == nil && !plumbing.IsHash(name) && (t.branch == "" || t.branch != r.skip) {
			wants = append(wants, t.want)
		}
	}
	if len(wants) == 0 {
		return nil, ErrNoRef
	}
	return wants, nil
}

// history fetches commits, without their files if the server can leave them out. It returns no store if there are none.
func (n *network) history(ctx context.Context, r historyRequest) (historyStore, error) {
	pack, filtered, err := n.client.Fetch(ctx, remote.Extent{Depth: r.depth, CommitsOnly: true}, r.wants)
	if err != nil && filtered { // A server that has filters may forbid this one.
		pack, filtered, err = n.client.Fetch(ctx, remote.Extent{Depth: r.depth}, r.wants)
	}
	if errors.Is(err, ErrNoRef) {
		return historyStore{}, nil
	} else if err != nil {
		return historyStore{}, err
	}
	objects, err := odb.NewMemory(pack)
	if err != nil {
		return historyStore{}, err
	}
	if filtered {
		pack = nil
	}
	return historyStore{objects, pack}, nil
}

func (n *network) mergeBase(ctx context.Context, a, b string) (*Commit, error) {
	for _, depth := range []int{32, 512, 0} {
		commits, err := n.download(ctx, depth, a, b)
		if err != nil {
			return nil, err
		}
		base, complete, err := newHistory(commits[0].files.objects).mergeBase(commits[0].Hash, commits[1].Hash)
		if err != nil || base != nil && (complete || depth == 0) {
			return base, err
		}
		if complete {
			break
		}
	}
	return nil, errUnrelated
}

func (n *network) push(ctx context.Context, u update, objects *odb.Batch) error {
	var pack bytes.Buffer
	if err := objects.WritePack(&pack); err != nil {
		return err
	}
	sent, err := n.client.Push(ctx, u.ref, u.from, u.to, pack.Bytes())
	switch {
	case errors.Is(err, remote.ErrStale):
		return ErrMoved
	case err == nil || !sent:
		return err
	default:
		return n.explainFailure(ctx, u, err)
	}
}

// explainFailure distinguishes a lost race from a rejection by the branch's current tip, because servers' messages differ.
func (n *network) explainFailure(ctx context.Context, u update, failure error) error {
	refusal, refused := errors.AsType[*remote.RefusedError](failure)
	// The winner of a race may still hold the ref's lock, with the branch yet to move.
	wait := time.Duration(0)
	if refused && refusal.Contended() {
		wait = lockWait
	}
	deadline := time.Now().Add(wait)
	for pause := 20 * time.Millisecond; ; pause *= 2 {
		now, err := n.tip(ctx, u.ref)
		switch {
		case err != nil && !errors.Is(err, ErrNoRef) && refused:
			return failure
		case err != nil && !errors.Is(err, ErrNoRef):
			return fmt.Errorf("%w; the push may or may not have arrived", failure)
		case now == u.to && !refused:
			return nil // Only the response was lost.
		case now != u.from:
			return ErrMoved
		case !time.Now().Before(deadline):
			return failure
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}
