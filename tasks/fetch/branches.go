package fetch

import (
	"bytes"
	"cmp"
	"context"
	"path"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/advice"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/lock"
)

// Branches are the two ends of a publish.
type Branches struct {
	Source, Target *gitstore.Repo
	// Ref is read from Source, and Branch written in Target.
	Ref, Branch string
	// Rollback allows a source commit that is older than the one published.
	Rollback bool
}

// Fetched is the input of a publish.
type Fetched struct {
	*Input
	// Rendered is the rendered branch. Its Tip is nil if there is none yet.
	Rendered gitstore.Latest
	// SupersededBy is set if the branch holds a newer source commit already.
	SupersededBy string
}

// Fetch reads the rendered branch first and the source second. So if the branch has not moved by the time
// of the push, no newer source has been published in between.
func (b Branches) Fetch(ctx context.Context) (*Fetched, error) {
	rendered, err := b.Target.FetchLatest(ctx, b.Branch)
	if err != nil {
		return nil, err
	}
	commit, err := Commit(ctx, b.Source, b.Ref)
	if err != nil {
		return nil, err
	}
	if err := b.refuseSource(commit, rendered.Tip); err != nil {
		return nil, err
	}
	f := &Fetched{Input: InputOf(b.Source, commit), Rendered: rendered}
	if err := b.refuseSubfolder(f.Repo); err != nil {
		return nil, err
	}
	if rendered.Tip == nil {
		return f, b.refuseBlindStart(ctx)
	}
	f.Output = rendered.Tip.Tree()
	return f, b.place(ctx, f, commit)
}

// place sets where the commit stands among those that were published, or returns why it cannot be published.
func (b Branches) place(ctx context.Context, f *Fetched, commit *gitstore.Commit) error {
	branch := fleet.Trailer(f.Rendered.Tip.Message, fleet.TrailerBranch)
	f.Commit.Branch = cmp.Or(commit.Branch, branch)
	j, done := b.newAncestry(commit, branch)
	defer done()
	tips := []*gitstore.Commit{f.Rendered.Tip}
	if f.Rendered.Diverged {
		tips = append(tips, f.Rendered.Own)
	}
	record, err := f.ReadLock()
	if err != nil {
		return err
	}
	for _, tip := range tips {
		published, err := sourceIn(tip)
		o := descendant
		if err == nil && !published.IsZero() {
			o, err = j.order(ctx, published)
		}
		if err == nil && !b.Rollback {
			if o == older {
				f.SupersededBy = published.String()
				return nil
			}
			err = j.refusal(o, published)
		}
		if err == nil && tip == f.Rendered.Tip {
			f.Rewind, err = j.rewind(ctx, o, published, record.Intent.Rollback.From)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sourceIn returns the source commit of a rendered one, or zero if it names none.
func sourceIn(rendered *gitstore.Commit) (plumbing.Hash, error) {
	from, err := argocd.ReadHydrated(rendered.Tree())
	id := from.DrySHA
	if !plumbing.IsHash(id) {
		id = fleet.Trailer(rendered.Message, fleet.TrailerCommit)
	}
	return plumbing.NewHash(id), err
}

// refuseBlindStart keeps a clone from starting a rendered branch that is unrelated to one that it has not fetched.
func (b Branches) refuseBlindStart(ctx context.Context) error {
	if remote := b.Target.Unfetched(ctx, b.Branch); remote != "" {
		return exit.Usagef("this clone has not fetched every branch of %[1]s, and lacks %[2]s: run `git fetch %[1]s %[2]s:%[2]s`, "+
			"or give the server's URL with --to", remote, b.Branch)
	}
	return nil
}

// refuseSource knows the source branch by its name and, where the ref is a commit or comes from a clone, by what it holds.
func (b Branches) refuseSource(commit, parent *gitstore.Commit) error {
	refusal := exit.Usagef("%s is the source branch, and cannot be the target too: choose "+advice.OtherBranch, b.Branch)
	if commit.Branch == b.Branch && b.Source.Same(b.Target) {
		return refusal
	}
	if parent == nil {
		return b.Target.CanPush(b.Branch)
	}
	if kind, err := parent.Tree().Kind(lock.File); kind == tree.Missing {
		if err != nil {
			return err
		}
		if holds, err := holdsSource(parent.Tree()); holds || err != nil || parent.Hash == commit.Hash {
			return cmp.Or(err, exit.Usagef("%s holds source and not rendered output, so it cannot be the target: choose "+advice.OtherBranch, b.Branch))
		}
	}
	return b.Target.CanPush(b.Branch)
}

// refuseSubfolder catches a publish from somewhere inside the config repo, to which every cluster would seem to be gone.
func (b Branches) refuseSubfolder(repo *source.Repo) error {
	file, err := repo.Kind(config.File)
	clusters, otherErr := repo.Kind("clusters")
	if b.Source.Prefix() != "." && file == tree.Missing && clusters == tree.Missing {
		return cmp.Or(err, otherErr, exit.Usagef("%s is not the top of a config repo: its commit has no %s and no clusters folder there", b.Source.Prefix(), config.File))
	}
	return nil
}

func holdsSource(t tree.Tree) (found bool, err error) {
	err = tree.Walk(t, ".", func(name string, _ tree.Kind) (bool, error) {
		found = found || name == config.File || source.IsKustomization(path.Base(name))
		return !found, nil
	})
	return found, err
}

// Uncommitted returns a warning if the configuration on disk differs from that of the commit that is checked out and
// was published, since a hold in it has no effect.
func (b Branches) Uncommitted(ctx context.Context, in *Input) []finding.Finding {
	if !(Location{Repo: b.Source.String()}).IsWorkingTree() {
		return nil
	}
	head, headErr := b.Source.Tip(ctx, "")
	files, err := b.Source.WorkTree()
	if cmp.Or(headErr, err) != nil || head.String() != in.Commit.SHA {
		return nil
	}
	onDisk, _ := source.New(files).ReadFile(config.File) // one that cannot be read counts as absent
	committed, _ := in.Repo.ReadFile(config.File)
	if bytes.Equal(onDisk, committed) {
		return nil
	}
	f := finding.Warn(finding.ConfigInvalid, "%s has uncommitted changes, which publish does not read", config.File)
	return []finding.Finding{f.At(config.File, 0).WithHint("commit them, and publish again")}
}
