package gitstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	gitconfig "github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"slipway.dev/slipway/internal/git/odb"
	"slipway.dev/slipway/internal/repo/tree"
)

// BranchTip is a branch, or a clone's copy of a remote's branch.
type BranchTip struct {
	Branch string
	Remote string // "" for the repository's own branch
	ID     plumbing.Hash
}

// Branches returns the branches and the remote-tracking branches. One that a local branch follows under another
// name is listed under that name too.
func (r *Repo) Branches(ctx context.Context) ([]BranchTip, error) {
	tips, err := r.store.branches(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing the branches of %s: %w", r, err)
	}
	slices.SortFunc(tips, func(a, b BranchTip) int {
		return cmp.Or(cmp.Compare(a.Remote, b.Remote), cmp.Compare(a.Branch, b.Branch))
	})
	return tips, nil
}

func (l *local) branches(context.Context) ([]BranchTip, error) {
	ids, err := l.packedRefs()
	if err != nil {
		return nil, err
	}
	for _, ref := range l.looseRefs() {
		if id, final, err := l.resolveRef(ref); err == nil && final == ref { // Git too passes over a broken ref.
			ids[ref] = id
		}
	}
	var tips []BranchTip
	remotes := l.config.remotes()
	for ref, id := range ids {
		if tracking, ok := strings.CutPrefix(ref, remotePrefix); ok {
			name, _, _ := strings.Cut(tracking, "/")
			if i := slices.IndexFunc(remotes, func(r string) bool { return strings.HasPrefix(tracking, r+"/") }); i >= 0 {
				name = remotes[i]
			}
			tips = append(tips, BranchTip{strings.TrimPrefix(tracking, name+"/"), name, id})
		} else if branch := branchOf(ref); branch != "" {
			tips = append(tips, BranchTip{branch, "", id})
			name, followed := l.config.get("branch."+branch+".remote"), branchOf(l.config.get("branch."+branch+".merge"))
			if id, ok := ids[remotePrefix+name+"/"+followed]; ok && followed != branch {
				tips = append(tips, BranchTip{branch, name, id})
			}
		}
	}
	return tips, nil
}

// IsClone reports whether the repository is a work tree with a remote, whose branches may be ahead of its own.
func (r *Repo) IsClone() bool {
	l, ok := r.store.(*local)
	return ok && !l.config.isTrue("core.bare") && len(l.config.remotes()) > 0
}

// Upstream opens the remote of a clone's branch if that is a folder, and otherwise returns nil.
// A server is never opened, because the run's credentials may be meant for another.
func (r *Repo) Upstream(branch string) *Repo {
	if !r.IsClone() {
		return nil
	}
	l := r.store.(*local)
	folder, _, _ := parseLocation(l.config.get("remote." + l.config.remoteFor(branch) + ".url"))
	if folder == "" {
		return nil
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(l.top, folder)
	}
	upstream, _ := Open(folder, Credentials{}) // It may be gone.
	return upstream
}

// Unfetched returns the remote of a shallow or single-branch clone that may have a branch unknown to the clone, or "".
func (r *Repo) Unfetched(ctx context.Context, branch string) string {
	if !r.IsClone() {
		return ""
	}
	l := r.store.(*local)
	name, ref := l.config.remoteFor(branch), branchPrefix+branch
	if upstream := r.Upstream(branch); upstream != nil {
		defer upstream.Close()
		if _, err := upstream.Tip(ctx, ref); errors.Is(err, ErrNoRef) {
			return ""
		}
		return name
	}
	covers := func(spec string) bool {
		return gitconfig.RefSpec(spec).Validate() == nil && gitconfig.RefSpec(spec).Match(plumbing.ReferenceName(ref))
	}
	if !l.isShallow() && slices.ContainsFunc(l.config["remote."+name+".fetch"], covers) {
		return ""
	}
	return name
}

func (l *local) isShallow() bool {
	_, err := os.Stat(l.path("shallow"))
	return err == nil
}

// Latest is the state of a branch, to a clone that may have it from its remotes too.
type Latest struct {
	// Tip is the commit to go on from, or nil. Own is the repository's own branch, or nil.
	Tip, Own *Commit
	// Diverged is set if Own has commits that Tip lacks.
	Diverged bool
}

// FetchLatest returns the newest of a branch and its remote-tracking branches. Where they have diverged, a remote's
// wins over the clone's own, and the remote that the branch follows over the others.
func (r *Repo) FetchLatest(ctx context.Context, branch string) (Latest, error) {
	own, err := r.FetchBranch(ctx, branch)
	if err != nil && !errors.Is(err, ErrNoRef) {
		return Latest{}, err
	}
	l, ok := r.store.(*local)
	if !ok {
		return Latest{Tip: own, Own: own}, nil
	}
	history := NewAncestry(nil, "", r)
	tracked, err := r.newestTracked(ctx, history, branch, l.config.remoteFor(branch))
	if err != nil || tracked == nil || own == nil {
		return Latest{Tip: cmp.Or(own, tracked), Own: own}, err
	}
	if ahead, _, err := history.Descends(ctx, own.Hash, tracked.Hash); ahead || err != nil {
		return Latest{Tip: own, Own: own}, err
	}
	behind, _, err := history.Descends(ctx, tracked.Hash, own.Hash)
	return Latest{tracked, own, !behind}, err
}

func (r *Repo) newestTracked(ctx context.Context, history *Ancestry, branch, preferred string) (*Commit, error) {
	tips, err := r.Branches(ctx)
	tips = slices.DeleteFunc(tips, func(t BranchTip) bool { return t.Remote == "" || t.Branch != branch })
	if err != nil || len(tips) == 0 {
		return nil, err
	}
	newest := tips[max(0, slices.IndexFunc(tips, func(t BranchTip) bool { return t.Remote == preferred }))].ID
	for _, t := range tips {
		if newer, _, err := history.Descends(ctx, t.ID, newest); err != nil {
			return nil, err
		} else if newer {
			newest = t.ID
		}
	}
	return r.Fetch(ctx, newest.String())
}

// CatchUp moves a clone's own branch to the latest tip, and returns its commit. If they have diverged, that is a merge
// with the tip's files, so that no commit is lost. The error wraps ErrMoved if the branch has moved since it was read.
func (r *Repo) CatchUp(ctx context.Context, branch string, latest Latest, who object.Signature) (*Commit, error) {
	if latest.Tip == latest.Own {
		return latest.Tip, nil
	}
	var objects odb.Batch
	var err error
	u := update{ref: branchPrefix + branch, to: latest.Tip.Hash}
	if latest.Own != nil {
		u.from = latest.Own.Hash
	}
	if latest.Diverged {
		u.to, err = buildCommit(&objects, latest.Tip, tree.Changes{}, "Go on from the remote's "+branch, who, u.from)
	}
	if err == nil {
		err = r.store.push(ctx, u, &objects)
	}
	if err != nil {
		return nil, fmt.Errorf("updating branch %s of %s: %w", branch, r, err)
	}
	return r.Fetch(ctx, u.to.String())
}
