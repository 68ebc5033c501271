package publish

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	gitobject "github.com/go-git/go-git/v5/plumbing/object"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/text/escape"
)

// Target is the branch to commit to.
type Target struct {
	Repo   *gitstore.Repo
	Branch string
	// Parent is the tip that the run started from, or nil for a new branch.
	Parent *gitstore.Commit
	// Name and Email replace slipway's own, for forges that accept only known committers.
	Name, Email string
}

// Committer returns the signature for a commit that is made now.
func (to Target) Committer() gitobject.Signature {
	return gitobject.Signature{Name: cmp.Or(to.Name, "slipway"), Email: cmp.Or(to.Email, "noreply@slipway.dev"), When: time.Now().UTC()}
}

// Commit pushes the changes as one commit. It returns gitstore.ErrMoved if the branch has moved since the run read it.
func Commit(ctx context.Context, run *fleet.Run, changes tree.Changes, to Target) error {
	// A broken configuration starts no branch, which would be tied to its globs.
	if changes.Empty() || run.Halted && to.Parent == nil {
		return nil
	}
	hash, err := to.Repo.Push(ctx, to.Branch, to.Parent, changes, message(run), to.Committer())
	if err == nil {
		run.Published = hash.String()
	}
	return err
}

// message says which clusters changed, and from which source commit.
func message(run *fleet.Run) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s from %.7s\n", subject(run), run.Source.SHA)
	if text := argocd.HydratedFrom(run.Source).Subject; text != "" {
		fmt.Fprintf(&out, "\n> %s\n", escape.Line(text))
	}
	for _, section := range []struct {
		state fleet.State
		title string
	}{
		{fleet.Changed, "Changed"}, {fleet.Removed, "Removed"}, {fleet.Failed, "Failed, last output kept"},
		{fleet.Held, "Held"}, {fleet.Waiting, "Waiting"},
	} {
		paths := run.Paths(section.state)
		if len(paths) > 0 {
			fmt.Fprintf(&out, "\n%s:\n", section.title)
		}
		const listed = 100
		for _, path := range paths[:min(len(paths), listed)] {
			fmt.Fprintf(&out, "  %s\n", escape.Line(path))
		}
		if len(paths) > listed {
			fmt.Fprintf(&out, "  and %d more\n", len(paths)-listed)
		}
	}
	out.WriteString("\n")
	if run.Source.Branch != "" {
		out.WriteString(fleet.TrailerBranch + run.Source.Branch + "\n")
	}
	out.WriteString(fleet.TrailerCommit + run.Source.SHA + "\n")
	return out.String()
}

func subject(run *fleet.Run) string {
	var parts []string
	for _, part := range []struct {
		verb  string
		paths []string
	}{{"render", run.Paths(fleet.Changed)}, {"remove", run.Paths(fleet.Removed)}} {
		if len(part.paths) == 1 {
			parts = append(parts, part.verb+" "+escape.Line(part.paths[0]))
		} else if len(part.paths) > 1 {
			parts = append(parts, fmt.Sprintf("%s %d clusters", part.verb, len(part.paths)))
		}
	}
	text := cmp.Or(strings.Join(parts, " and "), "render no change")
	return strings.ToUpper(text[:1]) + text[1:]
}
