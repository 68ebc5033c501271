// Package propose is the step of a migration that offers the migrated source for review, on a branch of its own.
package propose

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	gitobject "github.com/go-git/go-git/v5/plumbing/object"

	"slipway.dev/slipway/internal/git/forge"
	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

const title = "Migrate Cluster API objects to v1beta2"

// Change is a migration of the source that has been verified.
type Change struct {
	// Base is the source branch.
	Base  string
	Files map[string][]byte
	// Losses are the capi-lossy findings.
	Losses []finding.Finding
}

// Branch returns a name derived from the files, so that a run after a crash or an unrelated commit finds the same
// branch.
func (c Change) Branch() string {
	return "slipway/v1beta2-" + fleet.ShortHash(yamltext.ToJSON(c.Files))
}

// Push starts the change's branch at parent, and opens a pull request unless client is nil. It never moves a branch.
func Push(ctx context.Context, c Change, repo *gitstore.Repo, parent *gitstore.Commit,
	client *forge.Client, who gitobject.Signature) (step.Outcome, error) {
	branch := c.Branch()
	if c.Base == "" || c.Base == branch {
		return step.Outcome{}, exit.Usagef("the revision has to be the source branch, for the change to be merged into")
	}
	tip, err := repo.Tip(ctx, "refs/heads/"+branch)
	if err == nil {
		// A branch that was merged and then reverted has nothing left to propose.
		if fork, forkErr := repo.MergeBase(ctx, tip.String(), parent.Hash.String()); forkErr == nil && fork.Hash == tip {
			branch += "-" + parent.Hash.String()[:7]
			_, err = repo.Tip(ctx, "refs/heads/"+branch)
		}
	}
	if errors.Is(err, gitstore.ErrNoRef) {
		changes := tree.Changes{Write: map[string][]byte{}}
		for name, data := range c.Files {
			changes.Write[tree.Join(repo.Prefix(), name)] = data
		}
		who.When = time.Now().UTC()
		err = repo.StartBranch(ctx, branch, parent, changes, title+"\n\n"+c.description(), who)
	}
	if err != nil {
		return step.Outcome{}, err
	}
	files := english.Count(len(c.Files), "file")
	if client == nil {
		return step.Done("the branch %s migrates %s: merge it into %s", branch, files, c.Base), nil
	}
	number, err := client.Propose(ctx, forge.Proposal{Branch: branch, Base: c.Base, Title: title, Body: c.description()})
	return step.Done("pull request %d, from the branch %s, migrates %s", number, branch, files), err
}

// description returns the text of the pull request. It has no values, and no line that a forge would treat as a
// command.
func (c Change) description() string {
	var out strings.Builder
	out.WriteString("Each kustomization renders to Cluster API's own conversion of what it gave\n" +
		"before, and a dry run on the hub left each live spec as it is.\n")
	if len(c.Losses) > 0 {
		out.WriteString("\nv1beta2 drops or changes a value at these places; `slipway migrate` tells how:\n\n")
	}
	const listed = 100
	for _, loss := range c.Losses[:min(len(c.Losses), listed)] {
		fmt.Fprintf(&out, "    %.300s:%d\n", escape.Line(loss.File), loss.Line)
	}
	if len(c.Losses) > listed {
		fmt.Fprintf(&out, "    and %d more\n", len(c.Losses)-listed)
	}
	return out.String()
}
